"""CSV, TSV and plain text to rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from sayso.errors import Message, SaysoError
from sayso.schema import MAX_TEXT_LENGTH, Finding, text_key
from sayso.tables.cells import Grid, TableRow, too_long
from sayso.tables.column_roles import ColumnRole, exact_role
from sayso.tables.decoding import TextFile
from sayso.tables.header import HEADER_WITHIN
from sayso.text.wording import name_rows

_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "pipes"}
_ROWS_TO_LEARN_FROM = 1_000
_CellForm = tuple[int, int, bool, int]
_ONE_COLUMN = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool = False  # a space follows every delimiter


def delimited_grid(file: TextFile, suffix: str, text_column: str | None) -> Grid:
    sample = _first_lines(file)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    dialect = Dialect(hint[1]) if hint else _find_dialect(sample, suffix == ".txt", text_column)
    if dialect is None:
        texts = (TableRow(number, [line.rstrip("\r\n")]) for number, line in enumerate(file.lines(), 1))
        return Grid(texts, f"one text a line, {file.encoding}", is_plain_text=True)
    # Excel hides its hint, so that line has no row number.
    lines = islice(file.lines(), 1 if hint else 0, None)
    findings: list[Finding] = []
    separated = _DELIMITERS.get(dialect.delimiter, "one column" if dialect.delimiter == _ONE_COLUMN else "delimited")
    rows = parse_rows(lines, dialect, file.name, findings)
    return Grid(rows, f"{separated}, {file.encoding}", delimiter=dialect.delimiter, findings=findings)


def parse_rows(lines: Iterable[str], dialect: Dialect, name: str, findings: list[Finding]) -> Iterator[TableRow]:
    """Quotes are strict, but for tab-separated text, in which a quote that makes no sense is part of the text."""
    feed = _Feed(lines)
    reader = _reader(feed, dialect, strict=True)
    suspects: list[tuple[int, set[_CellForm]]] = []
    forms: set[_CellForm] = set()
    number = 0
    while True:
        feed.taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if dialect.delimiter != "\t":
                raise _unreadable(error, feed.taken, name, number + 1) from None
            rows = feed.as_they_stand()
        else:
            if cells is None:
                break
            rows = [cells]
            if len(feed.taken) > 1:
                are_rows = _look_like_rows(feed.taken, dialect.delimiter, len(cells))
                if are_rows and dialect.delimiter == "\t":
                    rows = feed.as_they_stand()
                elif dialect.delimiter == "\t" and any("\t" in cell for cell in cells):
                    suspects.append((number + 1, set()))
                elif are_rows:
                    suspects.append((number + 1, _swallowed_forms(feed.taken, dialect.delimiter, cells)))
            elif 0 < number < _ROWS_TO_LEARN_FROM:
                forms.update(map(_form, range(len(cells)), cells))
        for cells in rows:
            number += 1
            yield TableRow(number, cells)
    # A text may hold delimiters anywhere, but a row that a quote swallowed has cells like those of the other rows.
    if likely := [line for line, swallowed in suspects if swallowed <= forms]:
        message = (
            "In {rows}, a quoted text runs over lines that look like rows of their own. "
            'If they are, a quote (") is out of place: remove it, or double it.'
        )
        findings.append(Finding("stray-quote", "warning", Message(message, rows=name_rows(likely))))


class _Feed:
    """Lines for the CSV parser, of which the last can be taken back."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned = ""
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line, self._returned = self._returned or next(self._lines), ""
        self.taken.append(line)
        return line

    def as_they_stand(self) -> list[list[str]]:
        """The lines that a stray quote ran over, split at tabs. The line that it ended in is parsed again."""
        if len(self.taken) > 1:
            self._returned = self.taken.pop()
        return [line.rstrip("\r\n").split("\t") for line in self.taken]


def _reader(lines: Iterable[str], dialect: Dialect, *, strict: bool) -> Iterator[list[str]]:
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_LENGTH + 1))
    return csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=dialect.padded, strict=strict)


def _unreadable(error: csv.Error, lines: list[str], name: str, number: int) -> SaysoError:
    if "limit" in str(error) and len(lines) == 1:
        return too_long(name, number)
    message = (
        '{name}, row {line}: a quote (") opens a cell and is not closed at the end of it{or_else}. '
        'Put the whole cell in quotes, and write each quote inside it twice: "She said ""no""".'
    )
    or_else = f", or the text is over the limit of {MAX_TEXT_LENGTH:,} characters" if "limit" in str(error) else ""
    return SaysoError("unclosed-quote", message, name=name, line=number, or_else=or_else)


