"""The process that does one job."""

import logging
import multiprocessing
import os
import signal
import threading
from functools import partial
from typing import TYPE_CHECKING

from sayso.errors import SaysoError
from sayso.server import home, logs

if TYPE_CHECKING:
    from sayso.server.jobs.models import Job

log = logging.getLogger("sayso.jobs")


def run(job: "Job") -> None:
    """Do a claimed job in this process, and record how it ended."""
    from django.utils.module_loading import import_string

    from sayso.server.errors import is_full_disk
    from sayso.server.jobs import queue
    from sayso.server.jobs.kinds import KINDS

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


def _record_failure(job: "Job", error: Exception) -> None:
    from sayso.server.errors import is_full_disk
    from sayso.server.jobs import queue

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


def _die_with_parent() -> None:
    # Not by reading standard input: on Windows, a pending read there makes the import of NumPy hang.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def main(job_id: int, holder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the runner hands the job back
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if os.name == "posix":
        os.setsid()
        os.nice(5)  # pages and predictions come first
    logs.start_logging()
    home.start_django()
    from sayso.server.jobs import queue
    from sayso.server.jobs.models import Job

    if job := queue.with_retries(Job.objects.filter(pk=job_id, holder=holder).first):
        run(job)
