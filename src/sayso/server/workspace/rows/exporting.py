"""A project's rows as a file."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from sayso.predictions.writer import json_lines
from sayso.schema import NONE, Labels, Task, labels_of
from sayso.server.workspace.models import Project
from sayso.server.workspace.rows.reading import Entry
from sayso.server.workspace.rows.search import RowFilter, all_entries, matching
from sayso.tables.column_roles import SPLIT_COLUMN
from sayso.tables.export import Cell, write_table
from sayso.tables.values import UNANSWERED

FORMATS = ("csv", "xlsx", "jsonl")


def export_rows(project: Project, wanted: RowFilter, file_format: str) -> IO[bytes]:
    """A temporary file for a FileResponse."""
    entries = all_entries(project, wanted)
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"rows.{file_format}")
        if file_format == "jsonl":
            with path.open("wb") as file:
                file.writelines(json_lines([entry_to_dict(entry)]) for entry in entries)
        else:
            _write_sheet(project, wanted, entries, path)
        return path.open("rb")


def entry_to_dict(entry: Entry) -> dict[str, Any]:
    inference = entry.prediction and {
        "version": entry.version,
        "labels": [answer.to_dict() for answer in entry.prediction.labels],
        "confidence": entry.confidence,
        "disagrees": entry.disagrees,
    }
    return {
        "id": entry.id,
        "text": entry.text,
        "split": entry.split,
        "labels": listed(entry.labels),
        "unknown": sorted(entry.unknown),
        "columns": entry.columns,
        "revision": entry.revision,
        "inference": inference,
    }


def listed(labels: Labels) -> list[dict[str, Any]]:
    return [{"category": category, "label": label} for category, label in sorted(labels)]


def _write_sheet(project: Project, wanted: RowFilter, entries: Iterable[Entry], path: Path) -> None:
    review = project.task == Task.REVIEW
    names = project.categories if review else [project.label_column] if project.task else []
    predicted = [f"predicted:{name}" for name in names] if project.rows.filter(inference__isnull=False).exists() else []
    ours = ["text", *names, SPLIT_COLUMN, *predicted]
    found = matching(project, wanted).order_by("id").values_list("columns", flat=True).iterator()
    others = [name for name in dict.fromkeys(name for columns in found for name in columns) if name not in ours]

    def cells(labels: Labels, unknown: frozenset[str]) -> list[str]:
        if not review:
            return ["|".join(sorted(label for _, label in labels))] * len(names)
        given = dict(labels)
        unanswered = "" if unknown >= set(names) else UNANSWERED
        return [unanswered if name in unknown else given.get(name, NONE) for name in names]

    def row(entry: Entry) -> list[Cell]:
        guesses = cells(labels_of(entry.prediction), frozenset()) if entry.prediction else [""] * len(predicted)
        return [*map(entry.columns.get, others), entry.text, *cells(entry.labels, entry.unknown), entry.split, *guesses]

    write_table(path, [*others, *ours], map(row, entries))
