"""A file's way into a project: kept, previewed, applied whole or not at all, and undone."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils import timezone

from sayso.datasets.build import build_dataset
from sayso.datasets.checks.check import CheckResult, check_dataset
from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset, read_texts
from sayso.errors import SaysoError
from sayso.schema import Example, Schema, Task
from sayso.serialization import from_json
from sayso.server import limits
from sayso.server.errors import Conflict, TooLarge
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Split, Upload, UploadChange, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import vocabulary, writing
from sayso.server.workspace.rows.reading import askable
from sayso.server.workspace.rows.writing import Content
from sayso.server.workspace.storage import chunks, file_name, keep_file, kept_file, remove_on_commit, storable
from sayso.server.workspace.uploads import merging
from sayso.server.workspace.versions import inferences
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.tables.table import open_table

SPLITS = (merging.RANDOM, *map(str, Split))


@dataclass(frozen=True)
class Preview:
    """What was understood of a file."""

    dataset: Dataset | None  # None if it was read as unlabelled texts
    unlabelled: tuple[Example, ...]
    check: CheckResult | None


def stage(project: Project, file: File) -> Upload:
    return project.uploads.create(name=file_name(file), folder=keep_file(file))


def get_upload(project: Project, upload_id: int) -> Upload:
    return get_one(project.uploads, "upload", pk=upload_id)


def path_of(upload: Upload) -> Path:
    path = kept_file(upload.folder)
    if path is None:
        message = "{file} is {status} already. Upload it again."
        raise Conflict("upload-gone", message, file=upload.name, status=upload.status)
    return path


def preview(upload: Upload, options: ReadOptions = NO_OPTIONS, *, split: str = merging.RANDOM) -> Preview:
    _check_size(upload, options)
    if split == Split.UNLABELLED:
        texts = read_texts(path_of(upload), options, name=upload.name)
        unlabelled = tuple(text for text in texts if text.text.strip())
        if not unlabelled:
            raise SaysoError("no-texts", "{file} holds no texts.", file=upload.name)
        return Preview(None, unlabelled, None)
    dataset = _read(upload, options)
    return Preview(dataset, dataset.unlabelled, check_dataset(dataset))


def apply(
    upload: Upload, options: ReadOptions = NO_OPTIONS, *, split: str = merging.RANDOM, id_column: str | None = None
) -> Preview:
    """Sets `upload.added` and `.merged`. Rows are matched by `id_column`, or else by their text."""
    understood = preview(upload, options, split=split)
    project = upload.project
    with projects.locked(project):
        if get_upload(project, upload.pk).status != UploadStatus.PREVIEW:
            raise Conflict("applied", "{file} has been applied already.", file=upload.name)
        rows = [(example.row, _content(example)) for example in understood.unlabelled]
        if understood.dataset:
            rows += _labelled_contents(upload, understood.dataset)
        upload.split = split
        merging.merge(project, upload, [content for _, content in sorted(rows, key=lambda row: row[0])], id_column)
        remove_on_commit("files", [upload.folder])
        upload.status, upload.applied, upload.folder = UploadStatus.APPLIED, timezone.now(), ""
        upload.save()
        inferences.refresh(project)
    return understood


def add_file(project: Project, file: File, options: ReadOptions = NO_OPTIONS, **how: Any) -> tuple[Upload, Preview]:
    """Stage and apply in one step."""
    upload = stage(project, file)
    try:
        return upload, apply(upload, options, **how)
    except SaysoError:
        discard(upload)
        raise


def discard(upload: Upload) -> None:
    """Drop one that was only previewed."""
    if Upload.objects.filter(pk=upload.pk, status=UploadStatus.PREVIEW).delete()[0]:
        remove_on_commit("files", [upload.folder])


def undo(upload: Upload) -> None:
    """Delete the rows that it added, and put back those that it changed, but for cells corrected since."""
    project = upload.project
    with projects.locked(project):
        upload.refresh_from_db(fields=["status"])
        if upload.status != UploadStatus.APPLIED:
            raise Conflict("not-applied", "{file} is not applied, so there is nothing to undo.", file=upload.name)
        _refuse_if_built_on(upload)
        for chunk in chunks(list(upload.rows.values_list("id", flat=True))):
            project.rows.filter(pk__in=chunk).only("id").delete()
        for chunk in chunks(list(upload.changes.exclude(before=None).values_list("id", flat=True))):
            _put_back(project, list(UploadChange.objects.filter(pk__in=chunk).select_related("row")))
        upload.changes.all().delete()
        vocabulary.remove_unused(project, **upload.introduced)
        upload.status = UploadStatus.UNDONE
        upload.save()
        inferences.refresh(project)


def _read(upload: Upload, options: ReadOptions) -> Dataset:
    schema = upload.project.schema
    if schema and options.task not in (None, schema.task):
        message = "{name} is {task}, so a file cannot be read into it as {found}."
        raise SaysoError("other-task", message, name=upload.project.name, task=schema.task, found=options.task)
    options = replace(options, task=schema.task) if schema else options
    like = schema if schema and (schema.labels or schema.categories) else None
    return read_dataset(path_of(upload), options, like=like, name=upload.name)


def _check_size(upload: Upload, options: ReadOptions) -> None:
    """In a pass that keeps nothing, since short rows take a hundred times their size in memory."""
    with open_table(path_of(upload), options, name=upload.name) as table:
        most = min(limits.MAX_ROWS_PER_UPLOAD, limits.MAX_CELLS_PER_UPLOAD // max(1, len(table.header)))
        if next(islice(table.rows, most, None), None) is not None:
            width = "" if most == limits.MAX_ROWS_PER_UPLOAD else f" of {len(table.header):,} columns"
            message = "{file} has more than {most:,} rows{width}. Split it into several files."
            raise TooLarge("too-many-rows", message, file=upload.name, most=most, width=width)


def _content(example: Example) -> Content:
    return Content(storable(example.text), dict(example.columns))


def _labelled_contents(upload: Upload, dataset: Dataset) -> list[tuple[int, Content]]:
    """The examples in the project's present names, with what is new in them added to its schema."""
    project, theirs = upload.project, dataset.schema
    if project.task not in ("", theirs.task):
        message = "{name} became {task} while {file} was read. Upload it again."
        raise Conflict("other-task", message, name=project.name, task=project.task, file=upload.name)
    labels = {name: vocabulary.stored_name(project.renamed_labels, name) for name in theirs.labels}
    categories = {name: vocabulary.stored_name(project.renamed_categories, name) for name in theirs.categories}
    _grow_schema(upload, replace(theirs, labels=tuple(labels.values()), categories=tuple(categories.values())))
    questions = categories if theirs.task is Task.REVIEW else labels

    @cache
    def unknown(in_file: frozenset[str]) -> frozenset[str]:
        return askable(project) - {ours for name, ours in questions.items() if name not in in_file}

    def content(example: Example) -> Content:
        renamed = [(category and categories[category], labels[label]) for category, label in sorted(example.labels)]
        one_each = frozenset({label[0] or label[1]: label for label in renamed}.values())
        return Content(storable(example.text), dict(example.columns), Split.TRAIN, one_each, unknown(example.unknown))

    return [(example.row, content(example)) for example in dataset.examples]


