"""What reviews might be about: the common aspects that their words point to, and their own nouns."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain, islice
from typing import Any

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.text.ngrams import Gram
from sayso.text.scripts import is_english, script_of
from sayso.text.tokens import is_unspaced, keys
from sayso.themes.nouns import ARTICLES, is_noun, is_the_thing_reviewed
from sayso.themes.vocabulary import Vocabulary

_MOST_NOUNS = 200
_MOST_WORDS_TO_TRANSLATE = 600
_SAME_MEANING = 0.8


@dataclass(frozen=True)
class Aspect:
    name: str
    words: list[Gram]
    holders: list[int]  # the phrases that use its words
    is_common: bool


def candidate_aspects(vocabulary: Vocabulary, counts: Counter[Gram], embedder: Embedder) -> list[Aspect]:
    """`counts` has the words that recur."""
    language = _listed_language(vocabulary.strings)
    common = dict(_translated(vocabulary, counts, embedder) if language is None else _listed(counts, language))
    spoken_for = {*chain(*common.values()), *map(_gram, vague_nouns())}
    nouns = (gram for gram, _ in counts.most_common() if gram not in spoken_for and is_noun(gram, vocabulary))
    own = {vocabulary.spelling(noun): [noun] for noun in islice(nouns, _MOST_NOUNS)}
    return [
        Aspect(name, words, sorted({at for word in words for at in vocabulary.holders.get(word, ())}), name in common)
        for name, words in (own | common).items()
        if name in common or not is_the_thing_reviewed(words[0], vocabulary)
    ]


def things_reviewed(vocabulary: Vocabulary, counts: Counter[Gram]) -> list[str]:
    """Words like "shoes" and "hotel", which turn up in phrases about every aspect."""
    listed = {_gram(word) for lines in common_aspects() for word in split_words(lines[0])}
    words = [gram for gram, _ in counts.most_common(50) if len(gram) == 1 and gram not in listed]
    return [vocabulary.spelling(word) for word in words if is_the_thing_reviewed(word, vocabulary)][:5]


def words_for_staff(counts: Counter[Gram]) -> list[str]:
    return [word for word in split_words(_word_lists()["staff"]) if counts[_gram(word)]]


def _listed(counts: Counter[Gram], language: int) -> Iterator[tuple[str, list[Gram]]]:
    for lines in common_aspects():
        names = lines[language].split(",")[0].split("/")
        yield max(names, key=lambda name: counts[_gram(name)]), list(map(_gram, split_words(lines[language])))


def _listed_language(strings: Sequence[str]) -> int | None:
    """Which line of the word lists is in the texts' language."""
    script = Counter(map(script_of, strings[:: 1 + len(strings) // 500])).most_common(1)[0][0]
    return 0 if is_english(strings) else {"Han": 1, "Hangul": 2}.get(script or "")


def _translated(vocabulary: Vocabulary, counts: Counter[Gram], embedder: Embedder) -> Iterator[tuple[str, list[Gram]]]:
    """In any other language, the collection's words that mean the same as the English ones."""
    grams = [
        gram
        for gram, _ in counts.most_common()
        if len(gram) == 1 or (is_unspaced(gram[0]) and is_noun(gram, vocabulary))
    ]
    grams = [gram for gram in grams if gram[0] not in ARTICLES][:_MOST_WORDS_TO_TRANSLATE]
    spellings = [vocabulary.spelling(gram) for gram in grams]
    vectors = embedder.embed(spellings)
    # Where nouns cannot be told from other words, any word may be a name.
    nouns = {at for at, gram in enumerate(grams) if is_noun(gram, vocabulary)} or set(range(len(grams)))
    for english, *_ in common_aspects():
        alike = vectors @ embedder.embed(split_words(english)).T
        found = np.flatnonzero(alike.max(axis=1) >= _SAME_MEANING).tolist()
        if names := [at for at in found if at in nouns]:
            best = max(names, key=lambda at: alike[at, 0] * counts[grams[at]] ** 0.1)
            yield spellings[best], [grams[at] for at in found]


def common_aspects() -> list[list[str]]:
    """For each aspect, a line of words in each language."""
    return _word_lists()["aspects"]


def vague_nouns() -> list[str]:
    return split_words(_word_lists()["vague"])


@cache
def _word_lists() -> dict[str, Any]:
    return tomllib.loads((files("sayso.themes") / "common_aspects.toml").read_text(encoding="utf-8"))


def split_words(line: str) -> list[str]:
    return [word.strip() for word in re.split("[,/]", line)]


def _gram(word: str) -> Gram:
    return tuple(keys(word))
