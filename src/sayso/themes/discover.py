"""What a collection of texts is about, found with no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.errors import SaysoError
from sayso.numerics import Floats
from sayso.progress import ProgressTracker
from sayso.schema import MAX_CATEGORIES, Category, Progress, Task, text_key
from sayso.themes import aspects, clusters
from sayso.themes.embedding import CachedEmbedder
from sayso.themes.naming import Describer
from sayso.themes.pieces import has_words, phrases_of, sample_pieces, stream_pieces, whole
from sayso.themes.theme import Description, Theme, members_of, themes_of
from sayso.themes.tone import read_as_reviews
from sayso.themes.vocabulary import Vocabulary

FEWEST_TEXTS = 10


@dataclass(frozen=True)
class Discovery:
    themes: tuple[Theme, ...]  # largest first
    task: Task  # a review can be in several themes, and a multi-class text in one
    text_count: int  # the texts that were read. Those with no word in them are not
    unassigned: int  # how many of them fit no theme

    @property
    def unassigned_share(self) -> float:
        return self.unassigned / self.text_count

    def categories(self) -> tuple[Category, ...]:
        return tuple(theme.category() for theme in self.themes)

    def to_dict(self) -> dict[str, Any]:
        themes = [theme.to_dict() for theme in self.themes]
        return {"task": self.task.value, "texts": self.text_count, "unassigned": self.unassigned, "themes": themes}


@dataclass(frozen=True)
class _Groups:
    """What was learnt from the sample. A match says how typical of each group each piece is, or is 0."""

    descriptions: list[Description]
    sample_match: Floats
    match: Callable[[Floats], Floats]


def discover(
    texts: Sequence[str],
    count: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    *,
    task: Task | None = None,
    embedder: Embedder | None = None,
    sample_only: bool = False,
) -> Discovery:
    """At most `count` themes. They are learnt from a sample, and then, unless `sample_only`, get the other texts."""
    rows = [row for row, text in enumerate(texts) if has_words(text)]
    _check([texts[row] for row in rows], count)
    embedder = embedder or CachedEmbedder.for_texts(texts)
    task = task or (Task.REVIEW if read_as_reviews(texts, embedder) else Task.MULTI_CLASS)
    by_phrase = task is not Task.MULTI_CLASS
    cut, most = (phrases_of, aspects.MOST_PHRASES) if by_phrase else (whole, clusters.MOST_TEXTS)
    sample, others = sample_pieces(texts, rows, cut, most)
    sampled = len(rows) - len(others)
    others = [] if sample_only else others

    tracker = ProgressTracker(1.2 * sampled + len(others), progress)
    vectors = embedder.embed(sample.strings, tracker.step("Reading the texts", sampled))
    tracker.step("Finding themes", 0.2 * sampled)
    vocabulary = Vocabulary(sample.strings)
    groups = _aspects(vocabulary, vectors, count, embedder) if by_phrase else None
    groups = groups or _clusters(vocabulary, vectors, count, embedder)

    members = [members_of(sample, groups.sample_match)]
    if others:
        report = tracker.step("Sorting the other texts", len(others))
        for pieces, done in stream_pieces(texts, others, cut):
            members.append(members_of(pieces, groups.match(embedder.embed(pieces.strings))))
            report(done)
    themes = themes_of(groups.descriptions, members)
    text_count = sampled + len(others)
    return Discovery(themes, task, text_count, text_count - len({row for theme in themes for row in theme.rows}))


def _check(texts: Sequence[str], count: int | None) -> None:
    if count is not None and not 1 <= count <= MAX_CATEGORIES:
        raise SaysoError(
            "bad-count",
            "{@count} is {count:,}. Give a number from 1 to {most}, or leave it out to let sayso choose.",
            count=count,
            most=MAX_CATEGORIES,
        )
    different: set[str] = set()
    for text in texts:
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


def _aspects(vocabulary: Vocabulary, vectors: Floats, count: int | None, embedder: Embedder) -> _Groups | None:
    found = aspects.find_aspects(vocabulary, vectors, count, embedder)
    if found is None:
        return None
    placed = found.space.place(vectors)
    match = found.match(placed)
    kept = np.flatnonzero(match.any(axis=0))
    describer = Describer([np.flatnonzero(match[:, at]) for at in kept], vocabulary, placed, found.space, embedder)
    chosen = [found.aspects[at] for at in kept]
    named = [describer.describe_as(place, aspect.name, aspect.words) for place, aspect in enumerate(chosen)]
    return _Groups(named, match[:, kept], lambda others: found.match(found.space.place(others))[:, kept])


def _clusters(vocabulary: Vocabulary, vectors: Floats, count: int | None, embedder: Embedder) -> _Groups:
    found = clusters.find_clusters(vectors, count)
    if found is None:
        raise SaysoError(
            "no-themes", "No subject recurs in these texts. Add more texts, or write the categories yourself."
        )
    described = Describer(found.groups, vocabulary, found.space.place(vectors), found.space, embedder).describe()
    return _Groups(described, found.own_match, found.match)
