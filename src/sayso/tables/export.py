"""Tables as CSV, XLSX or Parquet, in which text stays text and a number stays a number."""

import codecs
import csv
import hashlib
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any

from sayso.errors import Message, SaysoError
from sayso.schema import Finding
from sayso.tables.cells import TypedCell, typed_cell
from sayso.tables.parquet import Originals, write_parquet
from sayso.text.wording import name_rows

Cell = str | int | float | None

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_LENGTH = 32_767  # in UTF-16 units, so that an emoji counts twice

# Apostrophes are part of the pattern so that a reader can always take exactly one off again.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")
_FIRST_YEAR = 1900  # Excel has no earlier dates
_MOMENTS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
_USUAL_FORMATS = {"datetime": "yyyy-mm-dd hh:mm:ss", "date": "yyyy-mm-dd", "time": "hh:mm:ss"}


def write_table(
    path: str | os.PathLike[str],
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    originals: Originals | None = None,
) -> list[Finding]:
    """Stream rows to a .csv, .xlsx or .parquet file, which appears only when it is whole.

    A cell too long for Excel is cut in XLSX: the cell says so, and so does the finding that is returned.
    """
    path = Path(path)
    suffix = checked_suffix(path, TABLE_SUFFIXES)
    with whole_file(path) as draft:
        if suffix == ".xlsx":
            return _write_workbook(draft, header, rows)
        if suffix == ".parquet":
            write_parquet(draft, header, rows, originals)
            return []
        has_guards = False
        with draft.open("wb") as file:
            file.write(csv_header(header))
            for row in rows:
                file.write(csv_lines([row]))
                has_guards = has_guards or any(map(needs_a_guard, row))
    return [guard_finding()] if has_guards else []


def checked_suffix(path: Path, allowed: Sequence[str]) -> str:
    if path.suffix.lower() not in allowed:
        message = "Cannot tell the format of {path} from its name. End it with one of {endings}."
        raise SaysoError("unknown-format", message, path=path, endings=", ".join(allowed))
    return path.suffix.lower()


def check_destination(out: Path, inputs: Iterable[Path], *, force: bool) -> None:
    if not out.parent.is_dir():
        problem = "There is no folder {folder} to write {name} in. Create it first."
    elif out.is_dir():
        problem = "{out} is a folder. Give the name of a file."
    elif any(out.resolve().is_relative_to(path.resolve()) for path in inputs):
        problem = "{out} is the input, or part of it. Choose another name."
    elif out.exists() and not force:
        problem = "{out} exists already. Replace it with {@force}, or choose another name."
    else:
        return
    raise SaysoError("bad-out", problem, out=out, folder=out.parent, name=out.name)


def check_report(out: Path, inputs: Iterable[Path] = (), *, force: bool) -> None:
    """A report replaces one that is still as `write_reports` left it. Any other file takes `force`."""
    check_destination(out, inputs, force=True)
    if force or not out.exists():
        return
    try:
        content = out.read_bytes()
    except OSError as error:
        raise write_failure(out, error) from error
    if content[-_MARK_LENGTH:] != _mark(content[:-_MARK_LENGTH]):
        message = "{out} has been edited, or is not a report of sayso's. Replace it with {@force}, or use another name."
        raise SaysoError("bad-out", message, out=out)


def write_reports(reports: Mapping[Path, bytes], *, force: bool) -> None:
    """Write HTML, SVG or XLSX files, each ending in its own checksum. If one is in the way, none is written."""
    for path in reports:
        check_report(path, force=force)
    # Workbooks come last, so that one that is open in Excel holds up nothing else.
    for path, content in sorted(reports.items(), key=lambda report: report[1].startswith(b"PK")):
        if content.startswith(b"PK"):  # a ZIP archive ends with the length of its comment, and then the comment
            content = content[:-2] + _MARK_LENGTH.to_bytes(2, "little")
        with whole_file(path) as draft:
            draft.write_bytes(content + _mark(content))


def _mark(content: bytes) -> bytes:
    return f"\n<!-- sayso sha256:{hashlib.sha256(content).hexdigest()} -->\n".encode()


