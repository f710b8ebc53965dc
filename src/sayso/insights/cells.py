"""Counts of texts for every topic in every segment, which is what call-outs are looked for in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.insights.chance import FEWEST_TEXTS
from sayso.insights.corpus import Corpus
from sayso.insights.periods import Period
from sayso.insights.selection import Polarity, Selection


@dataclass(frozen=True)
class Cells:
    """Row i counts the texts of `selections[i]`, and those of its base, with a column for each period."""

    selections: list[Selection]
    hits: np.ndarray
    totals: np.ndarray


def measures(corpus: Corpus) -> tuple[Polarity | None, ...]:
    """Complaints and praise, where the scale tells them apart. Otherwise, mentions."""
    return (Polarity.BAD, Polarity.GOOD) if corpus.has_sentiment else (None,)


def is_split(corpus: Corpus, scope: Selection) -> bool:
    return len(corpus.segments) > 1 and not scope.segment


def period_numbers(corpus: Corpus, periods: Sequence[Period]) -> np.ndarray:
    """Each text's period. The first takes in all earlier days, so select the texts beforehand."""
    return np.searchsorted([period.start.toordinal() for period in periods[1:]], corpus.text_day, side="right")


def count_cells(corpus: Corpus, scope: Selection, periods: Sequence[Period] = ()) -> Cells:
    """Each measure of each topic, and of all topics together, in each segment and in all segments together."""
    columns = max(len(periods), 1)
    period = period_numbers(corpus, periods)
    all_segments = len(corpus.segments) if is_split(corpus, scope) else 0
    # A text counts in the row for all segments and, where there are several, in the row of its own.
    rows = np.stack([np.full(len(period), all_segments), *([corpus.text_segment] if all_segments else [])])
    chosen = corpus.text_mask(scope.base)
    totals = _table(rows[:, chosen], period[chosen], all_segments + 1, columns)

    selections, hits, total_rows = [], [], []
    for measure in measures(corpus):
        texts, topics = _hits(corpus, replace(scope, polarity=measure))
        cells, numbers = np.unique(topics * len(totals) + rows[:, texts], return_inverse=True)
        counts = _table(numbers.reshape(len(rows), -1), period[texts], len(cells), columns)
        enough = counts.sum(axis=1) >= FEWEST_TEXTS
        hits.append(counts[enough])
        for topic, row in (divmod(cell, len(totals)) for cell in cells[enough].tolist()):
            place = replace(
                scope, polarity=measure, segment=corpus.segments[row] if row < all_segments else scope.segment
            )
            selections.append(
                corpus.about(corpus.topics[topic], place, measure) if topic < len(corpus.topics) else place
            )
            total_rows.append(row)
    return Cells(selections, np.concatenate(hits), totals[total_rows])


def _hits(corpus: Corpus, selection: Selection) -> tuple[np.ndarray, np.ndarray]:
    """A text and a topic for each hit. One more topic than the corpus has stands for "any of them"."""
    chosen = corpus.answer_mask(selection)
    texts, topics = corpus.answer_text[chosen], corpus.answer_topic[chosen]
    if not corpus.has_sentiment or len(np.unique(topics)) < 2:
        return texts, topics
    once_each = np.unique(texts)
    return np.concatenate([texts, once_each]), np.concatenate([topics, np.full(len(once_each), len(corpus.topics))])


def _table(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount((rows * width + columns).ravel(), minlength=height * width).reshape(height, width)
