"""A share set against another: a later time against an earlier one, or one segment against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.chance import FALSE_ALARMS, p_value
from sayso.analysis.corpus import Corpus
from sayso.analysis.selection import Polarity, Selection, Share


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
    of_mentions: bool = False

    @property
    def whole(self) -> str:
        """What the two shares are of."""
        return "mentions" if self.of_mentions else "texts"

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
    wholes = (replace(one, polarity=None) if contrast.of_mentions else one.base for one in selections)
    total, other_total = ((corpus.text_mask(whole) & kept).sum() for whole in wholes)
    same_way = (hits * other_total > other_hits * total) == contrast.is_higher
    return bool(same_way and p_value(hits, total, other_hits, other_total) < FALSE_ALARMS / 5)


def without_echoes(contrasts: Iterable[Contrast]) -> list[Contrast]:
    """One for each subject, complaints before praise, and none about "anything" where a topic shows it more clearly."""
    told: dict[Selection, Contrast] = {}
    for contrast in sorted(contrasts, key=lambda contrast: contrast.side is not Polarity.BAD):
        told.setdefault(replace(contrast.subject, polarity=None), contrast)
    clearest: dict[tuple[Selection, Polarity], Contrast] = {}
    for contrast in sorted(told.values(), key=lambda contrast: (contrast.adjusted_p, _is_about_anything(contrast))):
        clearest.setdefault((contrast.subject.base, contrast.verdict), contrast)
    kept = [
        contrast
        for contrast in told.values()
        if not _is_about_anything(contrast) or clearest[contrast.subject.base, contrast.verdict] is contrast
    ]
    return sorted(kept, key=lambda contrast: (contrast.verdict is not Polarity.BAD, contrast.adjusted_p))


def _is_about_anything(contrast: Contrast) -> bool:
    return contrast.subject.topic is None
