"""How products, shops or countries compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.insights.cells import count_cells
from sayso.insights.chance import FALSE_ALARMS, p_value
from sayso.insights.contrast import Contrast, side_of, stands_without, without_echoes
from sayso.insights.corpus import Corpus
from sayso.insights.selection import Polarity, Selection, Share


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
    hits, totals = cells.hits[:, 0], cells.totals[:, 0]
    row_of = {selection: row for row, selection in enumerate(cells.selections)}
    rows = [row for row, selection in enumerate(cells.selections) if selection.segment]
    wholes = [row_of[replace(cells.selections[row], segment=None)] for row in rows]
    counts = np.stack([hits[rows], totals[rows], hits[wholes] - hits[rows], totals[wholes] - totals[rows]])
    # A segment with too few hits to be listed had its chance of being listed, so it counts as tested.
    tested = (len(cells.selections) - len(rows)) * len(np.unique(corpus.text_segment[corpus.text_mask(scope.base)]))
    adjusted = p_value(*counts) * tested
    found = []
    for index in np.flatnonzero(adjusted < FALSE_ALARMS):
        subject = cells.selections[rows[index]]
        own_hits, own_total, other_hits, other_total = counts[:, index].tolist()
        share = Share(own_hits, own_total, subject)
        others = Share(other_hits, other_total, replace(subject, segment=None, not_segment=subject.segment))
        found.append(Contrast(subject, share, others, float(adjusted[index]), side=side_of(corpus, subject)))
    return Differences(without_echoes(_without_mirrors(found, corpus)), tested)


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
