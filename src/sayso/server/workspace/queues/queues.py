"""The queues that a person works through: likely label mistakes, what to label next, and texts drawn at random."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from sayso.schema import NONE, Origin, Task
from sayso.server.errors import Conflict
from sayso.server.jobs import queue as jobs
from sayso.server.jobs.models import Job
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Queue, QueueItem, Split, TermKind, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import sampling
from sayso.server.workspace.rows import editing
from sayso.server.workspace.rows.reading import Entry, entries_of

# Labels of texts that were picked for being doubtful are no fair sample.
ORIGINS: dict[str, Origin] = {Queue.LABEL_NEXT: Origin.PICKED, Queue.RANDOM: Origin.PERSON}
_KEPT_FOR = timedelta(minutes=10)


def start(project: Project, queue: str) -> Job:
    """Fill the queue afresh, unless a job is doing so."""
    split = Split.TRAIN if Queue(queue) is Queue.MISTAKES else Split.UNLABELLED
    with projects.locked(project):
        if not project.texts.filter(split=split).exists():
            message = "{name} has no {split} rows to look through. Upload some."
            raise Conflict("no-rows", message, name=project.name, split=split)
        job = latest_job(project, queue)
        if job and job.active:
            return job
        return jobs.enqueue(queue, project=project, version=_picker(project) if split is Split.UNLABELLED else None)


def latest_job(project: Project, queue: str) -> Job | None:
    return project.jobs.filter(kind=queue).order_by("id").last()


def waiting(project: Project, queue: str, *, limit: int = 50, after: int = 0) -> list[tuple[QueueItem, Entry]]:
    """The most worthwhile first."""
    items = list(_open(project).filter(queue=queue, id__gt=after).select_related("row").order_by("id")[:limit])
    return list(zip(items, entries_of(project, [item.row for item in items]), strict=True))


def hand_out(project: Project, queue: str, user_id: int) -> tuple[QueueItem, Entry] | None:
    """The item that she has, or else the best that nobody has. The last few are shared, so that none is left over."""
    items, now = _open(project).filter(queue=queue).select_related("row").order_by("id"), timezone.now()
    is_held = Q(handed__gt=now - _KEPT_FOR)
    item = items.filter(is_held, handed_to=user_id).first()
    while not item and (free := items.exclude(is_held).first()):
        if QueueItem.objects.filter(pk=free.pk).exclude(is_held).update(handed_to=user_id, handed=now):
            item = free
    item = item or items.first()
    return (item, entries_of(project, [item.row])[0]) if item else None


def size(project: Project, queue: str) -> int:
    return _open(project).filter(queue=queue).count()


def accept(project: Project, item_id: int) -> Entry:
    """Take the suggested labels, or for a row to label, the model's answers."""
    with projects.locked(project):
        item = get_one(_open(project), "item", pk=item_id)
        if item.queue in ORIGINS:
            editing.confirm(project, [item.row_id], origin=ORIGINS[item.queue])
            return editing.get_row(project, item.row_id)
        entry, suggested = editing.get_row(project, item.row_id), suggestion(project, item)
        if project.task == Task.MULTI_LABEL:
            differing = {label for _, label in entry.labels}.symmetric_difference(suggested)
            answers = {label: "present" if label in suggested else "absent" for label in differing}
        else:
            answers = {project.vocabulary.questions[item.category]: suggested[0] if suggested else NONE}
        return editing.correct(project, item.row_id, answers)


def suggestion(project: Project, item: QueueItem) -> list[str]:
    """The labels that a likely mistake's cell should have, as they are called now."""
    keys = (project.vocabulary.present(TermKind.LABEL, key) for key in item.suggested)
    return list(dict.fromkeys(project.vocabulary.labels[key] for key in keys if key))


def dismiss(project: Project, item_id: int) -> QueueItem:
    """It is not brought up again."""
    item = get_one(project.queue_items.filter(dismissed=False), "item", pk=item_id)
    project.queue_items.filter(pk=item_id).update(dismissed=True)
    if item.queue == Queue.RANDOM:
        sampling.replace_skipped(project)
    return item


def _picker(project: Project) -> Version | None:
    """The deployed version, or else the newest."""
    trained = project.trained.filter(task=project.task)
    return trained.filter(pk=project.deployed_id).first() or trained.last()


def _open(project: Project) -> QuerySet[QueueItem]:
    items = project.queue_items.filter(dismissed=False, category__in=["", *project.vocabulary.categories])
    is_labelled = Q(row__unknown=[]) & ~Q(row__split=Split.UNLABELLED)
    is_drawn = Q(queue=Queue.RANDOM, row__split=Split.UNLABELLED)
    return items.filter(
        Q(queue=Queue.MISTAKES, row__split=Split.TRAIN) | Q(~is_labelled, queue=Queue.LABEL_NEXT) | is_drawn
    )
