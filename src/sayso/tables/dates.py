"""Dates as people write them. The order of day and month is settled once for a whole column."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from sayso.errors import Message, Option, SaysoError


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


# What a cell means under each order that it can be read in.
ByOrder = dict[DateOrder, date]

# Years outside these are placeholders, such as 1900-01-00, 1970-01-01 and 9999-12-31.
_YEARS = range(1971, 2100)
_EXCEL_EPOCH = date(1899, 12, 30)
_UNIX_EPOCH = date(1970, 1, 1)

# Trying every language that the parser knows takes two seconds on the first cell that is no date.
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr"]
_CLOCK = re.compile(
    r"(?<![0-9])[0-9]{1,2}"
    r"(:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)?(\s*[ap]\.?m\.?)?(\s*(gmt|utc)?[+-][0-9]{1,2}(:?[0-9]{2})?(?![0-9]))?"
    r"|\s*[ap]m\b|\s*[시时時点].*|h[0-9]{2})"
)
# Times that only the whole date before them marks as such: 20261130T100000Z, 30.11.2026 10.15, 30-NOV-26 10.15.30 AM.
_DATE_BEFORE_CLOCK = re.compile(
    r"([0-9]{8})(?:t[0-9]{4}\S*|[ _][0-2][0-9][0-5][0-9][0-5][0-9])"
    r"|((?:[0-9]{1,4}[-/. ]+\w+|[^\W\d]+\W+[0-9]{1,2})[-/., ]+[0-9]{2,4})[t ,-]+(?:kl[o.]? )?"
    r"[0-2]?[0-9][.:][0-5][0-9]\S*(?: \S+){0,2}"
)
# Excel shows a month so.
_SHORT_MONTH = re.compile(r"([^\W\d_]{3,9})\.?-([0-9]{2})")
_BARE_NUMBER = re.compile(r"([0-9]{1,19})([.,][0-9]+)?")
_DAY_MONTH_YEAR = re.compile(r"([0-9]+) ?[-/.年년 ] ?([0-9]+) ?[-/.月월 ] ?([0-9]+)")
_MONTH_YEAR = re.compile(r"([0-9]+) ?[-/.年년 ] ?([0-9]+) ?[月월.]?")
# The words before a date are dropped: "Reviewed in the United States on November 30, 2026".
_MONTH_IN_WORDS = re.compile(r"([^\W\d]+\W+(?:de )?)?([0-9]{1,2}\D+[0-9]{2,4}|[0-9]{4})\b")
_LONGEST_CELL = 100


def read_dates(cells: Mapping[str, int], column: str, order: DateOrder | None = None) -> dict[str, date]:
    """The date of each cell that holds one. `cells` maps each distinct cell to a row that a message can name."""
    readable = {cell: found for cell in cells if (found := readings(cell))}
    months = {cell: found[DateOrder.DMY] for cell, found in readable.items() if _SHORT_MONTH.fullmatch(cell.strip())}
    # Nov-24, Nov-25 and Nov-26 are more likely three days than three Novembers.
    if len({day.year for day in months.values()}) > len({day.month for day in months.values()}):
        message = "The column '{column}' holds dates such as '{cell}' in row {row}. Write them with four-digit years."
        cell = next(iter(months))
        raise SaysoError("ambiguous-dates", message, column=column, cell=cell, row=cells[cell])
    if order is None:
        order = _only_order(readable, cells, column)
    for cell, found in readable.items():
        if order not in found:
            message = "Row {row} of '{column}' holds '{cell}', no date in that order. Correct it, or give {fix}."
            fix = Option("date_order", next(iter(found)).value)
            raise SaysoError("wrong-date-order", message, row=cells[cell], column=column, cell=cell, fix=fix)
    return {cell: found[order] for cell, found in readable.items()}


def is_written_date(cell: str) -> bool:
    """Whether a cell shows itself to be a date or a time. A bare number may as well be an order number."""
    return bool(_CLOCK.fullmatch(cell) or (not _BARE_NUMBER.fullmatch(cell.strip()) and readings(cell)))


def readings(cell: str) -> ByOrder:
    if len(cell) > _LONGEST_CELL:
        return {}
    # The day is the one that is written: a time and its zone are dropped, not converted.
    written = unicodedata.normalize("NFKC", cell).casefold().strip()
    timed = _DATE_BEFORE_CLOCK.fullmatch(written)
    written = timed[1] or timed[2] if timed else _CLOCK.sub(" ", written).strip()
    if month := _SHORT_MONTH.fullmatch(written):
        written = f"{month[1]} {_full_year(month[2])}"
    if bare := _BARE_NUMBER.fullmatch(written):
        return _whatever_the_order(_from_number(written, bare[1]))
    numbers = re.findall(r"[0-9]+", written)
    year_first = bool(numbers) and (len(numbers[0]) == 4 or bool(re.search("[年년]", written)))
    if _MONTH_YEAR.fullmatch(written):
        year, month = numbers if year_first else reversed(numbers)
        return _whatever_the_order(_date(year, month, 1) if year_first or len(year) == 4 else None)
    if 1 <= len(numbers) <= 2:
        return _whatever_the_order(_from_words(written))
    if len(numbers) != 3 or not _DAY_MONTH_YEAR.search(written):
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


def _whatever_the_order(day: date | None) -> ByOrder:
    return dict.fromkeys(DateOrder, day) if day else {}


def _date(year: str, month: str | int, day: str | int) -> date | None:
    if len(year) not in (2, 4):
        return None
    number = _full_year(year)
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _full_year(year: str) -> int:
    return int(year) + (0 if len(year) > 2 else 2000 if int(year) < 69 else 1900)


def _from_number(written: str, digits: str) -> date | None:
    if len(digits) == 5:
        day = _EXCEL_EPOCH + timedelta(days=int(digits))
    elif len(digits) in (10, 13, 16, 19):  # from seconds to nanoseconds
        day = _UNIX_EPOCH + timedelta(seconds=int(digits[:10]))
    elif len(digits) in (6, 8, 14):
        return _date(digits[:4], digits[4:6], digits[6:8] or 1)
    elif year_month := re.fullmatch(r"([0-9]{4})\.([0-9]{2})|([0-9]{1,2})\.([0-9]{4})", written):
        return _date(year_month[1] or year_month[4], year_month[2] or year_month[3], 1)
    else:
        return None
    return day if day.year in _YEARS else None


@lru_cache(maxsize=4096)
def _from_words(written: str) -> date | None:
    """A date whose month has a name. Dates in digits never go to the parser, which would guess their order."""
    found = _MONTH_IN_WORDS.search(written)
    for part in dict.fromkeys([written, found[0], found[2]] if found else []):
        if re.search(r"[^\W\d_]{3}", part) and (moment := _parser().get_date_data(part).date_obj):
            return moment.date() if moment.year in _YEARS else None
    return None


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
    return DateDataParser(_LANGUAGES, settings=settings, try_previous_locales=False)


def _only_order(readable: Mapping[str, ByOrder], rows: Mapping[str, int], column: str) -> DateOrder:
    orders = [order for order in DateOrder if all(order in found for found in readable.values())]
    if not orders:
        raise _mixed_orders(readable, rows, column)
    # With two-digit years, taking days for years scatters a column over three decades.
    orders = [order for order in orders if _years(found[order] for found in readable.values()) <= 15] or orders
    for cell, found in readable.items():
        meanings = {found[order]: order for order in reversed(orders)}
        if len(meanings) > 1:
            days = " or ".join(f"{day.day} {day:%B %Y}" for day in reversed(meanings))
            options = Message.joining(" or ", (Option("date_order", order.value) for order in orders))
            message = (
                "The dates in the column '{column}' are ambiguous: {where} may be {days}. "
                "Say whether day, month or year comes first with {options}."
            )
            where = f"{cell!r} in row {rows[cell]}"
            raise SaysoError("ambiguous-dates", message, column=column, where=where, days=days, options=options)
    return orders[0]


def _years(days: Iterable[date]) -> int:
    years = [day.year for day in days]
    return max(years, default=0) - min(years, default=0)


def _mixed_orders(readable: Mapping[str, ByOrder], rows: Mapping[str, int], column: str) -> SaysoError:
    misfits = (next(cell for cell in readable if order not in readable[cell]) for order in list(DateOrder)[:2])
    shown = " and ".join(f"{cell!r} in row {rows[cell]}" for cell in dict.fromkeys(misfits))
    message = (
        "The dates in the column '{column}' do not all put day and month in one order: see {shown}. "
        "No {@date_order} fits them all. Write them in one way, such as 2026-11-30."
    )
    return SaysoError("mixed-date-orders", message, column=column, shown=shown)
