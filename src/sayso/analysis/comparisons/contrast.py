"""A share set against another: a later time against an earlier one, or one segment against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.comparisons.significance import FALSE_ALARMS, Outcome, p_value
from sayso.analysis.shares.estimator import Estimator
from sayso.text.sentiment_words import Tone

_UNEVEN = 0.15
# "No change" takes a range for the difference that stays within this part of the share, or else within these points.
_STEADY_PART, _STEADY_POINTS = 1 / 3, 0.02


@dataclass(frozen=True)
class Contrast:
    subject: Selection  # for a change, over the whole time
    share: Share
    other: Share
    difference: Estimate  # `share` less `other`
    side: Tone  # that the subject is on. It is the label's own for a classifier
    of_mentions: bool
    # People labelled far more of one side than of the other, so the counts would differ even if the texts did not.
    is_unevenly_labelled: bool
    # The p-value multiplied by the number of comparisons that it was picked from.
    adjusted_p: float = 1.0
    when: str | None = None  # of a change: "since Sep 2026", "in Mar 2026"
    is_over: bool = False  # a change that has since ended
    is_due_to_mix: bool = False

    @property
    def whole(self) -> str:
        """What the two shares are of."""
        return "mentions" if self.of_mentions else "texts"

    @property
    def p_value(self) -> float:
        return float(p_value(*np.array([self.share.count, self.share.total, self.other.count, self.other.total])))

    @property
    def beyond_chance(self) -> bool:
        """The counts differ by more than chance, and by more than the model's mistakes could explain."""
        counted_higher, difference = self.share.value > self.other.value, self.difference
        if self.is_due_to_mix:
            return False
        if not difference.is_corrected:
            return self.adjusted_p < FALSE_ALARMS and not self.is_unevenly_labelled
        least = difference.low if counted_higher else -difference.high
        # Where the counts prove nothing, the margin is doubled to allow for the many comparisons.
        is_real = least > (difference.high - difference.low) / 2 * self.is_unevenly_labelled
        return self.adjusted_p < FALSE_ALARMS and is_real

    @property
    def outcome(self) -> Outcome:
        if self.beyond_chance:
            return Outcome.CHANGED
        if self.is_due_to_mix:
            return Outcome.MIX
        if self.is_unevenly_labelled and not self.difference.is_corrected:
            return Outcome.NOT_COMPARABLE
        margin = max(_STEADY_PART * self.other.estimate.value, _STEADY_POINTS)
        return Outcome.STEADY if max(-self.difference.low, self.difference.high) <= margin else Outcome.TOO_FEW

    @property
    def is_higher(self) -> bool:
        return self.difference.value > 0

    @property
    def verdict(self) -> Tone:
        """Whether it is bad news or good."""
        if self.side is Tone.NEUTRAL or not self.beyond_chance:
            return Tone.NEUTRAL
        return Tone.BAD if self.is_higher == (self.side is Tone.BAD) else Tone.GOOD


def compare(
    estimator: Estimator, subject: Selection, here: Selection, there: Selection, *, of_mentions: bool = False
) -> Contrast:
    """The subject's share in two separate sets of texts. Whoever tests it fills in `adjusted_p`."""
    share, other = (estimator.share(one, of_mentions=of_mentions) for one in (here, there))
    difference = estimator.difference(share, other, of_mentions=of_mentions)
    corpus = estimator.corpus
    is_uneven = abs(corpus.confirmed_part(here) - corpus.confirmed_part(there)) > _UNEVEN
    return Contrast(subject, share, other, difference, corpus.side_of(subject), of_mentions, is_uneven)


def stands_without(contrast: Contrast, corpus: Corpus, segments: Iterable[str | None]) -> bool:
    """Whether a contrast still shows once those segments are left out of both sides."""
    left_out = set(segments)
    kept = ~np.isin(corpus.text_segment, [index for index, name in enumerate(corpus.segments) if name in left_out])
    selections = (contrast.share.selection, contrast.other.selection)
    hits, other_hits = ((corpus.text_mask(selection) & kept).sum() for selection in selections)
    wholes = (replace(one, tone=None) if contrast.of_mentions else one.base for one in selections)
    total, other_total = ((corpus.text_mask(whole) & kept).sum() for whole in wholes)
    same_way = (hits * other_total > other_hits * total) == contrast.is_higher
    return bool(same_way and p_value(hits, total, other_hits, other_total) < FALSE_ALARMS / 5)


def without_repeats(contrasts: Iterable[Contrast]) -> list[Contrast]:
    """One for each subject, complaints before praise, and none about "anything" where a topic shows it more clearly."""
    told: dict[Selection, Contrast] = {}
    for contrast in sorted(contrasts, key=lambda contrast: contrast.side is not Tone.BAD):
        told.setdefault(replace(contrast.subject, tone=None), contrast)
    clearest: dict[tuple[Selection, Tone], Contrast] = {}
    for contrast in sorted(told.values(), key=lambda contrast: (contrast.adjusted_p, not contrast.subject.topic)):
        clearest.setdefault((contrast.subject.base, contrast.verdict), contrast)
    kept = [one for one in told.values() if one.subject.topic or clearest[one.subject.base, one.verdict] is one]
    return sorted(kept, key=lambda contrast: (contrast.is_over, contrast.verdict is not Tone.BAD, contrast.adjusted_p))
