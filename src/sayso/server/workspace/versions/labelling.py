"""Labelling an uploaded file in a job, and handing the result back."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File

from sayso.errors import message_to_json
from sayso.server import limits
from sayso.server.errors import Conflict, NotFound
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.models import Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.storage import file_name, files_path, keep_file, kept_file
from sayso.server.workspace.versions import loading, versions
from sayso.tables.options import NO_OPTIONS, ReadOptions


def start_labelling(
    version: Version, file: File, options: ReadOptions = NO_OPTIONS, *, file_format: str = "csv"
) -> Job:
    loading.require_trained(version)
    params = {"name": file_name(file), "format": file_format, "options": asdict(options)}
    folder = keep_file(file)
    with projects.locked(version.project):
        version = versions.get_version(version.project, version.number)
        return queue.enqueue("label-file", project=version.project, version=version, params=params, folder=folder)


def result_of(job: Job) -> tuple[Path, str]:
    """The labelled file, and a name to download it under."""
    if job.kind != "label-file" or job.status != JobStatus.DONE:
        message = "Job {id} has no labelled file: it is {kind}, and its status is {status}."
        raise Conflict("no-result", message, id=job.pk, kind=job.kind, status=job.status)
    if not (job.folder and _output(job).exists()):
        message = "A labelled file is kept {limit} days, or until a text in it is deleted. Send it again."
        raise NotFound("file-gone", message, limit=limits.KEEP_FILES_DAYS)
    return _output(job), f"{Path(job.params['name']).stem}-labelled.{job.params['format']}"


def label_file(job: Job) -> dict[str, Any]:
    from sayso.batch.predicting import predict_file

    notices: list[str] = []
    source = kept_file(job.folder)
    if source is None:
        raise NotFound("file-gone", "The file is no longer on the server. Send it again.")
    rows = predict_file(
        job.version.path,
        source,
        _output(job),
        ReadOptions(**{name: job.params["options"][name] for name in ("text_column", "encoding", "sheet")}),
        force=True,
        ray=settings.RAY_ADDRESS,
        name=job.params["name"],
        progress=queue.progress_reporter(job),
        notify=notices.append,
    )
    return {"rows": rows, "notices": list(map(message_to_json, notices))}


def _output(job: Job) -> Path:
    return files_path(job.folder) / f"labelled.{job.params['format']}"