def _look_like_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether two stray quotes have made one cell of several rows."""
    lines = [line for line in lines if line.strip()]
    if delimiter == "\t":
        return all("\t" in line for line in lines) and sum(line.count("\t") for line in lines) >= width
    # In prose, a space or the end of the line follows a comma.
    between_cells = re.compile(re.escape(delimiter) + (r"(?=\S)" if width == 2 else r"(?! )"))
    return width > 1 and all(len(between_cells.findall(line)) == width - 1 for line in lines)


def _form(place: int, cell: str) -> _CellForm:
    """A cell's column, and roughly how many digits and words it has."""
    cell = cell.strip()[:100]
    return place, min(sum(map(str.isdigit, cell)), 3), any(map(str.isalpha, cell)), min(len(cell.split()) // 3, 1)


def _swallowed_forms(lines: list[str], delimiter: str, cells: list[str]) -> set[_CellForm]:
    """The cells beside the text, if each of these lines were a row."""
    text = next((place for place, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
    pieces = [list(enumerate(line.split(delimiter))) for line in lines]
    swallowed = [*pieces[0][text + 1 :], *(piece for line in pieces[1:-1] for piece in line), *pieces[-1][:text]]
    return {_form(place, piece) for place, piece in swallowed if place != text and piece.strip()}


def _first_lines(file: TextFile) -> list[str]:
    lines, size = [], 0
    for line in islice(file.lines(), 500):
        lines.append(line)
        size += len(line)
        if size > MAX_TEXT_LENGTH:
            break
    return lines


def _find_dialect(sample: list[str], may_be_plain: bool, text_column: str | None) -> Dialect | None:
    """The delimiter that reveals a header or, failing that, gives rows of one width. None for one text a line."""

    def is_heading(cell: str) -> bool:
        return exact_role(cell) is ColumnRole.TEXT or text_key(cell) == (text_column and text_key(text_column))

    starts_with_heading = bool(sample) and is_heading(sample[0].strip().strip('"'))
    best, best_fit = None, (False, 0.0)
    for delimiter in _DELIMITERS:
        if delimiter == "|" and (starts_with_heading or (best and _pipes_join_labels(sample, best))):
            continue
        dialect = Dialect(delimiter, _is_padded(sample, delimiter))
        rows = _sample_rows(sample, dialect)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        regular = max(widths.values()) / len(rows)
        divided = widths.total() / len(rows)
        start = rows[: 1 if may_be_plain and dialect.padded else HEADER_WITHIN]
        has_header = any(len(row) >= min(widths) and len(row) > 1 and any(map(is_heading, row)) for row in start)
        if dialect.padded:
            fits = regular == 1 and not may_be_plain
        elif delimiter == "|":
            fits = regular >= 0.9
        else:
            fits = divided >= (0.9 if may_be_plain and delimiter != "\t" else 0.5)
        fit = (has_header and (divided >= 0.25 or len(rows[0]) > 1), regular + divided)
        if (fit[0] or fits) and fit > best_fit:
            best, best_fit = dialect, fit
    if best and not (best.padded and starts_with_heading and not best_fit[0]):
        return best
    return None if may_be_plain and not starts_with_heading else Dialect(_ONE_COLUMN)


def _pipes_join_labels(sample: list[str], dialect: Dialect) -> bool:
    """Whether this dialect divides every row, and leaves all the pipes in one of its columns."""
    rows = _sample_rows(sample, dialect)
    places = {place for row in rows for place, cell in enumerate(row) if "|" in cell}
    return len(places) <= 1 and all(len(row) > 1 for row in rows)


def _sample_rows(sample: list[str], dialect: Dialect) -> list[list[str]]:
    if dialect.delimiter == "\t":
        return [row.cells for row in parse_rows(sample, dialect, "", []) if not row.is_blank]
    rows: list[list[str]] = []
    with suppress(csv.Error):  # a text over the limit, which reading the file will report with its row
        rows.extend(row for row in _reader(sample, dialect, strict=False) if any(map(str.strip, row)))
    return rows


def _is_padded(sample: list[str], delimiter: str) -> bool:
    """Whether a space follows the first delimiter of nearly every line, as in prose and in `text, label`."""
    after = [line.partition(delimiter)[2] for line in sample if delimiter in line]
    unpadded = [rest for rest in after if rest.strip() and not rest.startswith(" ")]
    header_is_tight = bool(after) and len(sample[0].split(delimiter)) > 1 and not after[0].startswith(" ")
    return delimiter != "\t" and not header_is_tight and len(unpadded) < 0.1 * len(after)
