"""How products, shops or countries compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share, Tone
from sayso.analysis.comparisons.contrast import Contrast, stands_without, without_repeats
from sayso.analysis.comparisons.significance import FALSE_ALARMS, p_value
from sayso.analysis.comparisons.tallies import Tally, count_tallies


@dataclass(frozen=True)
class Differences:
    call_outs: list[Contrast]
    tested: int


@dataclass(frozen=True)
class SegmentRow:
    name: str
    texts: Share
    topics: dict[str, Share]


def find_differences(corpus: Corpus, scope: Selection) -> Differences:
    """Each segment against all the others, for each topic, with Bonferroni's rule for the number of tests."""
    tallies = list(count_tallies(corpus, scope))
    wholes = {(tally.subject, tally.of_mentions): tally for tally in tallies if not tally.subject.segment}
    parts = [tally for tally in tallies if tally.subject.segment]
    counts = [_against_rest(tally, wholes[tally.subject.anywhere, tally.of_mentions]) for tally in parts]
    # A segment with too few hits to be listed had its chance of being listed, so it counts as tested.
    tested = len(wholes) * int(np.count_nonzero(count_by_segment(corpus, scope.base)))
    adjusted = p_value(*np.array(counts, int).reshape(-1, 4).T) * tested
    found = []
    for index in np.flatnonzero(adjusted < FALSE_ALARMS):
        subject, of_mentions = parts[index].subject, parts[index].of_mentions
        hits, total, other_hits, other_total = counts[index]
        share = Share(hits, total, subject)
        others = Share(other_hits, other_total, subject.elsewhere)
        side = corpus.side_of(subject)
        found.append(Contrast(subject, share, others, float(adjusted[index]), side=side, of_mentions=of_mentions))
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


def count_by_segment(corpus: Corpus, selection: Selection) -> np.ndarray:
    return np.bincount(corpus.text_segment[corpus.text_mask(selection)], minlength=len(corpus.segments))


def segment_rows(corpus: Corpus, scope: Selection, topics: Sequence[str], side: Tone | None) -> list[SegmentRow]:
    """For each segment that has texts, largest first, the share of them on that side of each topic."""
    sizes = count_by_segment(corpus, scope.base).tolist()
    hits = {topic: count_by_segment(corpus, corpus.about(topic, scope, side)).tolist() for topic in topics}
    rows, total = [], sum(sizes)
    for index, name in enumerate(corpus.segments):
        if sizes[index]:
            place = replace(scope.base, segment=name)
            shares = {
                topic: Share(hits[topic][index], sizes[index], corpus.about(topic, place, side)) for topic in topics
            }
            rows.append(SegmentRow(name, Share(sizes[index], total, place), shares))
    return sorted(rows, key=lambda row: -row.texts.count)
