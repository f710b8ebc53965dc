"""The table of jobs as a queue. Every change is a conditional update, so any number of processes can share it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from sayso.schema import Progress
from sayso.server.errors import is_full_disk
from sayso.server.jobs.kinds import KINDS
from sayso.server.jobs.models import Job, JobStatus

ACTIVE = (JobStatus.QUEUED, JobStatus.RUNNING)
MAX_ATTEMPTS = 3
RETRY_SECONDS = 0.5
NO_ROOM = 28  # the exit status of a child that met a full disk
status_changed = Signal()  # sent inside the transaction, with the job and the fields that changed
work_waiting = threading.Event()  # spares this process's runner the wait for its next look at the table

Result = TypeVar("Result")


class LeaseLost(Exception):
    """The job was stopped or given to someone else, so this process may not publish anything."""


def enqueue(kind: str, **fields: Any) -> Job:
    job = Job.objects.create(kind=kind, **fields)
    transaction.on_commit(work_waiting.set)
    return job


def claim(job: Job, holder: str) -> bool:
    now = timezone.now()
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job.pk, status=JobStatus.QUEUED)
        changes = {"holder": holder, "lease_until": _lease_end(), "started": now, "attempts": F("attempts") + 1}
        if not waiting.update(status=JobStatus.RUNNING, **changes):
            return False
        status_changed.send(Job, job=job, status=JobStatus.RUNNING, started=now)
    job.refresh_from_db()
    return True


def held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as the claim that `job` was read under lasts."""
    return Job.objects.filter(pk=job.pk, holder=job.holder, status=JobStatus.RUNNING)


def renew(job: Job) -> None:
    held(job).update(lease_until=_lease_end())


@contextmanager
def holding(job: Job) -> Iterator[None]:
    """A transaction that only the job's holder can enter. Whatever a job stores, it stores in one."""
    with transaction.atomic():
        if not held(job).update(lease_until=_lease_end()):
            raise LeaseLost
        yield


def reconnect() -> None:
    """Wait until the database answers. A job calls this after long work, before it stores the result."""
    if not connection.in_atomic_block:
        with_retries(connection.ensure_connection)


def with_retries(step: Callable[[], Result]) -> Result:
    """Repeat a step that is safe to repeat for as long as the database is away. Only for a job's own process."""
    while True:
        try:
            _drop_dead_connection()
            return step()
        except Exception as error:
            if not is_database_away(error) or connection.in_atomic_block:
                raise
        time.sleep(RETRY_SECONDS)


def is_database_away(error: Exception) -> bool:
    lost = isinstance(error, OperationalError | InterfaceError) and not is_full_disk(error)
    return lost and connection.vendor == "postgresql"


def _drop_dead_connection() -> None:
    if not connection.in_atomic_block and connection.connection is not None and not connection.is_usable():
        connection.close()


def progress_reporter(job: Job) -> Callable[[Progress], None]:
    last_stage, last_time = "", 0.0

    def report(progress: Progress) -> None:
        nonlocal last_stage, last_time
        if progress.stage == last_stage and time.monotonic() - last_time < 1:
            return
        last_stage, last_time = progress.stage, time.monotonic()
        with suppress(DatabaseError, InterfaceError):
            _drop_dead_connection()
            held(job).update(stage=progress.stage, done=progress.done, seconds_left=progress.seconds_left)

    return report


def finish(job: Job, result: dict[str, Any] | None = None) -> None:
    held(job).update(status=JobStatus.DONE, done=1, seconds_left=None, result=result or {}, finished=timezone.now())


def fail(job: Job, message: str) -> None:
    _end(job, held(job), JobStatus.FAILED, message)


def stop(job: Job) -> None:
    """Takes effect at once: the child can no longer publish, and its runner kills it. A finished job stays so."""
    _end(job, Job.objects.filter(pk=job.pk, status__in=ACTIVE), JobStatus.STOPPED, "")
    transaction.on_commit(work_waiting.set)


def release(job: Job) -> None:
    """Put a running job back, to start again from its beginning."""
    with transaction.atomic():
        if held(job).update(status=JobStatus.QUEUED, holder="", stage="", done=0, seconds_left=None):
            status_changed.send(Job, job=job, status=JobStatus.QUEUED, started=None)


def recover(job: Job, message: str) -> None:
    """Deal with a job whose process died."""
    if KINDS[job.kind].retried and job.attempts < MAX_ATTEMPTS:
        release(job)
    else:
        fail(job, message)


def _end(job: Job, rows: QuerySet[Job], status: str, message: str) -> None:
    now = timezone.now()
    with transaction.atomic():
        if rows.update(status=status, message=message, seconds_left=None, finished=now):
            status_changed.send(Job, job=job, status=status, message=message, finished=now)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
