"""Rows of cells. Every cell is text, whatever it came from, so that `None`, `NA` and `007` survive.

A cell that was a number or a date remembers it, so that it can be written as one again.
"""

import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from sayso.errors import Message, SaysoError
from sayso.schema import MAX_TEXT_LENGTH, Finding

MAX_COLUMNS = 10_000
MAX_DEPTH = 32

_EXACT_DIGITS = 15  # as many as a spreadsheet keeps
_MOST_BYTES_SHOWN = 16_000  # at two digits each, they fill a spreadsheet's cell
_SAMPLE_ROWS = 1_000
_SAMPLE_CHARACTERS = 2_000_000
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class TypedCell(str):
    __slots__ = ("number_format", "value")
    value: bool | int | float | date | time
    number_format: str  # a workbook's, such as "0.0%"; empty from other sources

    @property
    def json_value(self) -> bool | int | float | str:
        return self.value.isoformat() if isinstance(self.value, date | time) else self.value


class UnsavedFormula(str):
    """A workbook's formula whose result was never calculated."""


class TableRow(NamedTuple):
    line: int  # the row number that the user's spreadsheet shows
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


@dataclass
class Grid:
    """A source's rows as they stand, titles and empty rows included."""

    rows: Iterator[TableRow]
    format: str  # for people: "CSV, semicolons, cp1252"
    header: list[str] | None = None  # where the source itself names its columns
    delimiter: str | None = None
    is_plain_text: bool = False
    findings: list[Finding] = field(default_factory=list)  # complete once the rows are read

    def note(self, code: str, template: str, /, **parameters: Any) -> None:
        self.findings.append(Finding(code, "notice", Message(template, **parameters)))


def take_sample(rows: Iterator[TableRow]) -> list[TableRow]:
    """The first rows: enough to understand a table by, and never much memory."""
    sample, size = [], 0
    for row in rows:
        sample.append(row)
        size += sum(map(len, row.cells)) + len(row.cells)
        if len(sample) >= _SAMPLE_ROWS or (size > _SAMPLE_CHARACTERS and len(sample) > 2):
            break
    return sample


def cell_text(value: Any) -> str:
    """A Python, JSON or workbook value as a spreadsheet would show it."""
    if isinstance(value, str):
        return value if value.isascii() else _LONE_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, datetime):
        return value.date().isoformat() if value.timetz() == time() else value.isoformat(sep=" ")
    if isinstance(value, bytes):
        return _bytes_text(value)
    if hasattr(value, "tolist"):
        return cell_text(value.tolist())
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        return cell_text(json.dumps(_plain(value, 1), ensure_ascii=False))
    return str(value)


def _bytes_text(value: bytes) -> str:
    """Some tools store text as bytes. Others store ids, or whole pictures."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in value:
            return value.decode()
    return f"0x{value.hex()}" if len(value) <= _MOST_BYTES_SHOWN else f"[{len(value):,} bytes of binary data]"


def typed_cell(value: Any, number_format: str | None = None, text: str | None = None) -> str:
    """A value's text, which keeps the value if a spreadsheet can hold it exactly."""
    text = cell_text(value) if text is None else text
    if isinstance(value, Decimal):
        value = float(value) if len(value.as_tuple().digits) <= _EXACT_DIGITS else None
    elif isinstance(value, timedelta) and number_format:
        value = value / timedelta(days=1)
    if isinstance(value, int | float):
        is_exact = abs(value) < 10**_EXACT_DIGITS if isinstance(value, int) else math.isfinite(value)
    else:
        is_exact = isinstance(value, date | time) and getattr(value, "tzinfo", None) is None
    if not (text and is_exact):
        return text
    cell = TypedCell(text)
    cell.value, cell.number_format = value, sys.intern(number_format or "")
    return cell


def typed_row(line: int, values: Iterable[Any], name: str) -> TableRow:
    try:
        return TableRow(line, [cell_text(value) if isinstance(value, str) else typed_cell(value) for value in values])
    except RecursionError:
        raise too_deep(name) from None


def too_deep(name: str) -> SaysoError:
    message = "{name} is nested too deep: the limit is {limit} levels. Give a flat list of records."
    return SaysoError("too-deep", message, name=name, limit=MAX_DEPTH)


def _plain(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, Mapping):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(cell_text, value))
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    return value if value is None or isinstance(value, int | float) else cell_text(value)


def too_long(name: str, line: int) -> SaysoError:
    message = "{name}, row {line}: a text is longer than the limit of {limit:,} characters. Shorten it, or split it."
    return SaysoError("text-too-long", message, name=name, line=str(line), limit=MAX_TEXT_LENGTH)


def within_limits(rows: Iterable[TableRow], name: str) -> Iterator[TableRow]:
    for row in rows:
        if max(map(len, row.cells), default=0) > MAX_TEXT_LENGTH:
            raise too_long(name, row.line)
        yield row


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        message = "{name} has more than the limit of {limit:,} columns. Remove those that are not needed."
        raise SaysoError("too-many-columns", message, name=name, limit=MAX_COLUMNS)
