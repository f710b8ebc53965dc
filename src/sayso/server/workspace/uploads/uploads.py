"""A file's way into a project: kept, previewed, applied whole or not at all, and undone."""

from dataclasses import dataclass, replace
from pathlib import Path

from django.core.files import File
from django.utils import timezone

from sayso.datasets.dataset import Dataset
from sayso.errors import Message, SaysoError
from sayso.predictions.reader import is_raw_export
from sayso.schema import Finding
from sayso.server.errors import Conflict
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Row, Split, Upload, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log, undoing, writing
from sayso.server.workspace.rows.cells import Edit
from sayso.server.workspace.storage import file_name, keep_file, kept_file, remove_on_commit
from sayso.server.workspace.uploads.contents import Contents, read_contents
from sayso.server.workspace.uploads.effects import RANDOM, Effects, UploadOptions
from sayso.server.workspace.uploads.planning import UploadPlan
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.wording import listed

SPLITS = (RANDOM, *map(str, Split))
AS_USUAL = UploadOptions()


@dataclass(frozen=True)
class Preview:
    """What was understood of a file, and what it does to the project."""

    contents: Contents
    effects: Effects
    findings: list[Finding]  # about the effects


def stage(project: Project, file: File) -> Upload:
    return project.uploads.create(name=file_name(file), folder=keep_file(file))


def get_upload(project: Project, upload_id: int) -> Upload:
    return get_one(project.uploads, "upload", pk=upload_id)


def path_of(upload: Upload) -> Path:
    path = kept_file(upload.folder)
    if path is None:
        raise Conflict("upload-gone", "{file} is no longer on the server. Upload it again.", file=upload.name)
    return path


def is_raw(upload: Upload) -> bool:
    try:
        return is_raw_export(path_of(upload), name=upload.name)
    except SaysoError:
        return False  # reading it says what is wrong


def preview(upload: Upload, reading: ReadOptions = NO_OPTIONS, options: UploadOptions = AS_USUAL) -> Preview:
    contents = _read(upload, reading, options)
    return _preview(upload.project, contents, UploadPlan(upload.project, contents, options))


def apply(
    upload: Upload, reading: ReadOptions = NO_OPTIONS, options: UploadOptions = AS_USUAL, *, saw: int | None = None
) -> Preview:
    """`saw` is how many labels the preview said that the file changes. If it now changes more, it is refused."""
    return _apply(upload, _read(upload, reading, options), options, saw)


def add_dataset(project: Project, name: str, dataset: Dataset, *, split: str) -> Upload:
    """An upload of examples that have been read already."""
    with projects.locked(project):
        upload = project.uploads.create(name=name)
        _apply(upload, Contents(None, name, NO_OPTIONS, dataset, dataset.unlabelled, None), UploadOptions(split), None)
    return upload


def add_file(
    project: Project, file: File, reading: ReadOptions = NO_OPTIONS, options: UploadOptions = AS_USUAL
) -> tuple[Upload, Preview]:
    """Stage and apply in one step."""
    upload = stage(project, file)
    try:
        return upload, apply(upload, reading, options)
    except SaysoError:
        discard(upload)
        raise


def discard(upload: Upload) -> None:
    """Drop one that was only previewed."""
    if Upload.objects.filter(pk=upload.pk, status=UploadStatus.PREVIEW).delete()[0]:
        remove_on_commit("files", [upload.folder])


def undo(upload: Upload) -> None:
    """Take back its labels, and delete the rows that it added unless a person or another file has touched them."""
    if (action := upload.actions.filter(undone=False).first()) is None:
        raise Conflict("not-applied", "{file} is not applied, so there is nothing to undo.", file=upload.name)
    undoing.undo(upload.project, action.pk)
    upload.refresh_from_db(fields=["status"])


def _read(upload: Upload, reading: ReadOptions, options: UploadOptions) -> Contents:
    labelled = options.split != Split.UNLABELLED
    return read_contents(path_of(upload), upload.name, reading, upload.project, labelled=labelled)


def _preview(project: Project, contents: Contents, plan: UploadPlan) -> Preview:
    effects, findings = plan.effects, []
    if effects.other_scale:
        template = (
            "The file's labels ({theirs}) are on another scale than the project's ({ours}). "
            "Write them as the project does, or use {@mix_scales} and then merge them in the settings."
        )
        message = Message(template, theirs=listed(effects.new_labels), ours=listed(project.labels))
        findings.append(Finding("other-scale", "warning", message))
    elif project.labels and (names := [*effects.new_categories, *effects.new_labels]):
        template = "New to the project: {names}. If one is another name for something here, merge them in the settings."
        findings.append(Finding("new-names", "warning", Message(template, names=listed(names, 20))))
    return Preview(contents, effects, [*contents.findings, *findings, *effects.findings(), *plan.date_findings])


def _carry_out(upload: Upload, plan: UploadPlan) -> None:
    project, before, after = upload.project, upload.project.vocabulary, plan.vocabulary
    upload.date_orders = plan.date_orders
    upload.introduced = {
        "task": after.task != before.task,
        "labels": sorted(after.labels.keys() - before.labels.keys()),
        "categories": sorted(after.categories.keys() - before.categories.keys()),
    }
    project.columns = list(dict.fromkeys([*project.columns, *(name for row in plan.rows for name in row.columns)]))
    writing.set_vocabulary(project, after)
    for row, (text, columns) in plan.rewritten.items():
        writing.rewrite(row, text, columns)
    new = [row for row in plan.rows if not row.match]
    ids = writing.insert(project, ((row.text, row.columns) for row in new), upload)
    toned = [Row(pk=pk, tones=row.tones) for pk, row in zip(ids, new, strict=True) if row.tones]
    Row.objects.bulk_update(toned, ["tones"], batch_size=200)
    edits: dict[int, Edit] = {row.match.pk: row.edit for row in plan.rows if row.match}
    edits |= {pk: replace(edits.get(pk, Edit()), side=Split.TEST) for pk in plan.moved}
    edits |= {pk: row.edit for pk, row in zip(ids, new, strict=True)}
    log.record(project, edits, upload)


def _apply(upload: Upload, contents: Contents, options: UploadOptions, saw: int | None) -> Preview:
    project = upload.project
    with projects.locked(project):
        if get_upload(project, upload.pk).status != UploadStatus.PREVIEW:
            raise Conflict("applied", "{file} has been applied already.", file=upload.name)
        plan = UploadPlan(project, contents, options)
        result = _preview(project, contents, plan)
        if plan.effects.other_scale and not options.mix_scales:
            raise Conflict("other-scale", result.findings[0].message)
        if saw is not None and plan.effects.cells["changed"] > saw:
            message = "Nothing was added: the file changes more labels than the preview showed. Read it again."
            raise Conflict("stale", message)
        _carry_out(upload, plan)
        remove_on_commit("files", [upload.folder])
        upload.status, upload.applied, upload.folder, upload.choices = UploadStatus.APPLIED, timezone.now(), "", ""
        upload.split, upload.added, upload.merged = options.split, plan.effects.added, plan.effects.matched
        upload.save()
        writing.request_inferences(project)
    return result
