"""A few texts that show what a problem is. A quote has to be confident, typical and about that problem."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.text.sentiment_words import Tone
from sayso.text.stop_words import NEVER_FIRST
from sayso.text.tokens import BREAK

_LEAST_CONFIDENCE = 0.5
_CONSIDERED = 300
_COUNTED = 2000
_LONGEST = 160
# In bytes of UTF-8, which gives a few words in any script.
_CONTEXT = 56
_SAME_WORDS = 0.6


@dataclass(frozen=True)
class Quote:
    """Evidence, with a little of the text around it. A text with no evidence is all `before`."""

    before: str
    evidence: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.evidence + self.after


@dataclass(frozen=True)
class _WordCounts:
    counts: Counter[str]
    answers: int

    def share(self, word: str, without: int = 0) -> float:
        return max(self.counts[word] - without, 0) / max(self.answers, 1)

    def lean(self, word: str, other: "_WordCounts", without: int = 0) -> float:
        """Above 0 if the word is commoner here. `without=1` keeps a text from vouching for itself."""
        return math.log((self.share(word, without) + 0.02) / (other.share(word) + 0.02))


class Quoter:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._counts = cache(self._count_words)
        self._praises = corpus.text_mask(Selection(tone=Tone.GOOD))

    def choose(self, selection: Selection, recent: Selection | None = None, most: int = 3) -> list[Quote]:
        """Quotes that do not repeat each other, the best first. None if the model is sure of no answer."""
        corpus = self._corpus
        answers = np.flatnonzero(corpus.answer_mask(selection) & (corpus.answer_confidence >= _LEAST_CONFIDENCE))
        if not len(answers):
            return []
        shuffled = np.random.default_rng(0).permutation(answers)
        surest = shuffled[np.argsort(-corpus.answer_confidence[shuffled], kind="stable")]
        surest = surest[: min(max(len(surest) // 2, 4 * most), _CONSIDERED)].tolist()
        is_recent = corpus.answer_mask(recent or selection)
        fitting = [one for one in surest if selection.tone is not Tone.BAD or not self._reads_as_praise(one, selection)]
        varied: dict[int, set[str]] = {}
        alike = []
        for answer in sorted(fitting, key=lambda one: -self._merit(one, selection) * (1.5 if is_recent[one] else 1)):
            words = set(corpus.searchable_evidence[answer].split())
            if all(len(words & other) < _SAME_WORDS * min(len(words), len(other)) for other in varied.values()):
                varied[answer] = words
            else:
                alike.append(answer)
            if len(varied) == most:
                break
        quotes = dict.fromkeys(_quote(corpus, answer) for answer in [*varied, *alike])
        return [quote for quote in quotes if quote.text][:most]

    def _merit(self, answer: int, selection: Selection) -> float:
        """High for a sure answer whose words are common in this problem, and less so in praise or elsewhere."""
        corpus, text, words = self._corpus, self._corpus.answer_text[answer], self._words(answer)
        is_complaint = selection.tone is Tone.BAD
        here, others = self._counts(selection), self._counts(Selection(tone=Tone.GOOD if is_complaint else None))
        typical = sum(here.lean(word, others) * here.share(word) ** 0.5 for word in words)
        merit = max(typical, 0.01) / (len(words) + 2) ** 0.5 * float(corpus.answer_confidence[answer])
        # With no evidence the whole text is quoted, and its praise with it.
        quotes_praise = not corpus.answers[answer].evidence and self._praises[text]
        has_top_rating = corpus.text_rating[text] == corpus.rating_range[1] > corpus.rating_range[0]
        return merit / 10 if is_complaint and (quotes_praise or has_top_rating) else merit

    def _reads_as_praise(self, answer: int, selection: Selection) -> bool:
        """Whether the evidence is worded more like the category's praise than like its other complaints."""
        if self._corpus.answer_confirmed[answer] and not self._corpus.answers[answer].evidence:
            return False
        blamed, praised = (self._counts(Selection(selection.category, tone=side)) for side in (Tone.BAD, Tone.GOOD))
        return sum(blamed.lean(word, praised, without=1) for word in self._words(answer)) < -1

    def _words(self, answer: int) -> set[str]:
        return set(self._corpus.searchable_evidence[answer].split()) - NEVER_FIRST - {BREAK}

    def _count_words(self, selection: Selection) -> _WordCounts:
        answers = np.random.default_rng(0).permutation(np.flatnonzero(self._corpus.answer_mask(selection)))[:_COUNTED]
        return _WordCounts(Counter(word for answer in answers.tolist() for word in self._words(answer)), len(answers))


def _quote(corpus: Corpus, answer: int) -> Quote:
    text, spans = corpus.predictions[corpus.answer_text[answer]].text, corpus.answers[answer].evidence
    if not spans:
        return Quote(_shortened(text))
    span = spans[0]
    after = _opening(text[span.end :]) if len(span.text) <= _LONGEST else ""
    return Quote(_opening(text[: span.start][::-1])[::-1], _shortened(span.text), after)


def _opening(text: str) -> str:
    kept = text.encode(errors="replace")[:_CONTEXT].decode(errors="ignore")
    return text if len(kept) == len(text) else re.sub(r"\s\S{0,12}$", " ", kept) + "…"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
