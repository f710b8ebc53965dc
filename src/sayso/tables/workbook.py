"""A workbook's sheet to rows."""

import re
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from typing import Any, BinaryIO

from sayso.errors import Message, SaysoError
from sayso.schema import Finding, text_key
from sayso.tables.cells import Grid, TableRow, UnsavedFormula, typed_cell
from sayso.tables.column_roles import ColumnRole, role_of
from sayso.tables.header import HEADER_WITHIN
from sayso.tables.values import as_number
from sayso.tables.workbook_xml import UNDERSCORE, UNSAVED_FORMULA, prepare
from sayso.text.sentiment_words import is_sentiment
from sayso.text.wording import choices, listed, name_rows, quoted

_ROWS_IN_A_SHEET = 1_048_576
# How a workbook stores control characters, and how some programs store emoji: as UTF-16 units.
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
# "=B2&C2" and "=TRIM(notes)" calculate something. "=) love it" is a text that a program saved as a formula.
_CALCULATES = re.compile(r"^$|\b[A-Z]{1,3}\$?[0-9]+\b|^[\w.]+\(|\w\[")


@contextmanager
def workbook_grid(file: BinaryIO, name: str, sheet_name: str | None) -> Iterator[Grid]:
    import openpyxl

    with ExitStack() as stack:
        copy = stack.enter_context(tempfile.TemporaryFile())
        with _reading(name):
            merged = prepare(file, copy, name)
            # It warns of styles and extensions that it would lose on saving.
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(copy, read_only=True, data_only=True, keep_links=False)
        stack.enter_context(closing(book))
        findings: list[Finding] = []
        sheet = _named_sheet(book, sheet_name, name) if sheet_name else _likely_sheet(book, name, findings)
        # openpyxl has no public way to ask which part of the archive a sheet is.
        rows = _with_merged_cells(_rows(sheet, name, findings), merged.get(sheet._worksheet_path, ()), findings)
        yield Grid(rows, f"workbook, sheet {quoted(sheet.title)}", findings=findings)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except SaysoError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, zlib and the XML parser raise
        message = "{name} is a damaged workbook ({reason}). Open it in a spreadsheet and save it again."
        raise SaysoError("damaged-workbook", message, name=name, reason=type(error).__name__) from error


def _named_sheet(book: Any, wanted: str, name: str) -> Any:
    for sheet in book.worksheets:
        if text_key(sheet.title) == text_key(wanted):
            return sheet
    message, sheets = "{name} has no sheet {wanted}. It has {sheets}.", listed(map(quoted, book.sheetnames), 30)
    raise SaysoError("no-such-sheet", message, name=name, wanted=quoted(wanted), sheets=sheets)


def _likely_sheet(book: Any, name: str, findings: list[Finding]) -> Any:
    """The one visible sheet that looks most like a table of texts."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    ranks = [_rank(sheet, name) for sheet in visible]
    if not any(ranks):
        raise SaysoError("no-rows", "{name} is empty: none of its visible sheets has anything in it.", name=name)
    best = [sheet for sheet, rank in zip(visible, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1:
        message = "{name} has several sheets that could be the data. Choose one:{sheets}"
        sheets = choices("sheet", (sheet.title for sheet in best[:30]))
        raise SaysoError("several-sheets", message, name=name, sheets=sheets)
    if others := [sheet.title for sheet, rank in zip(visible, ranks, strict=True) if 0 < rank < max(ranks)]:
        read, rest = quoted(best[0].title), listed(map(quoted, others))
        message = Message("Read the sheet {read}, not {rest}. {@sheet} picks another.", read=read, rest=rest)
        findings.append(Finding("other-sheets", "notice", message))
    return best[0]


def _rank(sheet: Any, name: str) -> int:
    """0 for an empty sheet, 1 for notes, 2 for a table, 3 for a table with a heading such as "text"."""
    start = islice((row for row in islice(_rows(sheet, name, []), 1_000) if row.cells), HEADER_WITHIN)
    rows = [[cell for cell in row.cells if cell.strip()] for row in start]
    width = max(map(len, rows), default=0)
    headings = [row for row in rows[:-1] if len(row) > 1] if width > 1 else rows[:-1]
    if headings and any(role_of(cell) is ColumnRole.TEXT for cell in headings[0]):
        return 3 if width > 1 else 2
    return 2 if width > 1 and len(rows) > 1 else min(width, 1)


def _rows(sheet: Any, name: str, findings: list[Finding]) -> Iterator[TableRow]:
    # Programs misstate a sheet's size, and one far-off cell would make every row that wide.
    sheet.reset_dimensions()
    unsaved = []
    with _reading(name):
        for number, cells in enumerate(islice(sheet.iter_rows(), _ROWS_IN_A_SHEET), 1):
            texts = [_text_of(cell) for cell in cells]
            while texts and not texts[-1]:
                texts.pop()
            if any(isinstance(text, UnsavedFormula) for text in texts):
                unsaved.append(number)
            yield TableRow(number, texts)
    if unsaved:
        template = (
            "In {rows}, a formula has no saved value, so it is neither a text nor a label. "
            "Open the workbook in a spreadsheet and save it again."
        )
        findings.append(Finding("unsaved-formulas", "warning", Message(template, rows=name_rows(unsaved))))


def _text_of(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if value.startswith(UNSAVED_FORMULA):
            return (UnsavedFormula if _CALCULATES.search(value[1:]) else str)(f"={value[1:]}")
        return _ESCAPES.sub(_unescaped, value).replace(UNDERSCORE, "_")
    if type(value) is int and set(cell.number_format or "") == {"0"}:
        return typed_cell(value, cell.number_format, str(value).zfill(len(cell.number_format)))  # 7, shown as 007
    return typed_cell(value, cell.number_format)


def _unescaped(found: re.Match[str]) -> str:
    return bytes.fromhex(found[0].replace("_x", "").replace("_", "")).decode("utf-16-be", errors="replace")


def _with_merged_cells(rows: Iterator[TableRow], ranges: Sequence[str], findings: list[Finding]) -> Iterator[TableRow]:
    """A merged cell's value belongs to each of its rows. Only a sentiment or a number also goes to each column."""
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for left, top, right, bottom in map(range_boundaries, ranges):
        starting[top].append((left - 1, right, bottom))
    reaching: dict[int, tuple[str, int]] = {}  # for a column: a value, and the last row that it covers
    filled = []
    for row in rows:
        cells = row.cells
        reaching = {place: cover for place, cover in reaching.items() if cover[1] >= row.line}
        for left, right, bottom in starting.get(row.line, ()):
            if left < len(cells) and (value := cells[left]):
                is_an_answer = left > 0 and (is_sentiment(value) or as_number(value))
                reaching.update(dict.fromkeys(range(left, right if is_an_answer else left + 1), (value, bottom)))
        if reaching and cells:  # an empty row is only the lower half of a tall one
            cells = cells + [""] * (max(reaching) + 1 - len(cells))
            if gaps := [place for place in reaching if not cells[place]]:
                filled.append(row.line)
            for place in gaps:
                cells[place] = reaching[place][0]
        yield TableRow(row.line, cells)
    if filled:
        message = Message("Gave {rows} the value of a merged cell that reaches there.", rows=name_rows(filled))
        findings.append(Finding("merged-cells", "notice", message))
