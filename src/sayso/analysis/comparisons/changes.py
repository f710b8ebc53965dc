"""What changed over time by more than chance."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.contrast import Contrast, stands_without, without_repeats
from sayso.analysis.comparisons.significance import FALSE_ALARMS, log_likelihood_ratio, p_value
from sayso.analysis.comparisons.tallies import Tally, count_tallies

_LONGEST_SPIKE = 3  # in periods
# Most of the allowance for false alarms goes to changes that still hold, since those can be acted on.
_LASTING_PART = 0.75
_TALLIES_AT_ONCE = 2_000

# The first period of a stretch, and the one after its last. It is set against all periods before it.
Stretch = tuple[int, int]


class Changes:
    """Every topic and segment is tested over every stretch, and Bonferroni's rule allows for all of those tests."""

    def __init__(self, corpus: Corpus, scope: Selection, periods: Sequence[Period], *, last_only: bool) -> None:
        self._corpus, self._periods, self._last_only = corpus, periods, last_only
        self._found: dict[Selection, Contrast] = {}
        self.tested = 0
        if len(periods) > 1:
            self._search(scope)

    def of(self, subject: Selection) -> Contrast | None:
        """The change that was found or, if none was, the latest periods against the earlier ones."""
        if len(self._periods) < 2:
            return None
        if subject in self._found:
            return self._found[subject]
        count = len(self._periods)
        stretch = (count - (1 if self._last_only else max(count // 4, 1)), count)
        later, earlier = map(self._corpus.share, self._sides(subject, stretch))
        if not later.total or not earlier.total:
            return None
        return Contrast(subject, later, earlier, when=self._when(stretch), side=self._corpus.side_of(subject))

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

    def _search(self, scope: Selection) -> None:
        dated = scope.between(self._periods[0].start, self._periods[-1].end)
        tallies = list(count_tallies(self._corpus, dated, self._periods))
        stretches, parts = self._stretches()
        self.tested = len(tallies) * len(stretches)
        for first in range(0, len(tallies), _TALLIES_AT_ONCE):
            batch = tallies[first : first + _TALLIES_AT_ONCE]
            hits, earlier_hits = _sums([tally.hits for tally in batch], stretches)
            total, earlier_total = _sums([tally.totals for tally in batch], stretches)
            best = (log_likelihood_ratio(hits, total, earlier_hits, earlier_total) + np.log(parts)).argmax(axis=1)
            counts = np.stack([hits, total, earlier_hits, earlier_total])[:, np.arange(len(best)), best]
            adjusted = p_value(*counts) * len(tallies) / parts[best]
            for row in np.flatnonzero(adjusted < FALSE_ALARMS):
                tally = replace(batch[row], subject=replace(batch[row].subject, start=scope.start, end=scope.end))
                change = self._change(tally, stretches[best[row]], counts[:, row].tolist(), float(adjusted[row]))
                self._found.setdefault(tally.subject, change)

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

    def _change(self, tally: Tally, stretch: Stretch, counts: list[int], adjusted_p: float) -> Contrast:
        hits, total, earlier_hits, earlier_total = counts
        later, earlier = self._sides(tally.subject, stretch)
        shares = Share(hits, total, later), Share(earlier_hits, earlier_total, earlier)
        side = self._corpus.side_of(tally.subject)
        return Contrast(tally.subject, *shares, adjusted_p, self._when(stretch), side, tally.of_mentions)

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


def _sums(rows: Sequence[np.ndarray], stretches: Sequence[Stretch]) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the sum over each stretch and the sum over the periods before it."""
    starts, ends = np.array(stretches).T
    running = np.cumsum(rows, axis=1)
    return running[:, ends - 1] - running[:, starts - 1], running[:, starts - 1]
