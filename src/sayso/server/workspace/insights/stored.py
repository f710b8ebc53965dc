"""What the analysis job has stored: whether it still holds, and asking for the job when it does not."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from django.utils import timezone

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.comparisons.emerging import SearchWindow, search_window, with_new_issues
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import with_issues
from sayso.errors import Message, SaysoError, message_from_json
from sayso.groups.checks import Issue
from sayso.groups.emerging import EmergingGroup
from sayso.groups.group import Group, Quote
from sayso.schema import Finding
from sayso.serialization import from_json
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.models import Analysis, IssueCheck, Project, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.storage import digest

KIND = "themes"
# Texts that come one by one through the API would otherwise start a job for every look at the page.
_GROWTH_TO_LOOK_AGAIN = 1.02
_WAIT_AFTER_FAILURE = timedelta(minutes=10)

AnyGroup = TypeVar("AnyGroup", bound=Group)


def texts_stamp(project: Project) -> str:
    size = math.floor(math.log(project.rows.count() + 1, _GROWTH_TO_LOOK_AGAIN))
    uploads = list(project.uploads.filter(status=UploadStatus.APPLIED).order_by("id").values_list("id", flat=True))
    columns = sorted(item for item in project.preferences.get("insights", {}).items() if item[1])
    return digest(repr((size, uploads, columns, project.erased.count())))


def names_stamp(project: Project) -> str:
    return digest(ascii((project.task, project.vocabulary.described)))


def checks_stamp(project: Project) -> str:
    checks = IssueCheck.objects.filter(issue__project=project, issue__is_question=False)
    return digest(repr(list(checks.order_by("id").values_list("id", flat=True))))


def current(project: Project) -> Analysis | None:
    analysis = last(project)
    return analysis if analysis and analysis.texts_stamp == texts_stamp(project) else None


def last(project: Project) -> Analysis | None:
    return Analysis.objects.filter(project=project).defer("first_answer").first()


def is_counted(project: Project) -> bool:
    return Analysis.objects.filter(project=project, texts_stamp=texts_stamp(project)).exclude(checks_stamp="").exists()


def recount(project: Project, filters: Mapping[str, Any]) -> Job | None:
    """The job to wait for, if the stored counts lack some texts or answers."""
    stamps = {"texts_stamp": texts_stamp(project), "checks_stamp": checks_stamp(project)}
    return None if Analysis.objects.filter(project=project, **stamps).exists() else request(project, filters)


def issues_of(analysis: Analysis, corpus: Corpus) -> list[Issue]:
    positions = positions_in(corpus)
    return [renumbered(one, positions) for one in from_json(list[Issue], analysis.issues)]


def with_groups(
    project: Project, insights: Insights, filters: Mapping[str, Any], *, start: bool = True
) -> tuple[Insights, Job | None]:
    """Adds the issues, and what is new. For anything missing it may `start` the job, and gives the one to wait for."""
    analysis, window = current(project), search_window(insights)
    if analysis and analysis.checks_stamp:
        insights = with_issues(insights, issues_of(analysis, insights.corpus))
        new = analysis.new_issues.get(search_key(insights, window)) if window else []
        if window and new is not None:
            positions = positions_in(insights.corpus)
            groups = [renumbered(one, positions) for one in from_json(list[EmergingGroup], new)]
            insights = with_new_issues(insights, window.period, groups)
        if new is not None and analysis.checks_stamp == checks_stamp(project):
            return insights, None
    try:
        job = request(project, filters) if start else None
        finding = Finding("themes-pending", "notice", Message("Issues, and what is new, are still being counted."))
    except SaysoError as error:
        message = Message("Issues, and what is new, were not counted. {reason}", reason=error.message)
        job, finding = None, Finding("themes-unavailable", "notice", message)
    return replace(insights, findings=[*insights.findings, finding]), job


def request(project: Project, filters: Mapping[str, Any]) -> Job:
    """The job that is under way, or else a new one. If it has just failed on the same texts, that is the error."""
    jobs, stamp = project.jobs.filter(kind=KIND), texts_stamp(project) + names_stamp(project)
    job = jobs.order_by("id").last()
    if job and job.active:
        return job
    has_failed = job and job.status != JobStatus.DONE and job.params["stamp"] == stamp
    if job and has_failed and job.finished > timezone.now() - _WAIT_AFTER_FAILURE:
        reason = message_from_json(job.message) or "The job was stopped."
        raise Conflict("not-analysed", Message("{reason}", reason=reason))
    with projects.locked(project):
        if running := jobs.filter(status__in=queue.ACTIVE).first():
            return running
        jobs.filter(result={}, finished__lt=timezone.now() - _WAIT_AFTER_FAILURE).delete()
        return queue.enqueue(KIND, project=project, params={"stamp": stamp, "filters": dict(filters)})


def search_key(insights: Insights, window: SearchWindow) -> str:
    scope = insights.timeline.scope
    by = insights.corpus.by if scope.segment else None
    return digest(ascii((window.period.start, window.period.end, scope.start, scope.end, by, scope.segment)))


def positions_in(corpus: Corpus) -> dict[int, int]:
    """By the row's id."""
    return {prediction.row: position for position, prediction in enumerate(corpus.predictions)}


def renumbered(group: AnyGroup, numbers: Mapping[int, int]) -> AnyGroup:
    """From positions in a corpus to the rows' ids, or back. A row that has no number is left out."""

    def moved(quotes: tuple[Quote, ...]) -> tuple[Quote, ...]:
        return tuple(replace(one, row=numbers[one.row]) for one in quotes if one.row in numbers)

    fields: dict[str, Any] = {"rows": tuple(numbers[row] for row in group.rows if row in numbers)}
    if isinstance(group, Issue):
        spans = tuple(span for row, span in zip(group.rows, group.spans, strict=True) if row in numbers)
        fields |= {"spans": spans, "quotes": moved(group.quotes), "check_next": moved(group.check_next)}
    return replace(group, **fields)
