"""Any source as a header and a stream of rows of the same width."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from sayso.errors import Message, SaysoError
from sayso.schema import Finding, text_key
from sayso.tables import documents
from sayso.tables.cells import Grid, TableRow, check_width, take_sample, within_limits
from sayso.tables.column_roles import role_of, with_our_spelling
from sayso.tables.decoding import TextFile
from sayso.tables.delimited import delimited_grid
from sayso.tables.folders import partition_cells
from sayso.tables.header import count_subheadings, find_start, is_header, with_subheadings
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.tables.parquet import PARQUET_START, parquet_grid
from sayso.tables.records import json_grid, python_grid
from sayso.tables.workbook import workbook_grid
from sayso.text.wording import listed, name_rows, quoted

_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF whose name does not end in .pdf",
    b"<?xml": "XML",
    (b"<html", b"<!DOCTYPE", b"<!doctype"): "a web page",
}
_SHORT_ROWS_KEPT = 10_000
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass
class Table:
    name: str  # what messages call it
    format: str
    header: tuple[str, ...]  # no two alike, and none empty
    rows: Iterator[TableRow]  # every data row, as wide as the header; can be read once
    is_delimited: bool = False
    unheaded: frozenset[str] = frozenset()  # names that we made up, such as "column C"
    repeated: frozenset[str] = frozenset()  # columns whose heading the file has twice
    findings: list[Finding] = field(default_factory=list)  # complete once the rows are read
    text_columns: tuple[str, ...] = ()  # where it is settled which hold the text

    def find(self, wanted: str) -> str:
        """The column that an option names, whatever its case."""
        for name in self.header:
            if text_key(name) == text_key(wanted):
                return name
        message, columns = "{name} has no column {wanted}. Its columns are {columns}.", map(quoted, self.header)
        raise SaysoError("no-such-column", message, name=self.name, wanted=quoted(wanted), columns=listed(columns, 40))


@contextmanager
def open_table(source: Any, options: ReadOptions = NO_OPTIONS, *, name: str | None = None) -> Iterator[Table]:
    """`source` is a path, a DataFrame or an iterable of records. A file's content decides its format."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            name = name or Path(source).name
            file = stack.enter_context(open_file(Path(source), name))
            grid = _file_grid(file, Path(source).suffix.lower(), name, options, stack)
        else:
            name = name or "The data"
            grid = python_grid(source, name)
        table = _table(grid, name, next(iter(options.text_columns), None))
        yield table if Path(name).suffix.lower() in documents.SUFFIXES else _with_partitions(table)


def _with_partitions(table: Table) -> Table:
    own = set(map(text_key, table.header))
    added = {key: cell for key, cell in partition_cells(table.name).items() if text_key(key) not in own}
    if not (added and own):
        return table
    rows = (TableRow(row.line, [*row.cells, *added.values()]) for row in table.rows)
    return replace(table, header=(*table.header, *added), rows=rows)


@contextmanager
def open_file(path: Path, name: str) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise SaysoError("no-such-file", "There is no file {path}. Check its name and folder.", path=path) from None
    except OSError as error:
        message = "Cannot read {name}: {reason}. Give a file that you may read, and close it if it is open in Excel."
        raise SaysoError("cannot-read", message, name=name, reason=error.strerror) from None
    with file:
        if file.seekable():
            yield file
            return
        # A pipe can be read only once, and its start is needed more often than that.
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def _file_grid(file: BinaryIO, suffix: str, name: str, options: ReadOptions, stack: ExitStack) -> Grid:
    start = file.read(16)
    file.seek(0)
    if suffix in documents.SUFFIXES:
        document = documents.read_document(file.read(documents.MAX_BYTES + 1), name)
        return Grid(iter([TableRow(1, [document.text])]), "a document", [next(iter(options.text_columns), "text")])
    if start.startswith(PARQUET_START) or suffix == ".parquet":
        return parquet_grid(file, name)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return stack.enter_context(workbook_grid(file, name, options.sheet))
    for signature, description in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise SaysoError("other-format", "{name} is {kind}. Save it as XLSX or CSV.", name=name, kind=description)
    text = TextFile(file, name, options.encoding)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text.start()):
        return json_grid(text)
    return delimited_grid(text, suffix, next(iter(options.text_columns), None))


