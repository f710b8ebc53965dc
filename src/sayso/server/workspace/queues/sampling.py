"""Texts drawn at random for a person to check. Only such a sample can measure a model and correct its shares."""

import random

from sayso.errors import SaysoError
from sayso.server.errors import Conflict
from sayso.server.workspace.models import Project, Queue, QueueItem, SnapshotRow, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import versions

USUAL_SIZE = 100
LARGEST_SIZE = 1000


def draw(project: Project, count: int | None = None) -> None:
    """Draw until `count` different texts wait: by default as many as would measure the deployed version, or 100.

    Those that wait already stay, or drawing afresh would be a way to pass over the hard ones.
    """
    count = usual_size(project) if count is None else count
    if not 1 <= count <= LARGEST_SIZE:
        message = "{@count} is {count:,}. Give a number from 1 to {most:,}."
        raise SaysoError("bad-count", message, count=count, most=LARGEST_SIZE)
    with projects.locked(project):
        if not project.unlabelled.exists():
            raise Conflict("no-rows", "{name} has no unlabelled rows to draw from. Upload some.", name=project.name)
        _draw_more(project, count - len(_waiting_texts(project)))


def replace_skipped(project: Project) -> None:
    with projects.locked(project):
        _draw_more(project, 1)


def usual_size(project: Project) -> int:
    return max(versions.labels_to_measure(project, project.deployed_id) - checked(project), 0) or USUAL_SIZE


def checked(project: Project) -> int:
    """How many of the drawn texts have been labelled, and the newest version has not learnt from."""
    learnt = SnapshotRow.objects.filter(version=project.trained.last(), row_id__isnull=False).values("row_id")
    drawn = project.queue_items.filter(queue=Queue.RANDOM, dismissed=False)
    return drawn.exclude(row__split=Split.UNLABELLED).exclude(row__in=learnt).count()


def _waiting_texts(project: Project) -> set[str]:
    waiting = project.queue_items.filter(queue=Queue.RANDOM, dismissed=False, row__split=Split.UNLABELLED)
    return set(waiting.values_list("row__digest", flat=True))


def _draw_more(project: Project, count: int) -> None:
    """A repeated text is drawn as often as chance has it, or common ones would count too little. It measures once."""
    drawn = project.queue_items.filter(queue=Queue.RANDOM)
    pool = project.unlabelled.exclude(pk__in=drawn.values("row")).order_by("id")
    rows, seen = list(pool.values_list("id", "digest")), set(drawn.values_list("row__digest", flat=True))
    wanted, items = len(seen) + count, []
    for row, digest in random.Random(len(rows)).sample(rows, min(len(rows), 2 * max(count, 0))):
        if len(seen) < wanted:
            seen.add(digest)
            items.append(QueueItem(project=project, row_id=row, queue=Queue.RANDOM))
    QueueItem.objects.bulk_create(items)
