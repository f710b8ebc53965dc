"""A few texts that show what a problem is."""

import re
from dataclasses import dataclass

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection

_QUOTES = 3
_CONSIDERED = 200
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


def choose_quotes(corpus: Corpus, selection: Selection, current: Selection) -> list[Quote]:
    """The surest answers, current ones first, that do not repeat each other."""
    answers = np.flatnonzero(corpus.answer_mask(selection))
    order = np.lexsort((-corpus.answer_confidence[answers], ~corpus.answer_mask(current)[answers]))
    varied: dict[int, set[str]] = {}
    alike = []
    for answer in answers[order][:_CONSIDERED].tolist():
        words = set(corpus.searchable_evidence[answer].split())
        if all(len(words & other) < _SAME_WORDS * min(len(words), len(other)) for other in varied.values()):
            varied[answer] = words
        else:
            alike.append(answer)
        if len(varied) == _QUOTES:
            break
    quotes = dict.fromkeys(_quote(corpus, answer) for answer in [*varied, *alike])
    return [quote for quote in quotes if quote != Quote("")][:_QUOTES]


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
