"""A workbook's sheet to rows."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, BinaryIO

from sayso.errors import Message, SaysoError
from sayso.schema import Finding, text_key
from sayso.tables.cells import Grid, TableRow, cell_text
from sayso.tables.column_roles import ColumnRole, role_of
from sayso.tables.header import HEADER_WITHIN
from sayso.text.wording import choices, listed, quoted

MAX_UNPACKED_BYTES = 500_000_000

_ROWS_IN_A_SHEET = 1_048_576
# How a workbook stores control characters, such as a carriage return, and the underscore that would look like one.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


@contextmanager
def workbook_grid(file: BinaryIO, name: str, sheet_name: str | None) -> Iterator[Grid]:
    import openpyxl

    with _reading(name):
        _check_archive(file, name)
        # It warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        findings: list[Finding] = []
        sheet = _named_sheet(book, sheet_name, name) if sheet_name else _likely_sheet(book, name, findings)
        yield Grid(_rows(sheet, name), f"workbook, sheet {quoted(sheet.title)}", findings=findings)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except SaysoError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, zlib and the XML parser raise
        message = "{name} is a damaged workbook ({reason}). Open it in a spreadsheet and save it again."
        raise SaysoError("damaged-workbook", message, name=name, reason=type(error).__name__) from error


def _check_archive(file: BinaryIO, name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    # zipfile unpacks no more than a member's stated size, so the sum can be trusted.
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED_BYTES:
        message = "{name} unpacks to {size:,} MB, and the limit for a workbook is {limit:,} MB. Save the sheet as CSV."
        raise SaysoError("too-large", message, name=name, size=size // 10**6, limit=MAX_UNPACKED_BYTES // 10**6)
    if not any(member.filename.startswith("xl/") and member.filename.endswith(".xml") for member in members):
        message = "{name} is a ZIP archive, an ODS or a Numbers file, not a workbook. Save it as XLSX or CSV."
        raise SaysoError("other-format", message, name=name)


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
    start = islice((row for row in islice(_rows(sheet, name), 1_000) if row.cells), HEADER_WITHIN)
    rows = [[cell for cell in row.cells if cell.strip()] for row in start]
    width = max(map(len, rows), default=0)
    headings = [row for row in rows[:-1] if len(row) > 1] if width > 1 else rows[:-1]
    if headings and any(role_of(cell) is ColumnRole.TEXT for cell in headings[0]):
        return 3 if width > 1 else 2
    return 2 if width > 1 and len(rows) > 1 else min(width, 1)


def _rows(sheet: Any, name: str) -> Iterator[TableRow]:
    # Programs misstate a sheet's size, and one far-off cell would make every row that wide.
    sheet.reset_dimensions()
    with _reading(name):
        for number, cells in enumerate(islice(sheet.iter_rows(), _ROWS_IN_A_SHEET), 1):
            texts = [_text_of(cell) for cell in cells]
            while texts and not texts[-1]:
                texts.pop()
            yield TableRow(number, texts)


def _text_of(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and set(cell.number_format or "") == {"0"}:
        return str(value).zfill(len(cell.number_format))  # 7, shown as 007
    return cell_text(value)
