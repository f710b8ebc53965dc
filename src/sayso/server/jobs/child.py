"""Doing one job."""

import logging
from functools import partial

from django.utils.module_loading import import_string

from sayso.errors import SaysoError
from sayso.server.errors import is_full_disk
from sayso.server.jobs import queue
from sayso.server.jobs.kinds import KINDS
from sayso.server.jobs.models import Job

log = logging.getLogger("sayso.jobs")


def run(job: Job) -> None:
    """Do a claimed job in this process, and record how it ended."""
    try:
        record = partial(queue.finish, job, import_string(KINDS[job.kind].function)(job))
    except queue.LeaseLost:
        return
    except Exception as error:
        record = partial(_record_failure, job, error)
    try:
        queue.with_retries(record)
    except Exception as error:
        if is_full_disk(error):
            raise SystemExit(queue.NO_ROOM) from None  # the runner records it, and keeps trying until it can
        raise


def _record_failure(job: Job, error: Exception) -> None:
    if is_full_disk(error):
        raise SystemExit(queue.NO_ROOM)
    if isinstance(error, SaysoError):
        queue.fail(job, error.message)
    elif queue.is_database_away(error) and job.attempts <= queue.MAX_ATTEMPTS:
        queue.release(job)  # its transaction was lost, so it starts again
    elif queue.is_database_away(error):
        queue.fail(job, "It lost its connection to the database several times. Start it again.")
    else:
        log.error("job failed", exc_info=error, extra={"fields": {"job": job.pk}})
        queue.fail(job, f"An unexpected {type(error).__name__} ended it. The log has more under job {job.pk}.")