def _table(grid: Grid, name: str, text_column: str | None) -> Table:
    rows = within_limits(grid.rows, name)
    if grid.header is not None:
        return _named_table(grid, name, grid.header, rows)
    sample = take_sample(rows if grid.is_plain_text else (row for row in rows if not row.is_blank))
    if grid.is_plain_text or not sample:
        return _named_table(grid, name, ["text"], chain(sample, rows))
    check_width(min(sum(map(bool, row.cells)) for row in sample), name)  # before the long search for a header
    start = find_start(sample, text_column)
    skipped, first, body = sample[:start], sample[start], sample[start + 1 :]
    headings: list[str] = []
    if is_header(first, body, text_column):
        subheadings = count_subheadings(body)
        headings = with_subheadings(first.cells, body[0].cells) if subheadings else first.cells
        if subheadings:
            message = "Took {rows} for more of the header, as survey tools write it, and not for data."
            grid.note("header-rows", message, rows=name_rows(row.line for row in body[:subheadings]))
        body = body[subheadings:]
        if len(headings) == 2 and not text_column and not any(map(role_of, headings)):
            message = "Took row {line} ({headings}) for the header. If it is data, put a header above it."
            grid.note("guessed-header", message, line=first.line, headings=listed(map(quoted, headings)))
    else:
        body = sample[start:]
        message = "Found no header, so row {line} is data. If it is a header, name its {@text_column}."
        grid.note("no-header", message, line=first.line)
    if skipped:
        example = quoted(next(cell for cell in skipped[0].cells if cell.strip()))
        message = "Skipped {rows} as a title or notes, not data: {example}."
        grid.note("title-rows", message, rows=name_rows(row.line for row in skipped), example=example)
    width = len(headings) or _width_without_header(body)
    if grid.delimiter is None:
        width = max(len(row.cells) for row in [first, *body])
    headings = headings + [""] * (width - len(headings))
    # A column with no heading and nothing in it is only a spreadsheet's margin.
    filled = {place for row in body for place, cell in enumerate(row.cells) if cell.strip()}
    places = [place for place in range(width) if headings[place].strip() or place in filled]
    shaped = _shaped(chain(body, rows), grid, name, headings, places)
    if len(places) == 1:
        shaped = _with_gaps(shaped, first.line)
    return _named_table(grid, name, [headings[place] for place in places], shaped, places)


def _width_without_header(rows: list[TableRow]) -> int:
    # In `label,text` files, people leave the commas of the text unquoted. Those have a space after them.
    if all(cell.startswith(" ") for row in rows for cell in row.cells[2:3]):
        return min(2, max(len(row.cells) for row in rows))
    return len(rows[0].cells)


def _shaped(
    rows: Iterable[TableRow], grid: Grid, name: str, headings: list[str], places: list[int]
) -> Iterator[TableRow]:
    width = len(headings)
    repeats: list[int] = []
    short: list[int] = []
    total = 0
    for row in rows:
        cells = row.cells
        if len(cells) > width and grid.delimiter:
            cells = _without_overflow(row, grid.delimiter, name, headings)
        cells = cells + [""] * (width - len(cells))
        if width > 1 and cells == headings and any(headings):
            repeats.append(row.line)
        elif not (shaped := TableRow(row.line, [cells[place] for place in places])).is_blank:
            total += 1
            if grid.delimiter and len(row.cells) <= places[-1] and len(short) < _SHORT_ROWS_KEPT:
                short.append(row.line)
            yield shaped
    # Where many rows are short, the file leaves out empty cells at the end by habit.
    if short and len(short) <= total / 4 and len(short) < _SHORT_ROWS_KEPT:
        message = (
            "Found fewer cells in {rows} than in the other rows. If a text with a line break was cut "
            "in two, put it in quotes; if the file was cut off, export it again."
        )
        grid.findings.append(Finding("short-rows", "warning", Message(message, rows=name_rows(short))))
    if repeats:
        grid.note("title-rows", "Skipped {rows}: the header once more.", rows=name_rows(repeats))


def _without_overflow(row: TableRow, delimiter: str, name: str, headings: list[str]) -> list[str]:
    width = len(headings)
    if not any(headings) and width == 2 and row.cells[2].startswith(" "):
        return [row.cells[0], delimiter.join(row.cells[1:])]
    # Empty cells at the end do no harm, unless a comma in the text has pushed them there.
    is_pushed = any(cell.startswith(" ") and cell.strip() for cell in row.cells[1:])
    if is_pushed or any(map(str.strip, row.cells[width:])):
        message = (
            "{name}, row {line}: found {cells} cells, and the table has {width} columns. If a text holds the "
            "delimiter ({sign}), put that text in quotes; if a column has no heading, give it one."
        )
        cells, sign = len(row.cells), quoted(delimiter)
        raise SaysoError("too-many-cells", message, name=name, line=row.line, cells=cells, width=width, sign=sign)
    return row.cells[:width]


def _with_gaps(rows: Iterable[TableRow], previous: int) -> Iterator[TableRow]:
    """In a single column an empty row between two others is an empty text, so that results line up with the input."""
    for row in rows:
        yield from (TableRow(line, [""]) for line in range(previous + 1, row.line))
        yield row
        previous = row.line


def _named_table(
    grid: Grid, name: str, headings: list[str], rows: Iterator[TableRow], places: list[int] | None = None
) -> Table:
    check_width(len(headings), name)
    names: dict[str, str] = {}
    unheaded, repeated = set(), set()
    for place, heading in zip(places or range(len(headings)), with_our_spelling(headings), strict=True):
        column = " ".join(heading.split())
        if not column:
            column = f"column {place + 1}"
            unheaded.add(column)
        while text_key(column) in names:
            repeated.add(names[text_key(column)])
            column = f"{column} (column {place + 1})"
            repeated.add(column)
        names[text_key(column)] = column
    header = tuple(names.values())
    is_delimited = grid.delimiter is not None
    return Table(name, grid.format, header, rows, is_delimited, frozenset(unheaded), frozenset(repeated), grid.findings)
