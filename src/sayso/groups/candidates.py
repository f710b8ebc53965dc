"""What reviews might be about: the common aspects that their words point to, and their own nouns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.groups.nouns import ARTICLES, is_noun, is_the_thing_reviewed
from sayso.groups.probes import common_aspects, is_vague, split_words
from sayso.groups.terms import Terms
from sayso.text.ngrams import Gram
from sayso.text.scripts import is_english, script_of
from sayso.text.tokens import is_unspaced, keys

_MOST_NOUNS = 200
_MOST_WORDS_TO_TRANSLATE = 600
_SAME_MEANING = 0.8


@dataclass(frozen=True)
class Aspect:
    name: str
    words: list[Gram]
    holders: list[int]  # the phrases that use its words
    is_common: bool


def candidate_aspects(terms: Terms, counts: Counter[Gram], embedder: Embedder) -> list[Aspect]:
    """`counts` has the words that recur."""
    language = _listed_language(terms.strings)
    common = dict(_translated(terms, counts, embedder) if language is None else _listed(counts, language))
    # "Best app" is a verdict on the thing reviewed, and no part of it.
    spoken_for, subjects = {*chain(*common.values())}, set(keys(" ".join(things_reviewed(terms, counts))))
    nouns = (gram for gram, _ in counts.most_common() if gram not in spoken_for and gram[-1] not in subjects)
    own = {terms.spelling(noun): [noun] for noun in islice((one for one in nouns if is_noun(one, terms)), _MOST_NOUNS)}
    firsts, lasts = (is_vague([name.split()[end] for name in own], embedder) for end in (0, -1))
    own = {name: own[name] for name, first, last in zip(own, firsts, lasts, strict=True) if not (first or last)}
    return [
        Aspect(name, words, sorted({at for word in words for at in terms.holders.get(word, ())}), name in common)
        for name, words in (own | common).items()
        if name in common or not is_the_thing_reviewed(words[0], terms)
    ]


def things_reviewed(terms: Terms, counts: Counter[Gram]) -> list[str]:
    """Words like "shoes" and "hotel", which turn up in phrases about every aspect."""
    listed = {_gram(word) for lines in common_aspects() for word in split_words(lines[0])}
    words = [gram for gram, _ in counts.most_common(50) if len(gram) == 1 and gram not in listed]
    return [terms.spelling(word) for word in words if is_the_thing_reviewed(word, terms)][:5]


def _listed(counts: Counter[Gram], language: int) -> Iterator[tuple[str, list[Gram]]]:
    for lines in common_aspects():
        names = lines[language].split(",")[0].split("/")
        yield max(names, key=lambda name: counts[_gram(name)]), list(map(_gram, split_words(lines[language])))


def _listed_language(strings: Sequence[str]) -> int | None:
    """Which line of the word lists is in the texts' language."""
    script = Counter(map(script_of, strings[:: 1 + len(strings) // 500])).most_common(1)[0][0]
    return 0 if is_english(strings) else {"Han": 1, "Hangul": 2}.get(script or "")


def _translated(terms: Terms, counts: Counter[Gram], embedder: Embedder) -> Iterator[tuple[str, list[Gram]]]:
    """In any other language, the collection's words that mean the same as the English ones."""
    grams = [
        gram for gram, _ in counts.most_common() if len(gram) == 1 or (is_unspaced(gram[0]) and is_noun(gram, terms))
    ]
    grams = [gram for gram in grams if gram[0] not in ARTICLES][:_MOST_WORDS_TO_TRANSLATE]
    spellings = [terms.spelling(gram) for gram in grams]
    vectors = embedder.embed(spellings)
    # Where nouns cannot be told from other words, any word may be a name.
    nouns = {at for at, gram in enumerate(grams) if is_noun(gram, terms)} or set(range(len(grams)))
    for english, *_ in common_aspects():
        alike = vectors @ embedder.embed(split_words(english)).T
        found = np.flatnonzero(alike.max(axis=1) >= _SAME_MEANING).tolist()
        if names := [at for at in found if at in nouns]:
            best = max(names, key=lambda at: alike[at, 0] * counts[grams[at]] ** 0.1)
            yield spellings[best], [grams[at] for at in found]


def _gram(word: str) -> Gram:
    return tuple(keys(word))
