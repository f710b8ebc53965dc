"""Which texts a check takes for new, and which it sets them against. Arrival decides, so that none is passed over."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from sayso.analysis.collection.corpus import UNDATED
from sayso.analysis.collection.periods import day_name
from sayso.server.weekly.arrivals import FEWEST_TEXTS, WEEK

FEWEST_EARLIER = 30
_FEWEST_IN_A_WEEK = 5  # a date with fewer texts around it is a stray, such as a mistyped year
_MEMORY_DAYS = 366


@dataclass(frozen=True)
class Window:
    """`recent` and `earlier` are positions among the texts."""

    recent: list[int]
    earlier: list[int]
    first_day: date | None = None
    last_day: date | None = None

    @classmethod
    def of(cls, recent: np.ndarray, earlier: np.ndarray, days: np.ndarray) -> Self:
        dated = days[recent][days[recent] != UNDATED]
        if 2 * len(dated) <= len(recent):
            return cls(sorted(recent.tolist()), sorted(earlier.tolist()))
        remembered = earlier[(days[earlier] == UNDATED) | (days[earlier] >= dated.min() - _MEMORY_DAYS)]
        earlier = remembered if len(remembered) >= FEWEST_EARLIER else earlier
        first, last = date.fromordinal(int(dated.min())), date.fromordinal(int(dated.max()))
        return cls(sorted(recent.tolist()), sorted(earlier.tolist()), first, last)

    @property
    def name(self) -> str:
        """It follows "the" or a number."""
        if not (self.first_day and self.last_day):
            return "new texts"
        return f"new texts dated {days_name(self.first_day, self.last_day)}"

    def without(self, positions: set[int]) -> Self:
        recent = [position for position in self.recent if position not in positions]
        return type(self)(recent, self.earlier, self.first_day, self.last_day)


def days_name(first: date, last: date) -> str:
    return day_name(last) if first == last else f"{day_name(first)} to {day_name(last)}"


def choose_windows(ids: np.ndarray, days: np.ndarray, is_new: np.ndarray, first_latest: int) -> list[Window]:
    """Newest first. `days` are ordinals, and the latest upload begins at the id `first_latest`.

    Each new text is in one window, unless fewer than FEWEST_EARLIER texts come before it.
    """
    is_new, in_last_week = is_new.copy(), _last_week(days)
    if 2 * (is_new & in_last_week).sum() > is_new.sum():
        is_new |= in_last_week  # an issue with a few texts a day shows only in the whole week
    if is_new.sum() < FEWEST_TEXTS:
        is_new[np.argsort(ids)[-FEWEST_TEXTS:]] = True
    is_latest = ids >= first_latest
    order = np.lexsort((ids, days, is_new & (is_latest | in_last_week), is_new))
    seen, end, windows = int((~is_new).sum()), len(ids), []
    # Little stands out against fewer texts than its own. A long export is cut up, from its last week backwards.
    size = end - seen if end <= 2 * seen else int((is_new & in_last_week).sum() or (is_new & is_latest).sum() // 2)
    oldest = max(seen, FEWEST_EARLIER)
    while end - oldest >= FEWEST_TEXTS:
        start = end - max(min(size, end // 2), FEWEST_TEXTS)
        start = oldest if start - oldest < FEWEST_TEXTS else start
        windows.append(Window.of(order[start:end], order[:start], days))
        size, end = 2 * (end - start), start
    return windows


def _last_week(days: np.ndarray) -> np.ndarray:
    dated = np.sort(days[days != UNDATED])
    in_week = np.searchsorted(dated, dated, "right") - np.searchsorted(dated, dated - WEEK.days, "right")
    ends = dated[in_week >= _FEWEST_IN_A_WEEK]
    return (days > ends[-1] - WEEK.days) & (days <= ends[-1]) if len(ends) else np.zeros(len(days), bool)
