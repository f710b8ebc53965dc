"""What changed over time by more than chance."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.contrast import Contrast, compare, stands_without, without_repeats
from sayso.analysis.comparisons.mix import is_due_to_mix
from sayso.analysis.comparisons.significance import FALSE_ALARMS, log_likelihood_ratio, p_value
from sayso.analysis.comparisons.tallies import Tally, count_tallies, period_numbers
from sayso.analysis.shares.estimator import Estimator

_LONGEST_SPIKE = 3  # in periods
# Most of the allowance for false alarms goes to changes that still hold, since those can be acted on.
_LASTING_PART = 0.75
_TALLIES_AT_ONCE = 2_000
# The latest stretch is the last quarter of the time, at most a year, unless it would have fewer texts than this.
_FEWEST_LATEST = 100
_A_YEAR = timedelta(days=366)

# The first period of a stretch, and the one after its last. It is set against all periods before it.
Stretch = tuple[int, int]


class Changes:
    """Every topic and segment is tested over every stretch, and Bonferroni's rule allows for all of those tests."""

    def __init__(self, estimator: Estimator, scope: Selection, periods: Sequence[Period], *, last_only: bool) -> None:
        self._estimator, self._corpus = estimator, estimator.corpus
        self._periods, self._last_only = periods, last_only
        self._found: dict[Selection, Contrast] = {}
        self.latest_words = ""
        if len(periods) > 1:
            self._latest = self._first_of_latest(scope), len(periods)
            self.latest_words = self._when(self._latest)
            self._search(scope)

    def of(self, subject: Selection) -> Contrast | None:
        """For a chart of the share of texts: a recent change in it or, if none was found, now against before."""
        if len(self._periods) < 2:
            return None
        found, now = self._found.get(subject), self._periods[self._latest[0]].start
        if found and not found.of_mentions and (found.share.selection.end or now) >= now:
            return found
        latest = self._contrast(subject, self._latest)
        return latest if latest.share.total and latest.other.total else None

    def latest_and_earlier(self, subject: Selection) -> tuple[Selection, Selection]:
        return self._sides(subject, self._latest)

    def call_outs(self) -> list[Contrast]:
        """The changes found, less those of the whole that only reflect a change in one of its segments."""
        parts = defaultdict(list)
        for subject, change in self._found.items():
            if subject.segment:
                parts[subject.anywhere, change.is_higher].append(subject.segment)
        changes = self._found.values()
        return without_repeats(one for one in changes if self._is_broad(one, parts[one.subject, one.is_higher]))

    def _is_broad(self, change: Contrast, changed_segments: Sequence[str]) -> bool:
        if not changed_segments or len(changed_segments) > len(self._corpus.segments) / 2:
            return True
        return stands_without(change, self._corpus, changed_segments)

    def _first_of_latest(self, scope: Selection) -> int:
        periods, last = self._periods, len(self._periods) - 1
        if self._last_only:
            return last
        dated = self._corpus.text_mask(scope.base.between(periods[0].start, None))
        sizes = np.bincount(period_numbers(self._corpus, periods)[dated], minlength=len(periods))
        first = len(periods) - max(len(periods) // 4, 1)
        while first < last and periods[last].start - periods[first].start >= _A_YEAR - timedelta(days=2):
            first += 1
        while first > 1 and sizes[first:].sum() < min(_FEWEST_LATEST, sizes.sum() / 3):
            first -= 1
        return first

    def _search(self, scope: Selection) -> None:
        dated = scope.between(self._periods[0].start, self._periods[-1].end)
        tallies = list(count_tallies(self._corpus, dated, self._periods))
        stretches, parts = self._stretches()
        for first in range(0, len(tallies), _TALLIES_AT_ONCE):
            batch = tallies[first : first + _TALLIES_AT_ONCE]
            hits, earlier_hits = _sums([tally.hits for tally in batch], stretches)
            total, earlier_total = _sums([tally.totals for tally in batch], stretches)
            best = (log_likelihood_ratio(hits, total, earlier_hits, earlier_total) + np.log(parts)).argmax(axis=1)
            counts = np.stack([hits, total, earlier_hits, earlier_total])[:, np.arange(len(best)), best]
            adjusted = p_value(*counts) * len(tallies) / parts[best]
            for row in np.flatnonzero(adjusted < FALSE_ALARMS):
                tally = batch[row]
                subject = replace(tally.subject, start=scope.start, end=scope.end)
                if subject in self._found:
                    continue
                change = self._contrast(subject, _while_it_lasted(tally, stretches[best[row]]), tally.of_mentions)
                if (change := replace(change, adjusted_p=float(adjusted[row]))).beyond_chance:
                    self._found[subject] = change

    def _stretches(self) -> tuple[list[Stretch], np.ndarray]:
        """The stretches to test, and the part of the allowance that each one gets."""
        count = len(self._periods)
        lasting = [(start, count) for start in range(count - 1 if self._last_only else 1, count)]
        passing = [
            (start, end) for start, _ in lasting for end in range(start + 1, min(start + _LONGEST_SPIKE + 1, count))
        ]
        lasting_part = _LASTING_PART if passing else 1
        parts = [lasting_part / len(lasting) for _ in lasting] + [(1 - lasting_part) / len(passing) for _ in passing]
        return lasting + passing, np.array(parts)

    def _contrast(self, subject: Selection, stretch: Stretch, of_mentions: bool = False) -> Contrast:
        corpus, sides = self._corpus, self._sides(subject, stretch)
        contrast = compare(self._estimator, subject, *sides, of_mentions=of_mentions)
        wholes = (corpus.text_mask(replace(one, tone=None) if of_mentions else one.base) for one in sides)
        is_mix = is_due_to_mix(corpus.text_mask(subject.whatever_place).astype(float), corpus.text_segment, *wholes)
        is_over = stretch[1] < len(self._periods)
        return replace(contrast, when=self._when(stretch), is_over=is_over, is_due_to_mix=is_mix)

    def _sides(self, subject: Selection, stretch: Stretch) -> tuple[Selection, Selection]:
        start, end = self._periods[stretch[0]].start, self._periods[stretch[1] - 1].end
        return subject.between(start, end), subject.between(None, start - timedelta(days=1))

    def _when(self, stretch: Stretch) -> str:
        first, last = self._periods[stretch[0]], self._periods[stretch[1] - 1]
        the = "the " if first.unit == "week" else ""
        if first == last:
            return f"{'on' if first.unit == 'day' else 'in'} {the}{first.name}"
        if last == self._periods[-1]:
            return f"since {the}{first.name}"
        return f"from {the}{first.name} to {the}{last.name}"


def _while_it_lasted(tally: Tally, stretch: Stretch) -> Stretch:
    """A long spike is found only as its first periods, or as a lasting change. This finds where it ended."""
    start, end = stretch[0], len(tally.hits)
    if end - start < 2:
        return stretch
    hits, totals = (np.cumsum(counts[start:end]) for counts in (tally.hits, tally.totals))
    counts = np.stack([hits[:-1], totals[:-1], hits[-1] - hits[:-1], totals[-1] - totals[:-1]])
    before = tally.hits[:start].sum() / max(tally.totals[:start].sum(), 1)
    during, after = counts[0] / np.maximum(counts[1], 1), counts[2] / np.maximum(counts[3], 1)
    way = np.sign(hits[stretch[1] - start - 1] / max(totals[stretch[1] - start - 1], 1) - before)
    went_back = (way * (during - before) > 0) & (way * (after - before) < way * (during - after))
    cut = int(np.argmax(log_likelihood_ratio(*counts) * went_back))
    return (start, start + cut + 1) if went_back[cut] and p_value(*counts[:, cut]) < FALSE_ALARMS / 5 else stretch


def _sums(rows: Sequence[np.ndarray], stretches: Sequence[Stretch]) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the sum over each stretch and the sum over the periods before it."""
    starts, ends = np.array(stretches).T
    running = np.cumsum(rows, axis=1)
    return running[:, ends - 1] - running[:, starts - 1], running[:, starts - 1]
