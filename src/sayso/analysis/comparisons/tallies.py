"""Counts of texts for every topic in every segment, which is what call-outs are looked for in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.significance import FEWEST_TEXTS
from sayso.text.sentiment_words import Tone


@dataclass(frozen=True)
class Tally:
    """The texts of `subject` by period, out of all texts or out of those that mention its category."""

    subject: Selection
    of_mentions: bool
    hits: np.ndarray
    totals: np.ndarray


def period_numbers(corpus: Corpus, periods: Sequence[Period]) -> np.ndarray:
    """Each text's period. The first takes in all earlier days, so select the texts beforehand."""
    return np.searchsorted([period.start.toordinal() for period in periods[1:]], corpus.text_day, side="right")


def count_tallies(corpus: Corpus, scope: Selection, periods: Sequence[Period] = ()) -> Iterator[Tally]:
    """The tallies with enough hits to test. A tally out of all texts comes before its twin out of mentions."""
    counter = _Counter(corpus, scope, periods)
    texts = counter.by_segment(scope.base)
    mentions = counter.by_topic(scope)
    if not corpus.has_sentiment:
        for (topic, segment), hits in mentions.items():
            yield Tally(corpus.about(topic, replace(scope, segment=segment)), False, hits, texts[segment])
        return
    for side in (Tone.BAD, Tone.GOOD):
        for (topic, segment), hits in counter.by_topic(replace(scope, tone=side)).items():
            subject = replace(scope, category=topic, tone=side, segment=segment)
            # Out of all texts shows a topic flaring up. Out of mentions shows its sentiment turning, and sooner.
            if side is Tone.BAD:
                yield Tally(subject, False, hits, texts[segment])
            yield Tally(subject, True, hits, mentions[topic, segment])
        if not scope.category and len(corpus.topics) > 1:
            for segment, hits in counter.by_segment(replace(scope, tone=side)).items():
                yield Tally(replace(scope, tone=side, segment=segment), False, hits, texts[segment])


class _Counter:
    """Counts by period, in each segment and in the whole scope, whose key is the scope's own segment."""

    def __init__(self, corpus: Corpus, scope: Selection, periods: Sequence[Period]) -> None:
        self._corpus = corpus
        self._width = max(len(periods), 1)
        self._period = period_numbers(corpus, periods)
        self._places = [scope.segment, *(corpus.segments if corpus.is_split(scope) else ())]

    def by_segment(self, selection: Selection) -> dict[str | None, np.ndarray]:
        texts = np.flatnonzero(self._corpus.text_mask(selection))
        return {segment: counts for _, segment, counts in self._count(texts, np.zeros_like(texts))}

    def by_topic(self, selection: Selection) -> dict[tuple[str, str | None], np.ndarray]:
        corpus, chosen = self._corpus, self._corpus.answer_mask(selection)
        counted = self._count(corpus.answer_text[chosen], corpus.answer_topic[chosen])
        return {(corpus.topics[topic], segment): counts for topic, segment, counts in counted}

    def _count(self, texts: np.ndarray, topics: np.ndarray) -> Iterator[tuple[int, str | None, np.ndarray]]:
        places = [np.zeros_like(texts), 1 + self._corpus.text_segment[texts]][: len(self._places)]
        for place in places:
            keys, rows = np.unique(topics * len(self._places) + place, return_inverse=True)
            table = np.bincount(rows * self._width + self._period[texts], minlength=len(keys) * self._width)
            table = table.reshape(-1, self._width)
            enough = table.sum(axis=1) >= FEWEST_TEXTS
            for key, counts in zip(keys[enough].tolist(), table[enough], strict=True):
                yield key // len(self._places), self._places[key % len(self._places)], counts
