"""What reviews might be about: the common aspects that their words point to, and their own nouns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.groups.probes import common_aspects, is_vague, split_words
from sayso.groups.terms import Terms
from sayso.text.ngrams import MOSTLY, Gram
from sayso.text.scripts import is_english, script_of
from sayso.text.stop_words import NEVER_LAST, TOO_BLAND
from sayso.text.tokens import BREAK, is_unspaced, keys

_MOST_NOUNS = 200
_MOST_WORDS_TO_TRANSLATE = 600
_SAME_MEANING = 0.8
_ARTICLES = frozenset(keys("the a an my our your their no der die das den le la les el los las il o os het de"))
_POINTERS = frozenset(("this", "these"))
# Chinese has no articles. There a noun starts a clause or follows 的, and a word like "very" comes next.
_BEFORE_CHINESE = frozenset((BREAK, "的", "是"))
_AFTER_CHINESE = frozenset("很不也还比挺非太都是有特超蛮真")
_KOREAN_P_ARTICLES = "이가을를도"
_OCCURRENCES_READ = 200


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
    nouns = islice((gram for gram, _ in counts.most_common() if _is_noun(gram, terms)), _MOST_NOUNS)
    heads = (_head(noun, counts) for noun in nouns if noun not in spoken_for and noun[-1] not in subjects)
    own = {terms.spelling(noun): [noun] for noun in heads if noun not in spoken_for and noun[-1] not in subjects}
    firsts, lasts = (is_vague([name.split()[end] for name in own], embedder) for end in (0, -1))
    own = {name: own[name] for name, first, last in zip(own, firsts, lasts, strict=True) if not (first or last)}
    return [
        Aspect(name, words, sorted({at for word in words for at in terms.holders.get(word, ())}), name in common)
        for name, words in (own | common).items()
        if name in common or not _is_the_thing_reviewed(words[0], terms)
    ]


def _head(noun: Gram, counts: Counter[Gram]) -> Gram:
    """ "Big bed" is only one way to speak of the bed, while "sound card" may be the only way to speak of that card."""
    commoner = max(((word,) for word in noun), key=counts.__getitem__)
    is_initials = commoner[0].isascii() and len(commoner[0]) < 3
    return noun if is_unspaced(noun[0]) or is_initials or counts[noun] > MOSTLY * counts[commoner] else commoner


def things_reviewed(terms: Terms, counts: Counter[Gram]) -> list[str]:
    """Words like "shoes" and "hotel", which turn up in phrases about every aspect."""
    listed = {_gram(word) for lines in common_aspects() for word in split_words(lines[0])}
    words = [gram for gram, _ in counts.most_common(50) if len(gram) == 1 and gram not in listed]
    return [terms.spelling(word) for word in words if _is_the_thing_reviewed(word, terms)][:5]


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
        gram for gram, _ in counts.most_common() if len(gram) == 1 or (is_unspaced(gram[0]) and _is_noun(gram, terms))
    ]
    grams = [gram for gram in grams if gram[0] not in _ARTICLES][:_MOST_WORDS_TO_TRANSLATE]
    spellings = [terms.spelling(gram) for gram in grams]
    vectors = embedder.embed(spellings)
    # Where nouns cannot be told from other words, any word may be a name.
    nouns = {at for at, gram in enumerate(grams) if _is_noun(gram, terms)} or set(range(len(grams)))
    for english, *_ in common_aspects():
        alike = vectors @ embedder.embed(split_words(english)).T
        found = np.flatnonzero(alike.max(axis=1) >= _SAME_MEANING).tolist()
        if names := [at for at in found if at in nouns]:
            best = max(names, key=lambda at: alike[at, 0] * counts[grams[at]] ** 0.1)
            yield spellings[best], [grams[at] for at in found]


def _gram(word: str) -> Gram:
    return tuple(keys(word))


def _is_noun(gram: Gram, terms: Terms) -> bool:
    if is_unspaced(gram[0]):
        around = _neighbours(gram, terms)
        uses = [before in _BEFORE_CHINESE and after in _AFTER_CHINESE for before, after in around]
        return len(gram) <= 4 and _share(uses) >= 0.15 and not TOO_BLAND & {gram[0], gram[-1]}
    if len(gram) > 2 or not TOO_BLAND.isdisjoint(gram) or not _ARTICLES.isdisjoint(gram):
        return False
    if "가" <= gram[-1][-1] <= "힣":
        strings = [terms.strings[position] for position in terms.holders[gram][:_OCCURRENCES_READ]]
        uses = [any(f"{gram[-1]}{particle} " in string for particle in _KOREAN_P_ARTICLES) for string in strings]
        return len(gram) == 1 and _share(uses) >= 0.2
    around = _neighbours(gram, terms)
    return _share([before in _ARTICLES and (after == BREAK or after in NEVER_LAST) for before, after in around]) >= 0.12


def _is_the_thing_reviewed(gram: Gram, terms: Terms) -> bool:
    """People write "these shoes" and "this hotel", but "the laces" and "the breakfast"."""
    uses = [before in _POINTERS for before, _ in _neighbours(gram, terms)]
    return sum(uses) >= 3 and _share(uses) >= 0.09


def _neighbours(gram: Gram, terms: Terms) -> list[tuple[str, str]]:
    """The token before and the token after, in each phrase that holds the gram."""
    found = []
    for position in terms.holders[gram][:_OCCURRENCES_READ]:
        tokens = (BREAK, *terms.tokens[position], BREAK)
        start = next(start for start in range(len(tokens)) if tokens[start : start + len(gram)] == gram)
        found.append((tokens[start - 1], tokens[start + len(gram)]))
    return found


def _share(uses: Sequence[bool]) -> float:
    return sum(uses) / len(uses)
