"""doccano's exports. Its JSON lists a text's labels even where a project allows one, and its CSV joins them by #."""

from collections.abc import Set

from sayso.datasets.tools.export import Cells, ToolExport, as_cells
from sayso.schema import Task
from sayso.tables.values import as_structure


def could_be(header: Set[str]) -> bool:
    return header >= {"id", "label"} and (header >= {"text", "Comments"} or "data" in header)


def read(cells: Cells, task: Task | None) -> ToolExport | None:
    lists = [as_structure(cell) if cell.strip() else [] for cell in cells["label"]]
    if not all(isinstance(names, list) and all(isinstance(name, str) for name in names) for names in lists):
        return None
    chosen = [list(names or ()) for names in lists]
    unanswered = set() if task is Task.MULTI_LABEL else {at for at, names in enumerate(chosen) if not names}
    return ToolExport("doccano", ("label", "Comments"), {"label": as_cells(chosen)}, unanswered=unanswered)
