"""Which tool wrote a table, if any did."""

from collections.abc import Sequence

from sayso.datasets.tools import doccano, label_studio, prodigy
from sayso.datasets.tools.export import ToolExport
from sayso.schema import Task
from sayso.tables.cells import TableRow


def convert_export(header: Sequence[str], rows: Sequence[TableRow], task: Task | None) -> ToolExport | None:
    """The same rows with the tool's answers as plain labels. None for any other table."""
    for tool in (prodigy, label_studio, doccano):
        if tool.could_be(set(header)):
            cells = dict(zip(header, zip(*(row.cells for row in rows), strict=True), strict=True))
            if export := tool.read(cells, task):
                kept = {name: column for name, column in cells.items() if name not in export.drop}
                # A label may have the name of a column, such as "text".
                export.labels = {name + " " * (name in kept): column for name, column in export.labels.items()}
                columns = {**kept, **export.labels}
                export.header = tuple(columns)
                export.rows = [TableRow(row.line, [one[at] for one in columns.values()]) for at, row in enumerate(rows)]
                return export
    return None
