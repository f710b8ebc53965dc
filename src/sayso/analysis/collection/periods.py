"""The days, weeks, months, quarters or years that a trend is drawn over."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from statistics import median
from typing import Literal

from sayso.errors import SaysoError
from sayso.text.wording import counted

Unit = Literal["day", "week", "month", "quarter", "year"]

_DAY = timedelta(days=1)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
# The longest stretch, in days, that each unit is used for.
_LONGEST: dict[Unit, int] = {"day": 21, "week": 110, "month": 3 * 366, "quarter": 9 * 366, "year": 40 * 366}
_WHOLE_ENOUGH, _ENOUGH_TEXTS = 0.75, 100


@dataclass(frozen=True)
class Period:
    start: date
    end: date  # the last day, included
    unit: Unit
    name: str


def period_of(day: date, unit: Unit) -> Period:
    if unit == "day":
        return Period(day, day, unit, day_name(day))
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + 6 * _DAY, unit, f"week of {day_name(monday)}")
    length = _MONTHS_IN[unit]
    first = (day.month - 1) // length * length
    start = date(day.year, first + 1, 1)
    following = date(day.year + (first + length) // 12, (first + length) % 12 + 1, 1)
    names = {"month": f"{start:%b %Y}", "quarter": f"Q{first // 3 + 1} {day.year}", "year": str(day.year)}
    return Period(start, following - _DAY, unit, names[unit])


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def read_period(written: str) -> Period:
    match = re.fullmatch(r"((?:19|20)[0-9]{2})(?:[-/.](0?[1-9]|1[0-2])|-?[Qq]([1-4]))?", written.strip())
    if not match:
        problem = "{@period} is '{written}'. Give a month, a quarter or a year, such as 2026-11, 2026-Q4 or 2026."
        raise SaysoError("bad-period", problem, written=written)
    year, month, quarter = match.groups()
    if quarter:
        return period_of(date(int(year), int(quarter) * 3, 1), "quarter")
    return period_of(date(int(year), int(month or 1), 1), "month" if month else "year")


def periods_over(days: Sequence[date], last: Period | None = None) -> list[Period]:
    """Consecutive periods that cover the days, which are sorted. `last` sets the unit and the final period."""
    first_usual, last_usual = _usual_range(days)
    unit = last.unit if last else _unit_for(days, last_usual - first_usual)
    final = last or period_of(last_usual, unit)
    # At least one period before the final one, where there are texts to put in it.
    earliest = min(first_usual, max(days[0], final.start - _DAY))
    periods = [period_of(max(earliest, final.start - timedelta(days=_LONGEST[unit])), unit)]
    while periods[-1].end < final.end:
        periods.append(period_of(periods[-1].end + _DAY, unit))
    if days[0] < periods[0].start:
        periods[0] = replace(periods[0], start=days[0], name=f"{periods[0].name} and earlier")
    if days[-1] > periods[-1].end:
        periods[-1] = replace(periods[-1], end=days[-1], name=f"{periods[-1].name} and later")
    return periods


def latest_month(days: Sequence[date]) -> Period:
    """A month that is too slight to go by is taken together with the one before."""
    last = period_of(_usual_range(days)[1], "month")
    before = period_of(last.start - _DAY, "month")
    if days[0] >= before.start or not shortfall(days, last):
        return last
    name = f"{before.name.removesuffix(f' {last.start.year}')} and {last.name}"
    return Period(before.start, last.end, "month", name)


def shortfall(days: Sequence[date], last: Period) -> str:
    """Why a period is too slight to go by, as in "is incomplete". Empty if it is not. The days are sorted."""
    earlier = bisect_left(days, last.start)
    count, length = bisect_right(days, last.end) - earlier, (last.end - last.start).days + 1
    covered = (days[-1] - last.start).days + 1
    # Dates that give only the month all fall on one day of it.
    if covered < _WHOLE_ENOUGH * length and len({day.day for day in days}) > 1:
        return "is incomplete"
    sizes = Counter(period_of(day, last.unit).start for day in days[:earlier])
    if sizes and count < min(_ENOUGH_TEXTS, median(sizes.values()) / 3):
        return f"has only {counted(count, 'text')}"
    return ""


def _usual_range(days: Sequence[date]) -> tuple[date, date]:
    """The first and last day but for strays, so that one mistyped year does not flatten a trend."""
    trimmed = len(days) // 50
    low, high = days[trimmed], days[-1 - trimmed]
    margin = (high - low) / 2 + 7 * _DAY
    return next(day for day in days if day >= low - margin), next(day for day in reversed(days) if day <= high + margin)


def _unit_for(days: Sequence[date], stretch: timedelta) -> Unit:
    months_only = all(day.day == 1 for day in days)
    for unit, longest in _LONGEST.items():
        if stretch.days <= longest and (unit in _MONTHS_IN or not months_only):
            return unit
    return "year"
