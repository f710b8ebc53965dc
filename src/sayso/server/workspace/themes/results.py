"""Keeping a job's result that quotes the project's texts."""

from collections.abc import Mapping
from typing import Any

from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows.traces import Traces


def finish(job: Job, result: dict[str, Any], texts: Mapping[int, str]) -> None:
    """`texts` are those that the job read, by the row's id. One that was deleted meanwhile is not quoted."""
    queue.reconnect()
    with projects.locked(job.project), queue.holding(job):
        erased = texts.keys() - set(job.project.rows.values_list("id", flat=True))
        queue.finish(job, Traces(texts[row] for row in erased).scrubbed(result) if erased else result)
