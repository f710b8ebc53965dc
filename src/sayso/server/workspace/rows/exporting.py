"""A project's rows as a file, which `uploads/exports.py` reads back as the same rows."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from sayso.datasets.labels.origin import ORIGIN_COLUMN
from sayso.predictions.writer import json_lines
from sayso.schema import NONE, Labels, Origin, Task, labels_of
from sayso.server.workspace.models import Project, Split
from sayso.server.workspace.rows.columns import ColumnReader, set_apart
from sayso.server.workspace.rows.reading import Entry
from sayso.server.workspace.rows.search import RowFilter, all_entries, matching
from sayso.tables.column_roles import PREDICTED, SPLIT_COLUMN, UNKNOWN_COLUMN
from sayso.tables.export import Cell, write_table
from sayso.tables.values import UNANSWERED

FORMATS = ("csv", "xlsx", "jsonl")
FOLDER_PREFIX = "export-"
# What the labels' own cells cannot say. Lists that may be long are in the first row alone.
TASK, LABELS, LABEL_COLUMNS = "sayso:task", "sayso:labels", "sayso:label_columns"


def export_rows(project: Project, wanted: RowFilter, file_format: str) -> IO[bytes]:
    """A temporary file for a FileResponse."""
    entries = _entries(project, wanted)
    with tempfile.TemporaryDirectory("", FOLDER_PREFIX, settings.HOME / "tmp", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"rows.{file_format}")
        if file_format == "jsonl":
            with path.open("wb") as file:
                file.writelines(json_lines([record]) for record in _records(project, entries))
        else:
            _write_sheet(project, wanted, entries, path)
        return path.open("rb")


def entry_to_dict(entry: Entry) -> dict[str, Any]:
    inference = entry.prediction and {
        "version": entry.version,
        "labels": [answer.to_dict() for answer in entry.prediction.labels],
        "confidence": entry.confidence,
        "novelty": entry.prediction.novelty,
        "disagrees": entry.disagrees,
    }
    return {
        "id": entry.id,
        "text": entry.text,
        "split": entry.split,
        "labels": listed(entry.labels),
        "unknown": sorted(entry.unknown),
        "origin": entry.origin.value,
        "columns": entry.columns,
        "revision": entry.revision,
        "inference": inference,
    }


def listed(labels: Labels) -> list[dict[str, Any]]:
    return [{"category": category, "label": label} for category, label in sorted(labels)]


def _entries(project: Project, wanted: RowFilter) -> Iterator[Entry]:
    """Dates stay as they came, unless one file would then hold them in two orders."""
    reader = ColumnReader(project)
    mixed = len({order for orders in reader.orders.values() for order in orders.values()}) > 1
    for entry in all_entries(project, wanted):
        yield replace(entry, columns=reader(entry.columns, entry.upload if mixed else None))


def _records(project: Project, entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
    first = {"schema": project.schema.to_dict()} if project.schema else {}
    for entry in entries:
        yield entry_to_dict(entry) | {"task": project.task} | first
        first = {}


def _write_sheet(project: Project, wanted: RowFilter, entries: Iterable[Entry], path: Path) -> None:
    review, rows = project.task == Task.REVIEW, matching(project, wanted)
    names = project.categories if review else [project.label_column] if project.task else []
    headings = [set_apart(name, ["text", SPLIT_COLUMN], "category") for name in names]
    predicted = [PREDICTED + name for name in names] if project.rows.filter(inference__isnull=False).exists() else []
    about = (
        [TASK, LABELS, LABEL_COLUMNS, *[UNKNOWN_COLUMN] * (project.task == Task.MULTI_LABEL)] if project.task else []
    )
    about += [ORIGIN_COLUMN] * rows.exclude(origin=Origin.PERSON).exists()
    ours = ["text", *headings, SPLIT_COLUMN, *predicted, *about]
    found = dict.fromkeys(
        name for one in rows.order_by("id").values_list("columns", flat=True).iterator() for name in one
    )
    others = list(dict.fromkeys(map(ColumnReader(project).heading, found)))

    def cells(labels: Labels, unknown: frozenset[str]) -> list[str]:
        if not review:
            return ["|".join(sorted(label for _, label in labels))] * len(names)
        given = dict(labels)
        unanswered = "" if unknown >= set(names) else UNANSWERED
        return [unanswered if name in unknown else given.get(name, NONE) for name in names]

    def row(position: int, entry: Entry) -> list[Cell]:
        guesses = [""] * len(predicted)
        if entry.prediction:
            guesses = cells(labels_of(entry.prediction), frozenset(names) - entry.answered)
        notes = {
            TASK: project.task,
            LABELS: "" if position else json.dumps(project.labels, ensure_ascii=False),
            LABEL_COLUMNS: "" if position and review else json.dumps(headings, ensure_ascii=False),
            UNKNOWN_COLUMN: "" if entry.split == Split.UNLABELLED else "|".join(sorted(entry.unknown)),
            ORIGIN_COLUMN: entry.origin.value,
        }
        confirmed = [entry.text, *cells(entry.labels, entry.unknown), entry.split]
        return [*map(entry.columns.get, others), *confirmed, *guesses, *map(notes.get, about)]

    header = [*(set_apart(name, ours) for name in others), *ours]
    write_table(path, header, (row(*each) for each in enumerate(entries)))
