"""Shares, period by period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from sayso.analysis.collection.corpus import UNDATED, Corpus
from sayso.analysis.collection.periods import Period, day_name, periods_over
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.changes import Changes
from sayso.analysis.comparisons.contrast import Contrast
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
        self.estimator, corpus = estimator, estimator.corpus
        self.scope = scope.between(None, chosen.end) if chosen else scope
        if chosen:
            check_period(corpus, scope, chosen)
        days = days_of(corpus, self.scope)
        self.periods: Sequence[Period] = periods_over(days, chosen) if days else []
        self.changes = Changes(estimator, self.scope, self.periods, last_only=chosen is not None)
        self._numbers = period_numbers(corpus, self.periods)
        self._numbers[corpus.text_day == UNDATED] = -1

    def whole(self, subject: Selection) -> Selection:
        return replace(subject, start=self.scope.start, end=self.scope.end)

    def latest(self, subject: Selection) -> Selection:
        """The part of the subject that shows how things stand now."""
        return self.changes.latest_and_earlier(subject)[0] if len(self.periods) > 1 else subject

    def trend(self, subject: Selection) -> Trend | None:
        if len(self.periods) < 2:
            return None
        subject = self.whole(subject)
        groups = np.where(self.estimator.corpus.text_mask(subject.base), self._numbers, -1)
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
