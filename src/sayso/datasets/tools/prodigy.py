"""Prodigy's `db-out`: a choice among options, or a yes or no to one label, in each line."""

from collections import Counter
from collections.abc import Set

from sayso.datasets.build import check_limits
from sayso.datasets.tools.export import Cells, ToolExport, as_cells
from sayso.schema import Task
from sayso.tables.values import UNANSWERED, as_structure

_OWN = ("answer", "accept", "options", "label", "config", "meta", "score", "priority", "spans", "tokens", "flagged")
_ACCEPT, _REJECT, _IGNORE = "accept", "reject", "ignore"


def could_be(header: Set[str]) -> bool:
    return "answer" in header and bool(header & {"label", "accept"})


def read(cells: Cells, task: Task | None) -> ToolExport | None:
    answers = cells["answer"]
    if not any(answers) or not set(answers) <= {_ACCEPT, _REJECT, _IGNORE, ""}:
        return None
    export = ToolExport("Prodigy", [name for name in cells if name in _OWN or name.startswith("_")])
    export.unanswered = {at for at, answer in enumerate(answers) if answer != _ACCEPT}
    if "accept" not in cells:
        return _yes_or_no(export, cells, task)
    chosen = [[str(name) for name in as_structure(cell) or ()] for cell in cells["accept"]]
    chosen = [[] if at in export.unanswered else names for at, names in enumerate(chosen)]
    several = any('"multiple"' in cell for cell in cells.get("config", ()))
    export.labels = {"label": as_cells(chosen, several=several and task is not Task.MULTI_CLASS)}
    return export


def _yes_or_no(export: ToolExport, cells: Cells, task: Task | None) -> ToolExport:
    """A rejected label says what a text is not. Only a multi-label task can learn from that."""
    decisions = list(zip(cells.get("text", range(len(cells["label"]))), cells["label"], cells["answer"], strict=True))
    names = list(dict.fromkeys(filter(None, cells["label"])))
    accepted = Counter(text for text, _, answer in set(decisions) if answer == _ACCEPT)
    is_multi_label = len(names) == 1 or max(accepted.values(), default=0) > 1
    if task is Task.MULTI_LABEL or (task is None and is_multi_label):
        check_limits(len(names), 0)
        flags = {_ACCEPT: "1", _REJECT: "0"}
        export.labels = {
            name: [flags.get(answer, UNANSWERED) if label == name else UNANSWERED for _, label, answer in decisions]
            for name in names
        }
        export.task, export.has_a_row_per_answer = Task.MULTI_LABEL, True
        export.unanswered = {at for at, answer in enumerate(cells["answer"]) if answer not in flags}
    else:
        export.labels = {"label": [label if answer == _ACCEPT else "" for _, label, answer in decisions]}
    return export
