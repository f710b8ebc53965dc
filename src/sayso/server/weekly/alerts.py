"""A project's alerts: raising each once, and keeping deleted texts out of them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from sayso.errors import Option, first_line, render
from sayso.schema import text_key
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.weekly.models import (
    CHECK,
    PROPOSE,
    Alert,
    AlertKind,
    DeliveryAttempt,
    DeliveryStatus,
    Routine,
    Webhook,
)
from sayso.server.workspace.models import Project, Row
from sayso.server.workspace.rows.traces import Traces
from sayso.server.workspace.storage import storable
from sayso.text.masking import masked

# Something that no check has found for this long is news again.
MEMORY = timedelta(days=60)
MOST_ROWS = 300  # as many as a link to the dashboard can name
NEW_ISSUE, RISING = "New issue", "Rising issue"
_JOB_NAMES = {
    "train": "Training",
    "infer": "Labelling the project's texts",
    "label-file": "Labelling a file",
    "discover": "Finding categories",
    "themes": "Finding the issues",
    "mistakes": "Looking for likely mistakes",
    "label-next": "Choosing what to label next",
    CHECK: "Checking the new texts",
    PROPOSE: "Comparing the retrained version",
}


def raise_alert(project_id: int, kind: AlertKind, subject: str, title: str, message: str, **details: Any) -> Alert:
    """Call it in the transaction that stores what it tells of. A crash then leaves both or neither."""
    if Webhook.objects.filter(project=project_id).exists():
        details |= {"delivery": DeliveryStatus.WAITING, "next_attempt": timezone.now()}
    words = {"title": storable(title), "message": storable(message)}
    return Alert.objects.create(project_id=project_id, kind=kind, subject=subject, **words, **details)


def remembered(project: Project, kind: AlertKind) -> QuerySet[Alert]:
    return project.alerts.filter(kind=kind, last_seen__gt=timezone.now() - MEMORY)


def quotes_of(alerts: Sequence[Alert]) -> list[list[str]]:
    """For each alert, its quotes from the texts that the project still has."""
    quoted = Row.objects.filter(pk__in={row for alert in alerts for row, _, _ in alert.quotes})
    # Masked whole, since a quote may begin or end inside a number.
    texts = {row: masked(text) for row, text in quoted.values_list("id", "text")}
    return [[_quote(texts[row], start, end) for row, start, end in alert.quotes if row in texts] for alert in alerts]


def _quote(text: str, start: int, end: int) -> str:
    is_cut = text[end - 1 : end + 1].isalnum() and end < len(text)
    return " ".join(text[start:end].split()) + "…" * is_cut


def report_failed_job(job: Job, status: str, message: str = "", **_: Any) -> None:
    if status != JobStatus.FAILED or not Routine.objects.filter(project=job.project_id).exists():
        return
    # Some jobs start by themselves, and fail alike until the cause is gone. That is told once a day.
    words = storable(in_plain_words(message))
    alike = Alert.objects.filter(project=job.project_id, kind=AlertKind.FAILED_JOB, subject=job.kind, message=words)
    if not alike.filter(created__gt=timezone.now() - timedelta(days=1)).exists():
        title = f"{_JOB_NAMES.get(job.kind, f'A job ({job.kind})')} failed"
        raise_alert(job.project_id, AlertKind.FAILED_JOB, job.kind, title, words)


def in_plain_words(message: str) -> str:
    """An alert is read in a chat, where an option is neither a flag nor a page's field."""

    def naming(option: Option) -> str:
        return f"“{option.name.replace('_', ' ')}{'' if option.value is None else f': {option.value}'}”"

    return str(render(first_line(message), naming))


def remove_traces(project: Project, traces: Traces, **_: Any) -> None:
    # A receiver's reason may repeat what it was sent.
    refused = DeliveryAttempt.objects.filter(alert__project=project, status__gte=300)
    for status in set(refused.values_list("status", flat=True)):
        refused.filter(status=status).update(problem=f"The receiver answered {status}.")
    for alert in project.alerts.filter(kind=AlertKind.FAILED_JOB):
        if (message := traces.scrubbed(alert.message)) != alert.message:
            project.alerts.filter(pk=alert.pk).update(message=message)
    for alert in project.alerts.filter(Q(kind=AlertKind.NEW_ISSUE) | Q(title__startswith=RISING)):
        texts = dict(project.rows.filter(pk__in=alert.rows).values_list("id", "folded"))
        left, (heading, _colon, name) = "\n".join(texts.values()), alert.title.partition(": ")
        # Its name and keywords are words of texts, and stay only if a text that is left has them.
        is_unsaid = len(texts) < len(alert.rows) and not all(word in left for word in text_key(name).split())
        phrase = name.rpartition(" (")[0] or name  # without a segment
        project.alerts.filter(pk=alert.pk).update(
            title=heading if is_unsaid or traces.other_words(phrase) != phrase else alert.title,
            keywords=[word for word in alert.keywords if len(texts) == len(alert.rows) or text_key(word) in left],
            rows=[row for row in alert.rows if row in texts],
        )
