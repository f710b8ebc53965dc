"""Storing rows, so that their labels, their digests and the model's disagreement never fall out of step.

Call these inside `projects.locked`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.metrics.outcomes import confirmed
from sayso.schema import Example, Label, Labels, text_key
from sayso.server.workspace.models import (
    Inference,
    InferredLabel,
    Project,
    Queue,
    QueueItem,
    Row,
    RowLabel,
    Split,
    Upload,
)
from sayso.server.workspace.rows.reading import confirmed_labels
from sayso.server.workspace.storage import chunks, digest


@dataclass(frozen=True, slots=True)
class Content:
    """All of a row that can change."""

    text: str
    columns: dict[str, str]
    split: str = Split.UNLABELLED
    labels: Labels = frozenset()
    unknown: frozenset[str] = frozenset()


def contents_of(rows: Sequence[Row]) -> list[Content]:
    labels = confirmed_labels([row.pk for row in rows])
    return [Content(row.text, row.columns, row.split, labels[row.pk], frozenset(row.unknown)) for row in rows]


def insert(project: Project, contents: Iterable[Content], upload: Upload | None = None) -> list[int]:
    ids = []
    for chunk in chunks(contents):
        rows = [Row(project_id=project.pk, upload_id=upload and upload.pk, **_fields(content)) for content in chunk]
        Row.objects.bulk_create(rows)
        _insert_labels(project, zip(rows, chunk, strict=True))
        ids += [row.pk for row in rows]
    return ids


def update(project: Project, changes: Iterable[tuple[Row, Content]]) -> None:
    for chunk in chunks(changes):
        ids = [row.pk for row, _ in chunk]
        reworded = [row.pk for row, content in chunk if row.text != content.text]
        for row, content in chunk:
            Row.objects.filter(pk=row.pk).update(revision=row.revision + 1, corrected=row.corrected, **_fields(content))
        RowLabel.objects.filter(row__in=ids).delete()
        _insert_labels(project, chunk)
        forget_inferences(reworded)
        mark_disagreements(ids)
        complete = [row.pk for row, content in chunk if content.split != Split.UNLABELLED and not content.unknown]
        QueueItem.objects.filter(row__in=complete, queue=Queue.LABEL_NEXT).delete()


def forget_inferences(ids: Sequence[int]) -> None:
    Inference.objects.filter(row__in=ids).delete()
    InferredLabel.objects.filter(row__in=ids).delete()


def mark_disagreements(ids: Sequence[int]) -> None:
    inferred: dict[int, set[Label]] = defaultdict(set)
    for row, category, label in InferredLabel.objects.filter(row__in=ids).values_list("row", "category", "label"):
        inferred[row].add((category or None, label))
    labels = confirmed_labels(ids)
    labelled = Row.objects.filter(pk__in=ids).exclude(split=Split.UNLABELLED).values_list("id", "unknown")
    differing = [
        row
        for row, unknown in labelled
        if confirmed(frozenset(inferred[row]), Example("", unknown=frozenset(unknown))) != labels[row]
    ]
    Inference.objects.filter(row__in=ids, disagrees=True).update(disagrees=False)
    Inference.objects.filter(row__in=differing).update(disagrees=True)


def _fields(content: Content) -> dict[str, Any]:
    return {
        "text": content.text,
        "folded": text_key(content.text),
        "digest": digest(content.text),
        "columns": content.columns,
        "split": content.split,
        "unknown": sorted(content.unknown),
    }


def _insert_labels(project: Project, rows: Iterable[tuple[Row, Content]]) -> None:
    RowLabel.objects.bulk_create(
        RowLabel(project_id=project.pk, row_id=row.pk, category=category or "", label=label)
        for row, content in rows
        for category, label in content.labels
    )
