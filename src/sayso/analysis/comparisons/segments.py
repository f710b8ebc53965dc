"""How products, shops or countries compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.contrast import Contrast, compare, stands_without, without_repeats
from sayso.analysis.comparisons.significance import FALSE_ALARMS, p_value
from sayso.analysis.comparisons.tallies import Tally, count_tallies
from sayso.analysis.shares.estimator import Estimator
from sayso.text.sentiment_words import Tone


@dataclass(frozen=True)
class Differences:
    call_outs: list[Contrast]
    tested: int


@dataclass(frozen=True)
class SegmentRow:
    name: str
    texts: Share
    topics: dict[str, Share]


def find_differences(estimator: Estimator, scope: Selection) -> Differences:
    """Each segment against all the others, for each topic, with Bonferroni's rule for the number of tests."""
    corpus = estimator.corpus
    tallies = list(count_tallies(corpus, scope))
    wholes = {(tally.subject, tally.of_mentions): tally for tally in tallies if not tally.subject.segment}
    parts = [tally for tally in tallies if tally.subject.segment]
    counts = [_against_rest(tally, wholes[tally.subject.anywhere, tally.of_mentions]) for tally in parts]
    # A segment with too few hits to be listed had its chance of being listed, so it counts as tested.
    tested = len(wholes) * int(np.count_nonzero(np.bincount(corpus.text_segment[corpus.text_mask(scope.base)])))
    adjusted = p_value(*np.array(counts, int).reshape(-1, 4).T) * tested
    found = []
    for index in np.flatnonzero(adjusted < FALSE_ALARMS):
        subject = parts[index].subject
        contrast = compare(estimator, subject, subject, subject.elsewhere, of_mentions=parts[index].of_mentions)
        if (contrast := replace(contrast, adjusted_p=float(adjusted[index]))).beyond_chance:
            found.append(contrast)
    return Differences(without_repeats(_without_mirrors(found, corpus)), tested)


def _against_rest(part: Tally, whole: Tally) -> tuple[int, int, int, int]:
    hits, total = int(part.hits.sum()), int(part.totals.sum())
    return hits, total, int(whole.hits.sum()) - hits, int(whole.totals.sum()) - total


def _without_mirrors(found: Sequence[Contrast], corpus: Corpus) -> list[Contrast]:
    """When one product draws many complaints, it is no news that the others draw fewer than it."""
    higher = defaultdict(list)
    for contrast in found:
        if contrast.is_higher:
            higher[contrast.subject.anywhere].append(contrast.subject.segment)
    return [one for one in found if one.is_higher or stands_without(one, corpus, higher[one.subject.anywhere])]


def segment_rows(estimator: Estimator, scope: Selection, topics: Sequence[str], side: Tone | None) -> list[SegmentRow]:
    """For each segment that has texts, largest first, the share of them on that side of each topic."""
    corpus = estimator.corpus
    groups = np.where(corpus.text_mask(scope.base), corpus.text_segment, -1)

    def in_each(subject: Selection) -> list[Share]:
        return estimator.shares(subject, groups, [replace(subject, segment=name) for name in corpus.segments])

    columns = {topic: in_each(corpus.about(topic, scope, side)) for topic in topics}
    rows = [
        SegmentRow(name, texts, {topic: shares[at] for topic, shares in columns.items()})
        for at, (name, texts) in enumerate(zip(corpus.segments, in_each(scope.base), strict=True))
        if texts.count
    ]
    return sorted(rows, key=lambda row: -row.texts.count)
