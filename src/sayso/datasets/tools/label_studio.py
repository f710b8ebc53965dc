"""Label Studio's exports: JSON, with every annotation of a task, and CSV or JSON-MIN, with one in each row."""

from collections import Counter
from collections.abc import Set
from typing import Any

from sayso.datasets.tools.export import Cells, ToolExport, as_cells
from sayso.schema import Task
from sayso.tables.values import as_structure

_TOOL = "Label Studio"
_BOOKKEEPING = """annotation_id annotator lead_time agreement annotations completions predictions drafts meta
    file_upload inner_id total_annotations cancelled_annotations total_predictions comment_count
    unresolved_comment_count last_comment_updated_at project updated_by comment_authors allow_skip"""
_OWN = _BOOKKEEPING.split()

# What one annotator chose under each question, in a form that can be counted.
_Choices = tuple[tuple[str, tuple[str, ...]], ...]


def could_be(header: Set[str]) -> bool:
    return bool(header & {"annotation_id", "annotations", "completions"})


def read(cells: Cells, task: Task | None) -> ToolExport | None:
    if "annotation_id" in cells:
        return _flat(cells) if "annotator" in cells or "lead_time" in cells else None
    tasks = [_annotations(cell) for cell in cells.get("annotations") or cells["completions"]]
    agreed = [_majority([_choices(one) for one in each if not one.get("was_cancelled")]) for each in tasks]
    questions = dict.fromkeys(question for choices in agreed for question, _ in choices or ())
    if not questions:
        return None
    labels = {name: as_cells(dict(choices or ()).get(name, ()) for choices in agreed) for name in questions}
    return ToolExport(_TOOL, _OWN, labels, unanswered={at for at, choices in enumerate(agreed) if choices is None})


def _flat(cells: Cells) -> ToolExport:
    """A row with one choice has its bare name, and a row with more has {"choices": [...]}."""
    labels = {}
    for heading, column in cells.items():
        chosen = {cell: _chosen(as_structure(cell)) for cell in set(column)}
        if any(chosen.values()):
            labels[heading] = as_cells(chosen[cell] or ([cell] if cell.strip() else []) for cell in column)
    unanswered = {at for at, cell in enumerate(cells["annotation_id"]) if not cell.strip()}
    return ToolExport(_TOOL, [*_OWN, *labels], labels, unanswered=unanswered)


def _annotations(cell: str) -> list[dict[str, Any]]:
    return [one for one in as_structure(cell) or () if isinstance(one, dict) and isinstance(one.get("result"), list)]


def _choices(annotation: dict[str, Any]) -> _Choices:
    results = [result for result in annotation["result"] if isinstance(result, dict)]
    found = {str(result.get("from_name", "label")): _chosen(result.get("value")) for result in results}
    return tuple((question, names) for question, names in sorted(found.items()) if names)


def _chosen(value: Any) -> tuple[str, ...]:
    match value:
        case [dict(only)]:
            return _chosen(only)
        case {"choices": list(names)} | {"taxonomy": list(names)}:
            return tuple(sorted(" > ".join(map(str, name)) if isinstance(name, list) else str(name) for name in names))
    return ()


def _majority(answers: list[_Choices]) -> _Choices | None:
    return next((answer for answer, count in Counter(answers).items() if 2 * count > len(answers)), None)
