"""Deleting texts for good: from the rows, the snapshots, the reports, the kept files and the database's log."""

from collections.abc import Sequence
from pathlib import Path

from django.db import connection, transaction
from django.db.models import Q

from sayso.report.model_report import without_quotes
from sayso.server.jobs import queue
from sayso.server.workspace.models import Project, SnapshotRow, UploadStatus, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.storage import chunks, remove_on_commit
from sayso.tables.export import whole_file


def erase_rows(project: Project, ids: Sequence[int]) -> int:
    """How many there were. The project's labelled files and unapplied uploads go too, as they may hold the texts."""
    erased = 0
    with projects.locked(project):
        for chunk in chunks(ids):
            erased += _erase(project, chunk)
        if erased:
            for version in project.versions.filter(status=VersionStatus.TRAINED).only("folder", "project"):
                remove_quotes(version.path)
            _remove_files(project)
            transaction.on_commit(empty_the_log)
    return erased


def remove_quotes(model_folder: Path) -> None:
    report = model_folder / "report.html"
    if not report.exists():
        return
    before = report.read_text(encoding="utf-8", errors="replace")
    if (after := without_quotes(before)) != before:
        with whole_file(report) as draft:
            draft.write_text(after, encoding="utf-8")


def empty_the_log() -> None:
    """SQLite's write-ahead log holds pages as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _erase(project: Project, ids: list[int]) -> int:
    rows = project.rows.filter(pk__in=ids)
    digests = dict(rows.values_list("id", "digest"))
    rows.delete()
    repeated = set(project.rows.filter(digest__in=digests.values()).values_list("digest", flat=True))
    gone = Q(row_id__in=list(digests)) | Q(digest__in=set(digests.values()) - repeated)
    SnapshotRow.objects.filter(gone, version__in=project.versions.all()).delete()
    return len(digests)


def _remove_files(project: Project) -> None:
    previews = project.uploads.filter(status=UploadStatus.PREVIEW)
    labelled = project.jobs.exclude(status__in=queue.ACTIVE).exclude(folder="")
    remove_on_commit("files", [holder.folder for holder in (*previews, *labelled)])
    previews.delete()
    labelled.update(folder="")
