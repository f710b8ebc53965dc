"""Deleting texts for good: from the rows and their log, the versions, the kept files and the database's own log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.dispatch import Signal

from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace import write_ahead_log
from sayso.server.workspace.models import (
    Analysis,
    ErasedText,
    LogEntry,
    Project,
    SnapshotRow,
    Upload,
    UploadStatus,
    Version,
)
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.exporting import FOLDER_PREFIX
from sayso.server.workspace.rows.matching import salted_hash
from sayso.server.workspace.rows.traces import Traces
from sayso.server.workspace.storage import chunks, digest, kept_file, remove, remove_on_commit
from sayso.text.writing import own_words

# For whatever else keeps users' words. Sent inside the transaction, with the `project` and the `traces` to look for.
texts_erased = Signal()


@dataclass(frozen=True)
class Erased:
    rows: int
    complete: bool = True  # False while a reader of the database keeps SQLite from overwriting its copy


def erase_rows(project: Project, ids: Sequence[int]) -> Erased:
    with projects.locked(project):
        found = [pk for chunk in chunks(ids) for pk in project.rows.filter(pk__in=chunk).values_list("id", flat=True)]
        if not found:
            return Erased(0)
        traces = Traces((text for chunk in chunks(found) for text in _erase(project, chunk)), project)
        _remove_from_records(project, traces)
        _remove_from_issues(project, traces)
        _remove_from_models(project, traces)
        texts_erased.send(Project, project=project, traces=traces)
    # Reading large files takes a while, and must not hold up the people who are labelling.
    _remove_files(project, traces)
    return Erased(len(found), write_ahead_log.empty())


def _erase(project: Project, ids: list[int]) -> set[str]:
    """The texts, any wording that they had before, and each without its markup, as it is quoted."""
    rows = project.rows.filter(pk__in=ids)
    digests, salt = set(rows.values_list("digest", flat=True)), project.salt.bytes
    reworded = LogEntry.objects.filter(row__in=ids).exclude(replaced=None).values_list("replaced", flat=True)
    wordings = [*rows.values("text", "columns"), *reworded]
    texts = {one["text"] for one in wordings}
    hashes = {salted_hash(salt, digest(one["text"]), len(one["text"]), one["columns"]) for one in wordings}
    ErasedText.objects.bulk_create(ErasedText(project=project, salted_hash=one) for one in sorted(hashes))
    rows.delete()
    digests -= set(project.rows.filter(digest__in=digests).values_list("digest", flat=True))
    snapshots = SnapshotRow.objects.filter(Q(row_id__in=ids) | Q(digest__in=digests), version__project=project)
    texts.update(snapshots.values_list("text", flat=True))
    snapshots.delete()
    return {*texts, *(one.text for one in own_words(list(texts)))} - {""}


def _remove_from_records(project: Project, traces: Traces) -> None:
    for table, fields in ((project.versions, ("info", "message")), (project.jobs, ("result", "message"))):
        for record in table.values("id", *fields):
            if (scrubbed := traces.scrubbed(record)) != record:
                table.filter(pk=scrubbed.pop("id")).update(**scrubbed)
    terms = [
        replace(term, description=traces.other_words(term.description), examples=traces.other_examples(term.examples))
        for term in project.vocabulary.terms
    ]
    project.preferences = traces.scrubbed(project.preferences)
    writing.set_vocabulary(project, replace(project.vocabulary, terms=tuple(terms)))


def _remove_from_issues(project: Project, traces: Traces) -> None:
    """An issue is named by a phrase of one text. If that text goes, it keeps its answers under another's phrase."""
    Analysis.objects.filter(project=project).delete()
    for issue in project.issues.all():
        issue.description, issue.examples = traces.other_words(issue.description), traces.other_examples(issue.examples)
        if traces.other_words(issue.name) != issue.name:
            free = (one[:120] for one in issue.examples if not project.issues.filter(name__iexact=one[:120]).exists())
            issue.name = next(free, f"Issue {issue.pk}")
        issue.save()


def _remove_from_models(project: Project, traces: Traces) -> None:
    """From the project's, and from any that a killed training has left."""
    others = set(Version.objects.exclude(project=project).values_list("folder", flat=True))
    for folder in (settings.HOME / "models").iterdir():
        if folder.name not in others:
            traces.remove_from_model(folder)


def _remove_files(project: Project, traces: Traces) -> None:
    waiting = project.uploads.filter(status=UploadStatus.PREVIEW)
    for upload in waiting:
        if traces.in_file(kept_file(upload.folder)):
            with transaction.atomic():
                remove_on_commit("files", [upload.folder])
                waiting.filter(pk=upload.pk).delete()
    for job in project.jobs.exclude(folder=""):
        if traces.in_file(kept_file(job.folder)):
            with transaction.atomic():
                queue.stop(job)
                remove_on_commit("files", [job.folder])
                Job.objects.filter(pk=job.pk).update(folder="")
    # What a killed server left behind. A request that is still sending its file has it open, and goes on.
    owned = {folder for table in (Upload, Job) for folder in table.objects.values_list("folder", flat=True)}
    strays = [folder for folder in (settings.HOME / "files").iterdir() if folder.name not in owned]
    for folder in (*strays, *(settings.HOME / "tmp").glob(f"{FOLDER_PREFIX}*")):
        if any(traces.in_file(path) for path in list(folder.rglob("*")) if path.is_file()):
            remove(folder)
    for path in (settings.HOME / "tmp").glob("*.upload*"):
        remove(path)
