"""Where a job's process begins. Django has not been started there yet."""

import os

from sayso.batch.children import follow_parent
from sayso.server import home, logs


def main(job_id: int, holder: str) -> None:
    follow_parent()
    if os.name == "posix":
        os.setsid()
        os.nice(5)  # pages and predictions come first
    logs.start_logging()
    home.start_django()
    from sayso.server.jobs import child, models, queue

    if job := queue.with_retries(models.Job.objects.filter(pk=job_id, holder=holder).first):
        child.run(job)
