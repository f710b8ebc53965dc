"""Shares, period by period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from sayso.analysis.collection.corpus import UNDATED, Corpus
from sayso.analysis.collection.periods import Period, day_name, periods_over, shortfall
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.changes import Changes
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.mix import levelled, mix_shifts
from sayso.analysis.comparisons.tallies import period_numbers
from sayso.analysis.shares.estimator import Estimator
from sayso.errors import SaysoError


@dataclass(frozen=True)
class Trend:
    subject: Selection
    points: list[tuple[Period, Share]]
    change: Contrast | None


class Timeline:
    """The time that trends cover: all of the scope's or, with a chosen period, up to the end of that."""

    def __init__(self, estimator: Estimator, scope: Selection, chosen: Period | None) -> None:
        self.estimator, self.chosen = estimator, chosen
        self.corpus = corpus = estimator.corpus
        self.scope = scope.between(None, chosen.end) if chosen else scope
        # Trends reach back, and counts are of the chosen period alone.
        self.counted = self.scope.between(chosen.start, chosen.end) if chosen else scope
        if chosen:
            check_period(corpus, scope, chosen)
        days = days_of(corpus, self.scope)
        self.periods: Sequence[Period] = periods_over(days, chosen) if days else []
        # A slight last period is drawn, and is in no change unless it was chosen.
        self.shortfall = shortfall(days_of(corpus, scope), self.periods[-1]) if self.periods[1:] else ""
        self.compared = self.periods[:-1] if self.shortfall and not chosen else self.periods
        self.changes = Changes(estimator, self.scope, self.compared, last_only=chosen is not None)
        self._numbers = period_numbers(corpus, self.periods)
        self._numbers[corpus.text_day == UNDATED] = -1
        self._dated = corpus.text_mask(self.scope.base) & (self._numbers >= 0)
        self.mix_shifts = mix_shifts(corpus.text_segment[self._dated], self._numbers[self._dated])

    def outline(self, trend: Trend) -> list[float | None]:
        """A trend's shares, as they would be if the mix of segments stayed the same."""
        if not self.mix_shifts or trend.subject.segment:
            return [share.estimate.value if share.total else None for _, share in trend.points]
        values, segments = self.estimator.probabilities(trend.subject), self.corpus.text_segment
        return levelled(values[self._dated], segments[self._dated], self._numbers[self._dated], len(self.periods))

    def trend(self, subject: Selection) -> Trend | None:
        if len(self.periods) < 2:
            return None
        subject = replace(subject, start=self.scope.start, end=self.scope.end)
        groups = np.where(self.corpus.text_mask(subject.base), self._numbers, -1)
        shares = self.estimator.shares(subject, groups, [subject.between(one.start, one.end) for one in self.periods])
        return Trend(subject, list(zip(self.periods, shares, strict=True)), self.changes.of(subject))


def days_of(corpus: Corpus, scope: Selection) -> list[date]:
    days = np.sort(corpus.text_day[corpus.text_mask(scope.base)])
    return [date.fromordinal(day) for day in days[days != UNDATED].tolist()]


def check_period(corpus: Corpus, scope: Selection, chosen: Period) -> None:
    if not corpus.date_column:
        raise SaysoError("no-dates", "{@period} needs dates, and none were found. Name them with {@date_column}.")
    if not corpus.text_mask(scope.base.between(chosen.start, chosen.end)).any():
        days = days_of(corpus, scope)
        held = f"The dates run from {day_name(days[0])} to {day_name(days[-1])}. " if days else ""
        raise SaysoError("no-texts", "No text is from {name}. {held}Change {@period}.", name=chosen.name, held=held)
