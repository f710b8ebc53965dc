"""Which texts a check takes for the latest, and which it sets them against."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from sayso.analysis.collection.corpus import UNDATED
from sayso.analysis.collection.periods import day_name
from sayso.server.weekly.arrivals import FEWEST_TEXTS, WEEK
from sayso.server.weekly.models import Check

_FEWEST_IN_A_WEEK = 5  # a date with fewer texts around it is a stray, such as a mistyped year
_WIDEST_DAYS = 31
_MEMORY_DAYS = 366


@dataclass(frozen=True)
class Window:
    """`recent` and `earlier` are positions among the texts."""

    recent: list[int]
    earlier: list[int]
    first_day: date | None = None
    last_day: date | None = None

    @property
    def name(self) -> str:
        """It follows "the" or a number."""
        if not (self.first_day and self.last_day):
            return "latest texts"
        return f"texts dated {days_name(self.first_day, self.last_day)}"

    def without(self, positions: set[int]) -> Self:
        recent = [position for position in self.recent if position not in positions]
        return type(self)(recent, self.earlier, self.first_day, self.last_day)


def days_name(first: date, last: date) -> str:
    return day_name(last) if first == last else f"{day_name(first)} to {day_name(last)}"


def choose_window(ids: np.ndarray, days: np.ndarray, first_new: int, previous: Check | None) -> Window:
    """By the texts' dates if the new rows have them, and otherwise by their arrival. `days` are ordinals."""
    is_new, is_dated = ids >= first_new, days != UNDATED
    dated = np.sort(days[is_dated])
    in_week = np.searchsorted(dated, dated, "right") - np.searchsorted(dated, dated - WEEK.days, "right")
    ends = dated[in_week >= _FEWEST_IN_A_WEEK]
    if not len(ends) or 2 * (is_new & is_dated).sum() <= is_new.sum():
        return Window(np.flatnonzero(is_new).tolist(), np.flatnonzero(~is_new).tolist())

    last = int(ends[-1])
    first = last - WEEK.days + 1
    if previous and previous.first_day and previous.last_day:
        # A month's export at once has three more weeks that no check has seen.
        seen = previous.last_day.toordinal()
        first = min(first, previous.first_day.toordinal() if seen == last else seen + 1)
    first = min(first, max(int(dated[dated <= last][-FEWEST_TEXTS:][0]), last - _WIDEST_DAYS + 1))
    is_recent = (days >= first) & (days <= last)
    is_earlier = np.where(is_dated, (days < first) & (days >= first - _MEMORY_DAYS), ~is_new)
    recent, earlier = np.flatnonzero(is_recent).tolist(), np.flatnonzero(is_earlier).tolist()
    return Window(recent, earlier, date.fromordinal(int(days[is_recent].min())), date.fromordinal(last))
