"""Any source as a stream of texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sayso.datasets.layout.text_column import choose_text_column, columns_of
from sayso.datasets.sources import FileLine, open_source
from sayso.schema import Example, Finding, Schema
from sayso.tables.cells import TableRow, take_sample
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.tables.values import has_no_text


@dataclass(frozen=True)
class TextRows:
    """Iterating gives an Example for every data row, once, with the other cells in its `columns`.

    A spreadsheet's error is no text: the example's is empty, and the cell stays among its columns.
    """

    header: tuple[str, ...]
    text_column: str
    rows: Iterator[TableRow]
    joined_from: tuple[str, ...] = ()  # the columns that the text is made of, if there are several
    findings: Sequence[Finding] = ()  # complete once the rows are read

    def __iter__(self) -> Iterator[Example]:
        for position, row in enumerate(self.rows):
            columns = dict(zip(self.header, row.cells, strict=True))
            if isinstance(row.line, FileLine):
                for absent in row.line.absent - {self.text_column, *self.joined_from}:
                    del columns[absent]
            cell = columns[self.text_column]
            text = "" if cell.strip() and has_no_text(cell) else str(columns.pop(self.text_column))
            yield Example(text, row=position, line=row.line, columns=columns)


@contextmanager
def open_texts(
    source: Any, options: ReadOptions = NO_OPTIONS, *, like: Schema | None = None, name: str | None = None
) -> Iterator[TextRows]:
    """`like` is the schema of the model that will read the texts, which may have learnt from several columns."""
    with open_source(source, options, like=like, name=name) as table:
        sample = take_sample(table.rows)
        if not table.header:
            yield TextRows(("text",), "text", iter(()))
        else:
            text = choose_text_column(table, columns_of(table, sample, options), options)
            parts = table.text_columns if len(table.text_columns) > 1 else ()
            yield TextRows(table.header, text.heading, chain(sample, table.rows), parts, table.findings)
