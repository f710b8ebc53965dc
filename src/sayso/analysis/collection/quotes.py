"""Which of a group's quotes can be shown: those of the time and segment at hand, that bear their heading out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.groups.group import Quote
from sayso.text.masking import masked
from sayso.text.sentiment_words import Tone
from sayso.text.stop_words import NEVER_FIRST
from sayso.text.tokens import BREAK, keys
from sayso.text.writing import own_words

_LEAST_CONFIDENCE = 0.5
_CONSIDERED = 100
_LONGEST = 200
_FEWEST_WORDS = 4


def fit_to_show(corpus: Corpus, texts: Selection, quotes: Iterable[Quote], *, complain: bool) -> list[Quote]:
    """The first three that differ. Someone who gave the top rating is not quoted as complaining."""
    inside, (lowest, highest), chosen = corpus.text_mask(texts), corpus.rating_range, dict[str, Quote]()
    if complain and highest > lowest:
        inside &= corpus.text_rating != highest
    for quote in islice((one for one in quotes if inside[one.row] and one.text), _CONSIDERED):
        if all(quote.row != other.row for other in chosen.values()):
            chosen.setdefault(" ".join(keys(quote.text)), quote)
        if sum(map(_says_enough, chosen)) == 3:
            break
    return sorted(chosen.values(), key=lambda quote: not _says_enough(" ".join(keys(quote.text))))[:3]


def _says_enough(words: str) -> bool:
    return len(words.split()) >= _FEWEST_WORDS


def quote_at(corpus: Corpus, row: int, start: int, end: int) -> Quote:
    return Quote(row, start, end, " ".join(own_words([corpus.predictions[row].text[start:end]])[0].text.split()))


def placed(corpus: Corpus, examples: Iterable[str], rows: Sequence[int]) -> Iterator[Quote]:
    """Those of the examples that stand word for word in one of these texts."""
    for example in examples:
        pattern = re.compile(r"\s+".join(map(re.escape, example.split())))
        found = ((row, pattern.search(corpus.predictions[row].text)) for row in rows)
        yield from islice((Quote(row, *match.span(), example) for row, match in found if match), 1)


def evidence_for(corpus: Corpus, texts: Selection) -> Iterator[Quote]:
    """The surest first, for a category that no issue falls under. A complaint that is worded as praise is left out."""

    def words(answer: int) -> set[str]:
        return set(corpus.searchable_evidence[answer].split()) - NEVER_FIRST - {BREAK}

    answers = np.flatnonzero(corpus.answer_mask(texts) & (corpus.answer_confidence >= _LEAST_CONFIDENCE))
    answers = answers[np.argsort(-corpus.answer_confidence[answers], kind="stable")][:_CONSIDERED]
    is_praise = corpus.answer_mask(Selection(texts.category, tone=Tone.GOOD)) & (texts.tone is Tone.BAD)
    praise = np.flatnonzero(is_praise)[:_CONSIDERED]
    blamed, praised = (Counter(word for one in side for word in words(one)) for side in (answers, praise))
    praises = corpus.text_mask(Selection(tone=Tone.GOOD)) & (texts.tone is Tone.BAD)
    for answer in answers.tolist():
        row, spans = int(corpus.answer_text[answer]), corpus.answers[answer].evidence
        lean = sum((blamed[word] - 1) / len(answers) - praised[word] / max(len(praise), 1) for word in words(answer))
        if spans and lean >= 0:
            yield quote_at(corpus, row, spans[0].start, spans[0].end)
        elif not spans and not praises[row]:  # the whole text is quoted, and any praise would be with it
            yield quote_at(corpus, row, 0, len(corpus.predictions[row].text))


def for_passing_on(corpus: Corpus, quote: Quote) -> Quote:
    """Short, and masked in its whole text, since a quote may begin or end within a telephone number."""
    whole, words = corpus.predictions[quote.row].text, masked(quote.text)
    if (hidden := masked(whole)[quote.start : quote.end]) != whole[quote.start : quote.end]:
        words = " ".join(hidden.split())
    return replace(quote, text=words if len(words) <= _LONGEST else words[:_LONGEST].rstrip() + "…")
