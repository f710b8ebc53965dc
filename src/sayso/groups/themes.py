"""What a collection of texts is about, found with no labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import MOST_COMPARED, Space
from sayso.errors import Naming, SaysoError, as_keyword
from sayso.groups.aspects import MOST_PHRASES, find_aspects
from sayso.groups.clusters import LEAST_SIMILARITY, find_clusters
from sayso.groups.group import Group, typical_quotes
from sayso.groups.mentions import ANSWERED_FROM
from sayso.groups.naming import Namer
from sayso.groups.probes import read_as_reviews, tone_directions
from sayso.groups.rules import Rules
from sayso.groups.terms import Terms
from sayso.numerics import Flags, Floats, Ints, log_odds
from sayso.schema import MAX_CATEGORIES, Category, Finding, Task, text_key
from sayso.text.tokens import content_words

FEWEST_TEXTS = 10
_MOST_CLUSTERS = 40  # more than a person would read
_EXAMPLES = 5
_KEYWORDS = 6


@dataclass(frozen=True)
class Discovery:
    themes: tuple[Group, ...]  # largest first
    task: Task  # a review can be in several themes, and a multi-class text in one
    text_count: int  # the texts that were read. Those with no word in them are not
    unassigned: int  # how many of them fit no theme
    text_columns: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def unassigned_share(self) -> float:
        return self.unassigned / self.text_count

    def categories(self) -> tuple[Category, ...]:
        return tuple(theme.category() for theme in self.themes)

    def to_dict(self, naming: Naming = as_keyword) -> dict[str, Any]:
        return {
            "task": self.task.value,
            "texts": self.text_count,
            "unassigned": self.unassigned,
            "text_columns": list(self.text_columns),
            "findings": [finding.to_dict(naming) for finding in self.findings],
            "themes": [theme.to_dict() for theme in self.themes],
        }


def find_themes(index: PhraseIndex, count: int | None = None, task: Task | None = None) -> Discovery:
    """At most `count` themes. They are learnt from a sample, and then get their texts from the whole index."""
    check_count(count)
    _check_texts(index.texts)
    task = task or (Task.REVIEW if read_as_reviews(index) else Task.MULTI_CLASS)
    themes = [] if task is Task.MULTI_CLASS else _aspects(index, count)
    themes = themes or _clusters(index, index.whole_texts if task is Task.MULTI_CLASS else index, count)
    if not themes:
        raise SaysoError(
            "no-themes", "No subject recurs in these texts. Add more texts, or write the categories yourself."
        )
    read, assigned = len(index.whole_texts), len({row for theme in themes for row in theme.rows})
    return Discovery(tuple(sorted(themes, key=lambda theme: -theme.size)), task, read, read - assigned)


def check_count(count: int | None) -> None:
    if count is not None and not 1 <= count <= MAX_CATEGORIES:
        template = "{@count} is {count:,}. Give a number from 1 to {most}, or leave it out to let sayso choose."
        raise SaysoError("bad-count", template, count=count, most=MAX_CATEGORIES)


def _check_texts(texts: Sequence[str]) -> None:
    different: set[str] = set()
    for text in filter(None, texts):
        different.add(text_key(text))
        if len(different) == FEWEST_TEXTS:
            return
    raise SaysoError(
        "too-few-texts",
        "Finding themes takes at least {fewest} different texts, and this data has {found}. Add more texts, or write "
        "the categories yourself.",
        fewest=FEWEST_TEXTS,
        found=len(different),
    )


def _aspects(index: PhraseIndex, count: int | None) -> list[Group]:
    """A theme of reviews is a category like any other, and finds its phrases by the same rules."""
    sample = index.sample(MOST_PHRASES)
    terms, categories = Terms(sample.strings, most_words=3), []
    for aspect in find_aspects(terms, sample.vectors(), count, index.embedder):
        used = sorted((word for word in aspect.words if word in terms.holders), key=lambda w: -len(terms.holders[w]))
        categories.append(Category(aspect.name, ", ".join(map(terms.spelling, used[:_KEYWORDS]))))
    if not categories:
        return []
    logits, space = (
        Rules.of(categories, index).named_logits(index),
        Space.around(index.mean, tone_directions(index.embedder)),
    )
    # Themes are found together, so a phrase that fits two goes to the better. One with a theme's word is always in it.
    scores, has_words = (
        logits - log_odds(np.array(ANSWERED_FROM)),
        np.stack([_holders(index, one.description) for one in categories], 1),
    )
    scores[(scores < scores.max(axis=1, keepdims=True)) & ~has_words] = -1
    scores[has_words] = scores[has_words].clip(0)
    themes = []
    for category, members in zip(categories, (_members(index, column) for column in scores.T), strict=True):
        if len(members):
            themes.append(_theme(category.name, tuple(category.description.split(", ")), index, index, members, space))
    return themes


def _holders(index: PhraseIndex, words: str) -> Flags:
    own = set(content_words(words))
    return index.words.max_by_phrase(np.array([word in own for word in index.words.spellings], bool)) > 0


def _clusters(index: PhraseIndex, units: PhraseIndex, count: int | None) -> list[Group]:
    sample, space = units.sample(MOST_COMPARED), Space.around(units.mean)
    if not (clusters := find_clusters(sample.vectors(), space, count, _MOST_CLUSTERS)):
        return []
    labels, similarity = clusters.assign(sample, np.arange(len(sample)))
    labels[similarity < LEAST_SIMILARITY] = -1
    kept = [label for label in range(len(clusters.centres)) if np.count_nonzero(labels == label) > 1]
    if not kept:
        return []
    groups = [np.flatnonzero(labels == label) for label in kept]
    names = Namer(groups, Terms(sample.strings), space.place(sample.vectors()), space, index.embedder).names()
    if sample is not units:
        labels, similarity = clusters.assign(units, np.arange(len(units)))
    scores = (np.where(labels == label, similarity - LEAST_SIMILARITY, -1) for label in kept)
    return [_theme(*name, index, units, _members(units, own), space) for name, own in zip(names, scores, strict=True)]


def _members(units: PhraseIndex, scores: Floats) -> Ints:
    best = units.best_phrases(scores)
    return best[scores[best] >= 0]


def _theme(
    name: str, keywords: tuple[str, ...], index: PhraseIndex, units: PhraseIndex, members: Ints, space: Space
) -> Group:
    examples = tuple(quote.text for quote in typical_quotes(index, units, members, space, _EXAMPLES))
    return Group(name, keywords, len(members), tuple(units.owners[members].tolist()), examples)
