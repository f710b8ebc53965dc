"""The phrases that recur in the evidence for a group of answers."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.shares.intervals import counted_share
from sayso.text.ngrams import MOSTLY, Gram, grams, whole_grams
from sayso.text.sentiment_words import Tone
from sayso.text.stop_words import TOO_BLAND
from sayso.text.tokens import as_written, is_unspaced, keys

# Phrases are looked for in a sample of about this many characters, and then counted in all of the evidence.
_SAMPLE_SIZE = 30_000
_OPPOSITE = {Tone.BAD: Tone.GOOD, Tone.GOOD: Tone.BAD}


@dataclass(frozen=True)
class Phrase:
    text: str
    texts: Share


class PhraseFinder:
    def __init__(self, corpus: Corpus, scope: Selection) -> None:
        self._corpus = corpus
        self._forms = corpus.searchable_evidence
        self._background = self._sample(np.flatnonzero(corpus.answer_mask(scope.base)), 4 * _SAMPLE_SIZE)
        self._background_counts = self._count(self._background)
        self._opposite_shares = cache(self._count_opposite)
        # A product's name says nothing of what is wrong with it.
        self._bland = TOO_BLAND | {key for name in corpus.segments[:20] for key in keys(name) if not is_unspaced(key)}

    def find(self, selection: Selection, most: int) -> list[Phrase]:
        """Phrases that are common in the selection and less so elsewhere, the commonest first."""
        answers = np.flatnonzero(self._corpus.answer_mask(selection))
        sample = self._sample(answers, _SAMPLE_SIZE)
        fewest = 2 if len(sample) < 50 else 3
        counts = Counter({gram: count for gram, count in self._count(sample).items() if count >= fewest})
        opposite = self._opposite_shares(selection.category, selection.tone)
        own_name = set(keys(selection.category or ""))
        telling = [
            gram for gram in whole_grams(counts) if not self._bland.issuperset(gram) and not own_name.issuperset(gram)
        ]
        scores = {gram: self._score(gram, counts[gram], len(sample), opposite) for gram in telling}
        ranked = sorted((gram for gram in telling if scores[gram] > 0), key=lambda gram: (-scores[gram], gram))
        chosen: dict[Gram, set[int]] = {}
        for gram in ranked[: 8 * most]:
            holders = self._holders(gram, sample)
            if not any(_repeats(gram, holders, other, chosen[other]) for other in chosen):
                chosen[gram] = holders
            if len(chosen) == most:
                break
        phrases = [self._phrase(gram, answers.tolist(), selection) for gram in chosen]
        return sorted(phrases, key=lambda phrase: -phrase.texts.count)

    def _sample(self, answers: np.ndarray, size: int) -> list[int]:
        shuffled = np.random.default_rng(0).permutation(answers)[:size].tolist()
        lengths = np.cumsum([len(self._forms[answer]) for answer in shuffled])
        return shuffled[: int(np.searchsorted(lengths, size)) + 1]

    def _count(self, answers: Sequence[int]) -> Counter[Gram]:
        return Counter(gram for answer in answers for gram in set(grams(self._forms[answer][:_SAMPLE_SIZE].split())))

    def _count_opposite(self, category: str | None, tone: Tone | None) -> dict[Gram, float]:
        """The share of a category's praise that holds each phrase or, for praise, that of its complaints."""
        if tone not in _OPPOSITE:
            return {}
        selection = Selection(category, tone=_OPPOSITE[tone])
        sample = self._sample(np.flatnonzero(self._corpus.answer_mask(selection)), _SAMPLE_SIZE)
        return {gram: count / len(sample) for gram, count in self._count(sample).items() if count > 1}

    def _score(self, gram: Gram, count: int, sample_size: int, opposite: Mapping[Gram, float]) -> float:
        here = count / sample_size
        anywhere = (self._background_counts[gram] + 1) / len(self._background)
        words = sum(0.5 if is_unspaced(key) else 1 for key in gram)
        # "Cheap" is no complaint for turning up in "not cheap", since praise uses it more.
        one_sided = 1 - opposite.get(gram, 0) / here
        # A lone word is commoner than any phrase that it is in, and says less.
        return count * one_sided * min(words, 2.5) ** 1.5 * math.log1p((here / anywhere) ** 2)

    def _holders(self, gram: Gram, answers: Sequence[int]) -> set[int]:
        needle = f" {' '.join(gram)} "
        return {answer for answer in answers if needle in self._forms[answer]}

    def _phrase(self, gram: Gram, answers: Sequence[int], selection: Selection) -> Phrase:
        holders = sorted(self._holders(gram, answers))
        spellings = Counter(as_written(gram, self._corpus.evidence(answer)) for answer in holders[:20])
        text = max(spellings, key=lambda spelling: (spelling.islower(), spellings[spelling]))
        counts = len(holders), len(answers)
        return Phrase(text, Share(*counts, replace(selection, phrase=text), counted_share(*counts)))


def _repeats(gram: Gram, holders: set[int], other: Gram, other_holders: set[int]) -> bool:
    return bool(set(gram) & set(other)) and len(holders & other_holders) >= MOSTLY * len(holders)
