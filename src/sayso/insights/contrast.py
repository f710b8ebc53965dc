"""A share set against another: a later time against an earlier one, or one segment against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sayso.insights.chance import FALSE_ALARMS, p_value
from sayso.insights.corpus import Corpus
from sayso.insights.selection import Polarity, Selection, Share


@dataclass(frozen=True)
class Contrast:
    subject: Selection  # for a change, over the whole time
    share: Share
    other: Share
    # The p-value multiplied by the number of comparisons that it was picked from.
    adjusted_p: float = 1.0
    # A change only: "since Sep 2026", "in Mar 2026".
    when: str | None = None
    # The side that the subject is on. It is the label's own for a classifier.
    side: Polarity = Polarity.NEUTRAL

    @property
    def beyond_chance(self) -> bool:
        return self.adjusted_p < FALSE_ALARMS

    @property
    def is_higher(self) -> bool:
        return self.share.value > self.other.value

    @property
    def verdict(self) -> Polarity:
        """Whether it is bad news or good."""
        if self.side is Polarity.NEUTRAL or not self.beyond_chance:
            return Polarity.NEUTRAL
        return Polarity.BAD if self.is_higher == (self.side is Polarity.BAD) else Polarity.GOOD


def side_of(corpus: Corpus, subject: Selection) -> Polarity:
    return subject.polarity or (corpus.polarity(subject.label) if subject.label else Polarity.NEUTRAL)


def stands_without(contrast: Contrast, corpus: Corpus, segments: Iterable[str | None]) -> bool:
    """Whether a contrast still shows once those segments are left out of both sides."""
    left_out = set(segments)
    kept = ~np.isin(corpus.text_segment, [index for index, name in enumerate(corpus.segments) if name in left_out])
    selections = (contrast.share.selection, contrast.other.selection)
    hits, other_hits = ((corpus.text_mask(selection) & kept).sum() for selection in selections)
    total, other_total = ((corpus.text_mask(selection.base) & kept).sum() for selection in selections)
    same_way = (hits * other_total > other_hits * total) == contrast.is_higher
    return bool(same_way and p_value(hits, total, other_hits, other_total) < FALSE_ALARMS / 5)


def without_echoes(contrasts: Iterable[Contrast]) -> list[Contrast]:
    """Leaves out what says the same as another: less praise beside more complaints, or "anything" beside a topic."""
    told: dict[tuple[Selection, Polarity], Contrast] = {}
    for contrast in sorted(contrasts, key=lambda contrast: contrast.side is not Polarity.BAD):
        told.setdefault((replace(contrast.subject, polarity=None), contrast.verdict), contrast)
    explained = {(subject.base, verdict) for subject, verdict in told if subject != subject.base}
    kept = [contrast for key, contrast in told.items() if key not in explained]
    return sorted(kept, key=lambda contrast: (contrast.verdict is not Polarity.BAD, contrast.adjusted_p))
