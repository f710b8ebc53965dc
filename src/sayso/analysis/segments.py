"""How products, shops or countries compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.cells import Cell, count_cells
from sayso.analysis.chance import FALSE_ALARMS, p_value
from sayso.analysis.contrast import Contrast, side_of, stands_without, without_echoes
from sayso.analysis.corpus import Corpus
from sayso.analysis.selection import Polarity, Selection, Share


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
    cells = count_cells(corpus, scope)
    wholes = {(cell.subject, cell.of_mentions): cell for cell in cells if not cell.subject.segment}
    parts = [cell for cell in cells if cell.subject.segment]
    counts = [_against_rest(cell, wholes[replace(cell.subject, segment=None), cell.of_mentions]) for cell in parts]
    # A segment with too few hits to be listed had its chance of being listed, so it counts as tested.
    tested = len(wholes) * int(np.count_nonzero(count_by_segment(corpus, scope.base)))
    adjusted = p_value(*np.array(counts, int).reshape(-1, 4).T) * tested
    found = []
    for index in np.flatnonzero(adjusted < FALSE_ALARMS):
        subject, of_mentions = parts[index].subject, parts[index].of_mentions
        hits, total, other_hits, other_total = counts[index]
        share = Share(hits, total, subject)
        others = Share(other_hits, other_total, replace(subject, segment=None, not_segment=subject.segment))
        side = side_of(corpus, subject)
        found.append(Contrast(subject, share, others, float(adjusted[index]), side=side, of_mentions=of_mentions))
    return Differences(without_echoes(_without_mirrors(found, corpus)), tested)


def _against_rest(part: Cell, whole: Cell) -> tuple[int, int, int, int]:
    hits, total = int(part.hits.sum()), int(part.totals.sum())
    return hits, total, int(whole.hits.sum()) - hits, int(whole.totals.sum()) - total


def _without_mirrors(found: Sequence[Contrast], corpus: Corpus) -> list[Contrast]:
    """When one product draws many complaints, it is no news that the others draw fewer than it."""
    higher = defaultdict(list)
    for contrast in found:
        if contrast.is_higher:
            higher[replace(contrast.subject, segment=None)].append(contrast.subject.segment)
    return [
        contrast
        for contrast in found
        if contrast.is_higher or stands_without(contrast, corpus, higher[replace(contrast.subject, segment=None)])
    ]


def count_by_segment(corpus: Corpus, selection: Selection) -> np.ndarray:
    return np.bincount(corpus.text_segment[corpus.text_mask(selection)], minlength=len(corpus.segments))


def segment_rows(corpus: Corpus, scope: Selection, topics: Sequence[str], side: Polarity | None) -> list[SegmentRow]:
    """For each segment that has texts, largest first, the share of them on that side of each topic."""
    sizes = count_by_segment(corpus, scope.base).tolist()
    hits = {topic: count_by_segment(corpus, corpus.about(topic, scope, side)).tolist() for topic in topics}
    all_texts = sum(sizes)
    rows = []
    for index, name in enumerate(corpus.segments):
        if sizes[index]:
            place = replace(scope.base, segment=name)
            shares = {
                topic: Share(hits[topic][index], sizes[index], corpus.about(topic, place, side)) for topic in topics
            }
            rows.append(SegmentRow(name, Share(sizes[index], all_texts, place), shares))
    return sorted(rows, key=lambda row: -row.texts.count)