_MARK_LENGTH = len(_mark(b""))


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Give a draft to write, in a scratch folder, and move it to `path` if all goes well."""
    folder = path.parent / f".sayso-{secrets.token_hex(8)}"
    try:
        # On Windows, a file that is made in an owner-only folder stays owner-only wherever it is moved.
        folder.mkdir(0o777 if sys.platform == "win32" and not private else 0o700)
        draft = folder / "draft"
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        put_in_place(draft, path)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def put_in_place(draft: Path, path: Path) -> None:
    """Windows does not replace a table that is open in Excel. The new one is then kept beside it."""
    try:
        draft.replace(path)
    except PermissionError as error:
        if path.suffix.lower() not in TABLE_SUFFIXES or not path.is_file():
            raise
        kept = next(other for number in count(2) if not (other := path.with_stem(f"{path.stem} ({number})")).exists())
        draft.replace(kept)
        message = "Could not replace {path}. If it is open in Excel, close it. The new result is in {kept}."
        raise SaysoError("out-in-use", message, path=path, kept=kept) from error


def write_failure(target: Path | str, error: OSError) -> SaysoError:
    return SaysoError("cannot-write", "Could not write {target}: {reason}.", target=target, reason=error.strerror)


def csv_header(header: Sequence[str]) -> bytes:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return codecs.BOM_UTF8 + csv_lines([header])


def csv_lines(rows: Iterable[Sequence[Cell]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows([f"'{cell}" if needs_a_guard(cell) else cell for cell in row] for row in rows)
    return lines.getvalue().encode(errors="replace")


def needs_a_guard(cell: Cell) -> bool:
    is_text = isinstance(cell, str) and not isinstance(cell, TypedCell)
    return is_text and bool(_FORMULA.match(str(cell))) and not _NUMBER.fullmatch(str(cell))


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def guard_finding() -> Finding:
    message = Message(
        "Cells that start with =, +, - or @ gained an apostrophe, so that a spreadsheet does not run them as "
        "formulas. sayso takes it off again when it reads the file. A .xlsx file needs none."
    )
    return Finding("guarded-cells", "notice", message)


def cell_to_json(cell: Cell) -> Any:
    """For rows that wait on disk until their file can be written."""
    if not isinstance(cell, TypedCell):
        return cell
    return [cell, cell.json_value, _moment_kind(cell.value), cell.number_format]


def cell_from_json(stored: Any) -> Cell:
    if not isinstance(stored, list):
        return stored
    text, value, kind, number_format = stored
    return typed_cell(_MOMENTS[kind].fromisoformat(value) if kind else value, number_format, text)


def _moment_kind(value: Any) -> str:
    return next((name for name, kind in _MOMENTS.items() if isinstance(value, kind)), "")


def check_sheet_size(rows: int, columns: int) -> None:
    """Refuse more data rows or columns than a worksheet holds."""
    for what, found, limit in (("rows of data", rows, EXCEL_ROWS - 1), ("columns", columns, EXCEL_COLUMNS)):
        if found > limit:
            message = "An Excel sheet holds at most {limit:,} {what}. Write a .csv file instead."
            raise SaysoError("too-large-for-excel", message, limit=limit, what=what)


def _write_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> list[Finding]:
    import xlsxwriter

    workbook = xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent})
    sheet = workbook.add_worksheet()
    # The text format keeps a correction such as 007 or +1 as it was typed.
    text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
    styled = cache(lambda number_format: workbook.add_format({"num_format": number_format or "General"}))
    sheet.freeze_panes(1, 0)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    for column, name in enumerate(header):
        sheet.set_column(column, column, min(max(len(name) + 4, 14), 40), text)

    cut: dict[int, None] = {}
    try:
        for index, row in enumerate(chain([header], rows)):
            check_sheet_size(index, len(row))
            for column, cell in enumerate(row):
                if isinstance(cell, int | float):
                    sheet.write_number(index, column, cell, styled(""))
                elif isinstance(cell, TypedCell) and getattr(cell.value, "year", _FIRST_YEAR) >= _FIRST_YEAR:
                    number_format = cell.number_format or _USUAL_FORMATS.get(_moment_kind(cell.value), "")
                    sheet.write(index, column, cell.value, styled(number_format))
                elif cell:
                    units = cell.encode("utf-16-le", errors="replace")
                    if len(units) > 2 * EXCEL_CELL_LENGTH:
                        cut[index - 1] = None
                    sheet.write_string(index, column, _fitted(units), text if index else bold)
        sheet.autofilter(0, 0, index, len(header) - 1)
    finally:
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    return [_cut_cells(tuple(cut))] if cut else []


def _fitted(units: bytes) -> str:
    cell = units.decode("utf-16-le")
    if len(units) <= 2 * EXCEL_CELL_LENGTH:
        return cell
    mark = f" [cut to fit Excel: {len(cell):,} characters in all]"
    return units[: 2 * (EXCEL_CELL_LENGTH - len(mark))].decode("utf-16-le", errors="ignore") + mark


def _cut_cells(rows: tuple[int, ...]) -> Finding:
    message = "Cells too long for Excel were cut and marked in {rows}. Write a .csv file to keep them whole."
    return Finding("cells-cut", "warning", Message(message, rows=name_rows(row + 2 for row in rows)), rows)
