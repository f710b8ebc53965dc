"""A short name and keywords for each group, taken from its own texts."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.embedding.neighbours import Space, centre_of
from sayso.groups.terms import Terms, length_of
from sayso.numerics import Floats, Ints
from sayso.text.ngrams import Gram
from sayso.text.stop_words import NEVER_FIRST, NEVER_LAST, TOO_BLAND
from sayso.text.tokens import content_words, is_unspaced, keys

_CANDIDATES = 50
_KEYWORDS = 6
_NAMES_THE_WHOLE = 0.4  # the share of a group's texts that must use a term
_SECOND_NAMES_TRIED = 20
_ANOTHER_SUBJECT = 0.6  # similarity
_STEM = 5  # letters
_ARTICLE = re.compile(r"\b(?:an?|the|my|our|your) ")
# A run of words with one of these in it is a scrap of a sentence, and not a name.
_NOT_IN_A_NAME = frozenset(keys("and but so if why that this it i i'm me you do does did can will would want need n"))


@dataclass(frozen=True)
class _Term:
    gram: Gram
    text: str
    holders: frozenset[int]  # all the phrases that hold it, in the group or not


class Namer:
    """`vectors` are those of the terms' strings, placed in `space`."""

    def __init__(self, groups: Sequence[Ints], known: Terms, vectors: Floats, space: Space, embedder: Embedder) -> None:
        self._groups, self._known, self._vectors = groups, known, vectors
        self._centres = np.stack([centre_of(vectors[group]) for group in groups])
        self._space, self._embedder = space, embedder

    def names(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each group's name and keywords. No two names are the same, and earlier groups choose first."""
        used: set[frozenset[str]] = set()
        named = []
        for place, group in enumerate(self._groups):
            scores = self._scores(self._candidates(group), place)
            terms = _ranked(scores)
            ranked = _ranked(scores | self._scores(self._pairs(terms, group), place))
            ranked = [term for term in ranked if _words_of(term.gram) not in used]
            name = self._name(ranked, group) if ranked else self._telling_word(place)
            name = f"{name} ({place + 1})" if _words_of(keys(name)) in used else name
            used |= {_words_of(keys(name)), *(_words_of(term.gram) for term in ranked[:1])}
            named.append((name, _keywords(terms, may_overlap=True)))
        return named

    def keywords(self, place: int, words: Collection[Gram] = ()) -> tuple[str, ...]:
        """For a group that has its name, and perhaps words that are known to belong to it."""
        group = self._groups[place]
        members = set(group.tolist())
        counts = {word: len(members.intersection(self._known.holders.get(word, ()))) for word in words}
        own = sorted((word for word in words if counts[word]), key=lambda word: -counts[word])
        terms = [*map(self._term, own[: _KEYWORDS - 2]), *_ranked(self._scores(self._candidates(group), place))]
        return _keywords(terms, may_overlap=False)

    def _telling_word(self, place: int) -> str:
        """Where no word recurs, as among a few texts in several languages."""
        strings = [self._known.strings[at] for at in self._groups[place][:_CANDIDATES]]
        words = [word for string in strings for word in content_words(string)] or strings
        return words[int((self._place(words) @ self._centres[place]).argmax())][:_CANDIDATES]

    def _name(self, ranked: Sequence[_Term], group: Ints) -> str:
        """The best term. If that speaks for only one part of the group, a term for the other part is added."""
        members = frozenset(group.tolist())
        named, chosen = ranked[0].holders & members, [ranked[0]]
        if len(named) < _NAMES_THE_WHOLE * len(group):
            centre = centre_of(self._vectors[list(named)])
            for term in ranked[1:_SECOND_NAMES_TRIED]:
                held = term.holders & members
                is_large = len(held - named) >= max(6, len(group) / 10, len(named) / 3)
                is_new = stems_of(term.gram).isdisjoint(stems_of(ranked[0].gram))
                if is_large and is_new and centre_of(self._vectors[list(held)]) @ centre < _ANOTHER_SUBJECT:
                    chosen.append(term)
                    break
        return " / ".join(_ARTICLE.sub("", term.text) for term in chosen)

    def _place(self, strings: list[str]) -> Floats:
        return self._space.place(self._embedder.embed(strings))

    def _candidates(self, group: Ints) -> list[_Term]:
        """The words and phrases that are common in the group, and rarer elsewhere."""
        holders = self._known.holders
        counts = self._known.recurring(group.tolist(), fewest=2)
        grams = [gram for gram in counts if _NOT_IN_A_NAME.isdisjoint(gram)]
        grams.sort(key=lambda gram: -(counts[gram] ** 2) / len(holders[gram]) ** 0.7)
        return [self._term(gram) for gram in grams[:_CANDIDATES]]

    def _term(self, gram: Gram) -> _Term:
        return _Term(gram, self._known.spelling(gram), frozenset(self._known.holders[gram]))

    def _pairs(self, terms: Sequence[_Term], group: Ints) -> list[_Term]:
        """Two terms that often come together, but seldom side by side: "top-up" and "pending"."""
        members = frozenset(group.tolist())
        short = [term for term in terms if length_of(term.gram) <= 2 and term.gram[0] not in NEVER_LAST]
        common = [term for term in short if len(term.holders & members) > len(group) / 5]
        pairs, taken = [], {_words_of(term.gram) for term in terms}
        for one, other in combinations(common[:8], 2):
            both = one.holders & other.holders
            is_new = (
                stems_of(one.gram).isdisjoint(stems_of(other.gram)) and _words_of(one.gram + other.gram) not in taken
            )
            if is_new and len(both & members) > max(4, len(group) / 4):
                tokens = [self._known.tokens[at] for at in both & members]
                in_order = mean(held.index(one.gram[0]) < held.index(other.gram[0]) for held in tokens) >= 0.5
                first, second = (one, other) if in_order else (other, one)
                space = "" if is_unspaced(first.gram[-1]) else " "
                pairs.append(_Term(first.gram + second.gram, first.text + space + second.text, both))
        return pairs

    def _scores(self, terms: Sequence[_Term], place: int) -> dict[_Term, float]:
        """High for a short term that means what the group means, that it often uses, and that other texts do not."""
        members = frozenset(self._groups[place].tolist())
        alike = self._place([term.text for term in terms]) @ self._centres.T
        own, rival = alike[:, place], np.delete(alike, place, axis=1).max(axis=1, initial=0)
        scores = {}
        for at in np.flatnonzero(own >= 0.45 * own.max(initial=0)).tolist():
            term, held = terms[at], terms[at].holders & members
            meaning = float(own[at] - 0.3 * rival[at])
            usage = 0.06 * math.log(len(held)) + 0.1 * math.log(len(held) / len(term.holders))
            # "Arrived" is a poor name for texts that say "never arrived".
            negated = mean(self._known.is_negated(term.gram[0], position) for position in held)
            is_rare = len(held) < len(members) / 8
            scores[term] = meaning + usage - 0.04 * length_of(term.gram) - 0.4 * negated - 0.1 * is_rare
        return scores


def _ranked(scores: dict[_Term, float]) -> list[_Term]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _keywords(terms: Sequence[_Term], *, may_overlap: bool) -> tuple[str, ...]:
    """Terms that each bring a new word. Without overlap, "good fit" and "fits well" do not follow "fit"."""
    keywords: list[str] = []
    seen: set[str] = set()
    for term in terms:
        stems = stems_of(term.gram)
        if stems - seen and (may_overlap or stems.isdisjoint(seen)):
            keywords.append(term.text)
            seen |= stems
    return tuple(keywords[:_KEYWORDS])


def stems_of(tokens: Sequence[str]) -> set[str]:
    return {word[:_STEM] for token in tokens for word in token.split("-") if word not in TOO_BLAND}


def _words_of(tokens: Sequence[str]) -> frozenset[str]:
    """What is the same in "pending top-up" and "the top up is pending"."""
    return frozenset(word for token in tokens for word in token.split("-") if word not in NEVER_FIRST)
