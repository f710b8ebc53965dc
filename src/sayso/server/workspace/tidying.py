"""Removing files that have had their time, and those that a crash left behind."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from sayso.server import limits
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace import write_ahead_log
from sayso.server.workspace.models import Upload, UploadStatus, Version
from sayso.server.workspace.storage import remove

# A folder exists before the row that points to it does, so a young one may be in the making.
GRACE = timedelta(days=1)


def tidy() -> None:
    expired = timezone.now() - timedelta(days=limits.KEEP_FILES_DAYS)
    Upload.objects.filter(status=UploadStatus.PREVIEW, created__lt=expired).delete()
    ended = Job.objects.filter(finished__lt=expired).exclude(status__in=queue.ACTIVE)
    ended.filter(kind="infer").delete()
    ended.exclude(folder="").update(folder="")
    _remove_others(
        "files", {folder for table in (Upload, Job) for folder in table.objects.values_list("folder", flat=True)}
    )
    _remove_others("tmp", set())
    write_ahead_log.empty()  # a server may have stopped before it could
    # With no version at all, this may be the wrong database for the folder.
    if models := set(Version.objects.exclude(folder="").values_list("folder", flat=True)):
        _remove_others("models", models)


def _remove_others(parent: str, wanted: set[str]) -> None:
    for path in (settings.HOME / parent).iterdir():
        if path.name not in wanted and path.stat().st_mtime < (timezone.now() - GRACE).timestamp():
            remove(path)
