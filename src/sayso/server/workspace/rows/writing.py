"""The tables that searches read, kept in step with the log. Call these inside `projects.locked`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import F

from sayso.datasets.build import check_limits
from sayso.schema import Task, text_key
from sayso.serialization import to_json
from sayso.server.jobs import queue
from sayso.server.jobs.models import JobStatus
from sayso.server.workspace.models import (
    IndexEntry,
    Inference,
    InferredLabel,
    Project,
    Queue,
    QueueItem,
    Row,
    RowLabel,
    Split,
    Upload,
    Vocabulary,
)
from sayso.server.workspace.rows.cells import Cells
from sayso.server.workspace.rows.reading import stored_labels
from sayso.server.workspace.storage import chunks, digest


def insert(project: Project, texts: Iterable[tuple[str, dict[str, str]]], upload: Upload | None = None) -> list[int]:
    """Add texts, each with its columns, as unlabelled rows."""
    ids = []
    for chunk in chunks(texts):
        shared = {"project_id": project.pk, "upload_id": upload and upload.pk, "split": Split.UNLABELLED}
        ids += [row.pk for row in Row.objects.bulk_create(Row(**shared, **_fields(*each)) for each in chunk)]
    return ids


def rewrite(row: Row, text: str, columns: dict[str, str]) -> None:
    Row.objects.filter(pk=row.pk).update(revision=F("revision") + 1, **_fields(text, columns))
    if text != row.text:
        forget_inferences([row.pk])
        IndexEntry.objects.filter(row=row).delete()
        Row.objects.filter(pk=row.pk).update(tones=None)


def store_cells(project: Project, rows: Mapping[int, Cells]) -> None:
    """Only the log calls this, with a chunk of rows at a time."""
    questions, is_review = project.vocabulary.question_keys, project.task == Task.REVIEW
    stored, labels = stored_labels(RowLabel, list(rows)), {}
    alike = defaultdict(list)
    for pk, *before in Row.objects.filter(pk__in=list(rows)).values_list("id", "split", "origin", "unknown"):
        cells = rows[pk]
        wanted = {(question if is_review else "", label) for question, label in cells.labels.items()}
        unknown = sorted(questions - cells.known) if cells.known else []
        if wanted != stored[pk]:
            labels[pk] = wanted
        if pk in labels or before != [cells.split, cells.origin, unknown]:
            alike[cells.split, cells.origin, tuple(unknown)].append(pk)
    for (split, origin, names), ids in alike.items():
        Row.objects.filter(pk__in=ids).update(split=split, origin=origin, unknown=names, revision=F("revision") + 1)
    RowLabel.objects.filter(row__in=list(labels)).delete()
    RowLabel.objects.bulk_create(
        RowLabel(project_id=project.pk, row_id=pk, category=category, label=label)
        for pk, wanted in labels.items()
        for category, label in wanted
    )
    mark_disagreements(project, [pk for ids in alike.values() for pk in ids])
    for item in QueueItem.objects.filter(row__in=list(labels), queue=Queue.MISTAKES, dismissed=False):
        if item.category in {category for category, _ in labels[item.row_id] ^ stored[item.row_id]}:
            item.delete()  # the suggestion was about another label


def set_vocabulary(project: Project, vocabulary: Vocabulary) -> None:
    """Rows that are labelled already are unknown under a new question, and forget one that is gone."""
    check_limits(len(vocabulary.labels), len(vocabulary.categories))
    before, after = project.vocabulary.question_keys, vocabulary.question_keys
    project.task, project.label_column = str(vocabulary.task), vocabulary.label_column
    project.terms, project.vocabulary = list(map(to_json, vocabulary.terms)), replace(vocabulary, task=project.task)
    project.save()
    if before != after:
        labelled = project.rows.exclude(split=Split.UNLABELLED)
        # Most rows have the same list, so this takes few statements.
        for unknown in list(labelled.values_list("unknown", flat=True).distinct()):
            if (changed := sorted(after.intersection(unknown) | (after - before))) != unknown:
                labelled.filter(unknown=unknown).update(unknown=changed)


def request_inferences(project: Project) -> None:
    """Have a job label the rows that the deployed version has not."""
    waiting = project.jobs.filter(kind="infer", status=JobStatus.QUEUED)
    if project.deployed_id and project.rows.exists() and not waiting.exists():
        queue.enqueue("infer", project=project)


def forget_inferences(ids: Any) -> None:
    """`ids` is a short list, or a query."""
    Inference.objects.filter(row__in=ids).delete()
    InferredLabel.objects.filter(row__in=ids).delete()


def mark_disagreements(project: Project, ids: Sequence[int]) -> None:
    vocabulary = project.vocabulary
    answered = Row.objects.filter(pk__in=ids, inference__isnull=False).exclude(split=Split.UNLABELLED)
    unknown = dict(answered.values_list("id", "unknown"))
    inferred, confirmed = stored_labels(InferredLabel, list(unknown)), stored_labels(RowLabel, list(unknown))

    def differs(row: int) -> bool:
        questions = {vocabulary.question_of(*label) for label in inferred[row] ^ confirmed[row]}
        return bool(vocabulary.question_keys.intersection(questions).difference(unknown[row]))

    Inference.objects.filter(row__in=ids, disagrees=True).update(disagrees=False)
    Inference.objects.filter(row__in=list(filter(differs, unknown))).update(disagrees=True)


def _fields(text: str, columns: dict[str, str]) -> dict[str, Any]:
    return {"text": text, "folded": text_key(text), "digest": digest(text), "columns": columns}
