"""When the latest texts are checked. The job itself is in check_job.py."""

from datetime import timedelta

from django.utils import timezone

from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.weekly import arrivals
from sayso.server.weekly.models import CHECK
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects

# Every look is a chance of a false alarm, so texts that trickle in are looked at once a day.
_DAY = timedelta(days=1)
MOST_IN_A_DAY = 12
_AT_ONCE = timedelta(seconds=2)


def running(project: Project) -> Job | None:
    return project.jobs.filter(kind=CHECK, status__in=queue.ACTIVE).first()


def start(project: Project) -> Job:
    """Unless a check is under way."""
    with projects.locked(project):
        if job := running(project):
            return job
        if not project.deployed_id:
            message = "{name} has no deployed model to label new texts with. Train a version and deploy it."
            raise Conflict("not-deployed", message, name=project.name)
        if (newest := arrivals.newest_row(project)) is None:
            raise Conflict("no-rows", "{name} has no texts to check. Upload some.", name=project.name)
        job = queue.enqueue(CHECK, project=project)
        project.checks.create(job=job, last_row=newest.pk)
    return job


def is_due(project: Project) -> bool:
    newest = arrivals.newest_row(project)
    checked = project.checks.order_by("id").values_list("last_row", flat=True).last() or 0
    if not project.deployed_id or newest is None or newest.pk <= checked:
        return False
    if project.jobs.filter(kind__in=(CHECK, "infer"), status__in=queue.ACTIVE).exists():
        return False
    today = project.checks.filter(created__gt=timezone.now() - _DAY).count()
    if not 0 < today < MOST_IN_A_DAY:
        return today == 0
    last_few = project.rows.filter(id__gt=checked).order_by("-id").values_list("created", flat=True)
    together = last_few[arrivals.FEWEST_TEXTS - 1 : arrivals.FEWEST_TEXTS]
    return any(newest.created - created < _AT_ONCE for created in together)