def _grow_schema(upload: Upload, theirs: Schema) -> None:
    project = upload.project
    upload.introduced = {
        "task": not project.task,
        "labels": [name for name in theirs.labels if name not in project.labels],
        "categories": [name for name in theirs.categories if name not in project.categories],
    }
    ours = project.schema if project.labels else None
    both = replace(ours or theirs, labels=(*project.labels, *theirs.labels), categories=tuple(project.categories))
    vocabulary.grow(project, build_dataset(theirs.task, (), categories=theirs.categories, like=both).schema)


def _refuse_if_built_on(upload: Upload) -> None:
    later = UploadChange.objects.filter(upload__project=upload.project, upload__applied__gt=upload.applied)
    overlap = later.filter(row__upload=upload).first() or later.filter(row__in=upload.changes.values("row")).first()
    if overlap:
        message = "{file} came later and holds some of the same rows. Undo that first."
        raise Conflict("built-on", message, file=overlap.upload.name)


def _put_back(project: Project, changes: list[UploadChange]) -> None:
    rows = [change.row for change in changes]
    restored = []
    for change, now in zip(changes, writing.contents_of(rows), strict=True):
        before = vocabulary.in_present_names(project, from_json(Content, change.before))
        restored.append(merging.keeping_corrections(project, change.row, before, now))
    writing.update(project, zip(rows, restored, strict=True))
