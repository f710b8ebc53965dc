"""Dates as people write them. The order of day and month is settled once for a whole column."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from enum import StrEnum

from sayso.errors import SaysoError


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


# What a cell means under each order that it can be read in.
Readings = dict[DateOrder, date]

# Years outside these are placeholders, such as 1900-01-00, 1970-01-01 and 9999-12-31.
_YEARS = range(1971, 2100)
_EXCEL_EPOCH = date(1899, 12, 30)
_UNIX_EPOCH = date(1970, 1, 1)

# English, German, French, Spanish, Italian, Portuguese and Dutch. Any start of three letters or more counts.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}
_CLOCK = re.compile(
    r"(?<![0-9])[0-9]{1,2}"
    r"(:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)?(\s*[ap]\.?m\.?)?(\s*(gmt|utc)?[+-][0-9]{1,2}(:?[0-9]{2})?(?![0-9]))?"
    r"|\s*[ap]m\b|\s*[시时時点].*|h[0-9]{2})"
)
_BARE_NUMBER = re.compile(r"([0-9]{1,14})([.,][0-9]+)?")
_LONGEST_CELL = 100


def read_dates(cells: Mapping[str, int], column: str, order: DateOrder | None = None) -> dict[str, date]:
    """The date of each cell that holds one. `cells` maps each distinct cell to a row that a message can name."""
    readable = {cell: found for cell in cells if (found := readings(cell))}
    if order is None:
        order = _only_order(readable, cells, column)
    for cell, found in readable.items():
        if order not in found:
            raise SaysoError(
                f"Row {cells[cell]} of the column '{column}' holds {cell!r}, which is no date in the order {order}. "
                f"Correct the cell, or give --date-order {next(iter(found))}."
            )
    return {cell: found[order] for cell, found in readable.items()}


def is_written_date(cell: str) -> bool:
    """Whether a cell shows itself to be a date. A bare number may as well be an order number."""
    return not _BARE_NUMBER.fullmatch(cell.strip()) and bool(readings(cell))


def readings(cell: str) -> Readings:
    if len(cell) > _LONGEST_CELL:
        return {}
    # The day is the one that is written: a time and its zone are dropped, not converted.
    written = _CLOCK.sub(" ", unicodedata.normalize("NFKC", cell).casefold()).strip()
    if bare := _BARE_NUMBER.fullmatch(written):
        return _whatever_the_order(_from_number(written, bare[1]))
    numbers = re.findall(r"[0-9]+", written)
    months = [_MONTHS[word] for word in re.findall(r"[^\W\d_]+", written) if word in _MONTHS]
    if months:
        # The last, because "mar." is also a Tuesday.
        return _whatever_the_order(_from_named_month(months[-1], numbers))
    year_first = bool(numbers) and (len(numbers[0]) == 4 or bool(re.search("[年년]", written)))
    if len(numbers) == 2:
        year, month = numbers if year_first else reversed(numbers)
        return _whatever_the_order(_date(year, month, 1) if year_first or len(year) == 4 else None)
    if len(numbers) != 3:
        return {}
    first, second, third = numbers
    if year_first:
        return _whatever_the_order(_date(first, second, third))
    possible = {
        DateOrder.DMY: _date(third, second, first),
        DateOrder.MDY: _date(third, first, second),
        DateOrder.YMD: _date(first, second, third),
    }
    return {order: day for order, day in possible.items() if day}


def _whatever_the_order(day: date | None) -> Readings:
    return dict.fromkeys(DateOrder, day) if day else {}


def _date(year: str, month: str | int, day: str | int) -> date | None:
    if len(year) not in (2, 4):
        return None
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _from_number(written: str, digits: str) -> date | None:
    if len(digits) == 5:
        day = _EXCEL_EPOCH + timedelta(days=int(digits))
    elif len(digits) in (10, 13):
        day = _UNIX_EPOCH + timedelta(seconds=int(digits[:10]))
    elif len(digits) in (6, 8, 14):
        return _date(digits[:4], digits[4:6], digits[6:8] or 1)
    elif year_month := re.fullmatch(r"([0-9]{4})\.([0-9]{2})|([0-9]{1,2})\.([0-9]{4})", written):
        return _date(year_month[1] or year_month[4], year_month[2] or year_month[3], 1)
    else:
        return None
    return day if day.year in _YEARS else None


def _from_named_month(month: int, numbers: list[str]) -> date | None:
    if len(numbers) == 1:
        # "Nov 26" may be a day with no year, so a month alone needs all four digits.
        return _date(numbers[0], month, 1) if len(numbers[0]) == 4 else None
    if len(numbers) != 2:
        return None
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return _date(year, month, day)


def _only_order(readable: Mapping[str, Readings], rows: Mapping[str, int], column: str) -> DateOrder:
    orders = [order for order in DateOrder if all(order in found for found in readable.values())]
    if not orders:
        raise SaysoError(_mixed_orders(readable, rows, column))
    # With two-digit years, taking days for years scatters a column over three decades.
    orders = [order for order in orders if _years(found[order] for found in readable.values()) <= 15] or orders
    for cell, found in readable.items():
        meanings = {found[order]: order for order in reversed(orders)}
        if len(meanings) > 1:
            days = " or ".join(f"{day.day} {day:%B %Y}" for day in reversed(meanings))
            flags = " or ".join(f"--date-order {order}" for order in orders)
            raise SaysoError(
                f"The dates in the column '{column}' are ambiguous: {cell!r} in row {rows[cell]} may be {days}. "
                f"Say whether day, month or year comes first with {flags}."
            )
    return orders[0]


def _years(days: Iterable[date]) -> int:
    years = [day.year for day in days]
    return max(years, default=0) - min(years, default=0)


def _mixed_orders(readable: Mapping[str, Readings], rows: Mapping[str, int], column: str) -> str:
    misfits = (next(cell for cell in readable if order not in readable[cell]) for order in list(DateOrder)[:2])
    shown = " and ".join(f"{cell!r} in row {rows[cell]}" for cell in dict.fromkeys(misfits))
    return (
        f"The dates in the column '{column}' do not all put day and month in one order: see {shown}. "
        "No --date-order fits them all. Write them in one way, such as 2026-11-30."
    )
