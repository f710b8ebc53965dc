"""A whole table in memory, column by column, without the rows that are not data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sayso.datasets.findings import rows_finding
from sayso.datasets.layout.columns import Column
from sayso.datasets.layout.text_column import choose_text_column, columns_of
from sayso.datasets.tools import ToolExport, tool_export
from sayso.errors import SaysoError
from sayso.schema import Example, text_key
from sayso.tables.cells import TableRow
from sayso.tables.column_roles import PREDICTED, is_output
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table
from sayso.tables.values import TOTAL, as_number, has_no_text
from sayso.text.wording import quoted

_LONGEST_FOOTER = 3


@dataclass(frozen=True)
class LoadedTable:
    table: Table
    text: Column
    columns: list[Column]  # all, in the table's order
    lines: list[int]
    positions: list[int]  # of each row among the table's data rows
    export: ToolExport | None  # what an annotation tool's columns were found to mean

    @cached_property
    def beside_text(self) -> list[Column]:
        parts = self.table.text_columns
        return [column for column in self.columns if column is not self.text and column.heading not in parts]

    @cached_property
    def given(self) -> list[Column]:
        """The columns beside the text that sayso did not write."""
        return [column for column in self.beside_text if not is_output(column.heading)]

    @cached_property
    def predicted(self) -> list[Column]:
        return [column for column in self.columns if column.heading.startswith(PREDICTED)]


def load_table(table: Table, rows: list[TableRow], options: ReadOptions, *, keep_all: bool) -> LoadedTable:
    """Adds what it leaves out to the table's findings."""
    if not rows:
        raise SaysoError("no-rows", "{name} has no rows of data. It needs a column of texts.", name=table.name)
    columns = columns_of(table, rows, options)
    cells = {column.heading: column.cells for column in columns}
    if export := tool_export(cells, options.task):
        cells = {heading: own for heading, own in cells.items() if heading not in export.drop}
        # A label may have the name of a column, such as "text".
        export = replace(export, labels={name + " " * (name in cells): own for name, own in export.labels.items()})
        cells |= export.labels
        table = replace(table, header=tuple(cells))
        rows = [TableRow(row.line, [own[at] for own in cells.values()]) for at, row in enumerate(rows)]
        columns = columns_of(table, rows, options)
    made = export.labels if export else ()
    text = choose_text_column(table, [column for column in columns if column.heading not in made], options)
    positions = _rows_with_texts(table, rows, text, keep_all)
    if len(positions) < len(rows):
        rows = [rows[position] for position in positions]
        columns = columns_of(table, rows, options)
        text = columns[table.header.index(text.heading)]
    return LoadedTable(table, text, columns, [row.line for row in rows], positions, export)


def _rows_with_texts(table: Table, rows: list[TableRow], text: Column, keep_all: bool) -> list[int]:
    def stubs(positions: Sequence[int]) -> list[Example]:
        return [Example("", row=position, line=rows[position].line) for position in positions]

    positions, findings = list(range(len(rows))), table.findings
    if len(rows) > 2 and is_total(rows[-1]):
        findings.append(rows_finding("total-row", "Left out {rows} of totals.", stubs([positions.pop()])))
    if keep_all:
        return positions
    if footer := _footer(rows[: len(positions)]):
        findings.append(rows_finding("footer", "Left out {rows} of notes below the table.", stubs(positions[-footer:])))
        del positions[-footer:]
    empty = [position for position in positions if has_no_text(text.cells[position])]
    if len(empty) == len(positions):
        message = "The column {column} of {name} holds no texts. Name another with {@text_column}."
        raise SaysoError("no-text-column", message, column=quoted(text.heading), name=table.name)
    if empty:
        message = "Left out {rows} with no text, or a spreadsheet's error in its place."
        findings.append(rows_finding("empty-texts", message, stubs(empty), warn=True))
    return sorted(set(positions).difference(empty))


def is_total(row: TableRow) -> bool:
    keys = [text_key(cell) for cell in row.cells if cell.strip()]
    return bool(keys) and bool(TOTAL.fullmatch(keys[0].rstrip(":"))) and all(map(as_number, keys[1:]))


def _footer(rows: Sequence[TableRow]) -> int:
    """How many rows at the end are notes: each a lone first cell, below the table's only gap."""
    gap = next((at for at in range(1, len(rows)) if rows[at].line > rows[at - 1].line + 1), len(rows))
    below = rows[gap:]
    are_notes = len(below) <= _LONGEST_FOOTER < gap and not any(cell.strip() for row in below for cell in row.cells[1:])
    return len(below) if are_notes else 0
