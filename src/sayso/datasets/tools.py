"""The exports of annotation tools, rewritten as plain columns of labels."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.datasets.build import check_limits
from sayso.schema import Task
from sayso.tables.values import UNANSWERED, as_structure

_PRODIGY_COLUMNS = "answer accept options label config meta score priority spans tokens flagged"
_LABEL_STUDIO_COLUMNS = """annotation_id annotator lead_time agreement annotations completions predictions drafts meta
    file_upload inner_id total_annotations cancelled_annotations total_predictions comment_count
    unresolved_comment_count last_comment_updated_at project updated_by comment_authors allow_skip"""

_Cells = Mapping[str, Sequence[str]]  # each column's, by its heading
_Choices = tuple[tuple[str, tuple[str, ...]], ...]  # what one annotator chose under each question


@dataclass(frozen=True)
class ToolExport:
    tool: str
    drop: Collection[str]  # the tool's bookkeeping, and the columns that `labels` replaces
    labels: _Cells
    unanswered: set[int]  # the positions of rows that give no label to learn
    has_a_row_per_answer: bool = False  # a yes or no to one label of a multi-label task


def tool_export(cells: _Cells, task: Task | None) -> ToolExport | None:
    """None for a table that no tool wrote."""
    label_studio = _flat_label_studio if "annotation_id" in cells else _label_studio
    return _prodigy(cells, task) or label_studio(cells) or _doccano(cells, task)


def _prodigy(cells: _Cells, task: Task | None) -> ToolExport | None:
    """`db-out` has a choice among options, or a yes or no to one label, in each line."""
    answers = cells.get("answer", ())
    if not (cells.keys() & {"label", "accept"} and any(answers) and set(answers) <= {"accept", "reject", "ignore", ""}):
        return None
    own = [name for name in cells if name in _PRODIGY_COLUMNS.split() or name.startswith("_")]
    refused = {at for at, answer in enumerate(answers) if answer != "accept"}
    if "accept" in cells:
        lists = (() if at in refused else as_structure(cell) or () for at, cell in enumerate(cells["accept"]))
        several = task is not Task.MULTI_CLASS and any('"multiple"' in cell for cell in cells.get("config", ()))
        chosen = _as_cells((list(map(str, names)) for names in lists), several=several)
        return ToolExport("Prodigy", own, {"label": chosen}, refused)
    decisions = list(zip(cells.get("text", range(len(answers))), cells["label"], answers, strict=True))
    names = list(dict.fromkeys(filter(None, cells["label"])))
    accepted = Counter(text for text, _, answer in set(decisions) if answer == "accept")
    is_multi_label = task is Task.MULTI_LABEL if task else len(names) == 1 or max(accepted.values(), default=0) > 1
    if not is_multi_label:
        chosen = [label if answer == "accept" else "" for _, label, answer in decisions]
        return ToolExport("Prodigy", own, {"label": chosen}, refused)
    # A rejected label says what a text is not. Only a multi-label task can learn from that.
    check_limits(len(names), 0)
    flags = {"accept": "1", "reject": "0"}
    labels = {
        name: [flags.get(answer, UNANSWERED) if label == name else UNANSWERED for _, label, answer in decisions]
        for name in names
    }
    ignored = {at for at, answer in enumerate(answers) if answer not in flags}
    return ToolExport("Prodigy", own, labels, ignored, has_a_row_per_answer=True)


def _flat_label_studio(cells: _Cells) -> ToolExport | None:
    """CSV or JSON-MIN. A row with one choice has its bare name, and a row with more has {"choices": [...]}."""
    if not cells.keys() & {"annotator", "lead_time"}:
        return None
    labels = {}
    for heading, column in cells.items():
        chosen = {cell: _chosen(as_structure(cell)) for cell in set(column)}
        if any(chosen.values()):
            labels[heading] = _as_cells(chosen[cell] or ([cell] if cell.strip() else []) for cell in column)
    unanswered = {at for at, cell in enumerate(cells["annotation_id"]) if not cell.strip()}
    return ToolExport("Label Studio", [*_LABEL_STUDIO_COLUMNS.split(), *labels], labels, unanswered)


def _label_studio(cells: _Cells) -> ToolExport | None:
    """JSON, with every annotation of a task."""
    agreed = list(map(_majority, cells.get("annotations") or cells.get("completions", ())))
    questions = dict.fromkeys(question for choices in agreed for question, _ in choices or ())
    labels = {name: _as_cells(dict(choices or ()).get(name, ()) for choices in agreed) for name in questions}
    unanswered = {at for at, choices in enumerate(agreed) if choices is None}
    return ToolExport("Label Studio", _LABEL_STUDIO_COLUMNS.split(), labels, unanswered) if labels else None


def _majority(cell: str) -> _Choices | None:
    given = [one for one in as_structure(cell) or () if isinstance(one, dict) and isinstance(one.get("result"), list)]
    answers = Counter(_choices(one["result"]) for one in given if not one.get("was_cancelled"))
    return next((answer for answer, count in answers.items() if 2 * count > answers.total()), None)


def _choices(results: list[Any]) -> _Choices:
    found = {str(one.get("from_name", "label")): _chosen(one.get("value")) for one in results if isinstance(one, dict)}
    return tuple((question, names) for question, names in sorted(found.items()) if names)


def _chosen(value: Any) -> tuple[str, ...]:
    match value:
        case [dict(only)]:
            return _chosen(only)
        case {"choices": list(names)} | {"taxonomy": list(names)}:
            return tuple(sorted(" > ".join(map(str, name)) if isinstance(name, list) else str(name) for name in names))
    return ()


def _doccano(cells: _Cells, task: Task | None) -> ToolExport | None:
    """Its JSON lists a text's labels even where a project allows one. Its CSV joins them by #, like any table."""
    if not (cells.keys() >= {"id", "label", "text", "Comments"} or cells.keys() >= {"id", "label", "data"}):
        return None
    lists: list[Any] = [as_structure(cell) if cell.strip() else [] for cell in cells["label"]]
    if not all(isinstance(names, list) and all(isinstance(name, str) for name in names) for names in lists):
        return None
    unanswered = {at for at, names in enumerate(lists) if not names and task is not Task.MULTI_LABEL}
    return ToolExport("doccano", ("label", "Comments"), {"label": _as_cells(lists)}, unanswered)


def _as_cells(answers: Iterable[Sequence[str]], *, several: bool = False) -> list[str]:
    """One column of each row's labels: their bare names if no row has more than one, or else lists."""
    answers = list(answers)
    if several or any(len(answer) > 1 for answer in answers):
        return [json.dumps(answer, ensure_ascii=False) for answer in answers]
    return [answer[0] if answer else "" for answer in answers]
