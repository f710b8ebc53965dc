"""What is new in the latest texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.api.grouping import are_reviews
from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space, centre_of
from sayso.groups.checks import Issue
from sayso.groups.emerging import EmergingGroup, find_emerging
from sayso.groups.group import Quote
from sayso.numerics import Floats
from sayso.server.weekly import alerts
from sayso.server.weekly.models import AlertKind
from sayso.server.weekly.window import Window
from sayso.server.workspace.insights import indexing, stored
from sayso.server.workspace.models import Project
from sayso.text.masking import HIDDEN, masked

_QUOTES, _LONGEST_QUOTE = 3, 200
# Two groups of texts are one issue if what their most typical texts share is this similar.
_SAME_ISSUE, _TYPICAL_TEXTS = 0.65, 30
_WORD = re.compile(r"[^\W_]+")

Place = tuple[int, int, int]  # a text, and a span of it


@dataclass(frozen=True)
class News:
    """It becomes an alert, unless one with this kind and subject is remembered."""

    kind: AlertKind
    subject: str
    title: str
    message: str
    rows: list[int]  # ids
    quotes: list[Place] = field(default_factory=list)
    keywords: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, kind: AlertKind, subject: str, title: str, message: str, places: Sequence[Place], texts: Corpus
    ) -> Self:
        """`places` go by position, the most typical first."""
        by_id = [(texts.predictions[at].row, start, min(end, start + _LONGEST_QUOTE)) for at, start, end in places]
        return cls(kind, subject, title, message, [row for row, _, _ in by_id[: alerts.MOST_ROWS]], by_id[:_QUOTES])


class Wording:
    """A name or a keyword may hold a piece of an address or a number, which only its text shows to be one."""

    def __init__(self, corpus: Corpus) -> None:
        texts = [(one.text, masked(one.text)) for one in corpus.predictions]
        hidden = {word for text, shown in texts if text != shown for word in _WORD.findall(text.casefold())}
        self._private = hidden.difference(*(_WORD.findall(shown.casefold()) for _, shown in texts if hidden))

    def masked(self, name: str) -> str:
        def hide(word: re.Match[str]) -> str:
            return HIDDEN * len(word[0]) if word[0].casefold() in self._private else word[0]

        return _WORD.sub(hide, masked(name))


def find_new(project: Project, corpus: Corpus, issues: Sequence[Issue], window: Window) -> tuple[list[News], set[int]]:
    """Each new issue once, under its name among `issues` if it has one, and the positions of all their texts."""
    index, positions = indexing.index_of(project, corpus), stored.positions_in(corpus)
    groups = find_emerging(index, window.recent, window.earlier, are_reviews=are_reviews(index, corpus))
    # A group's texts change from week to week, so it is known again by what they say.
    known = {
        alert.subject: centre_of(_shared_phrases(index, own)[1])
        for alert in alerts.remembered(project, AlertKind.NEW_ISSUE)
        if (own := [positions[row] for row in alert.rows if row in positions and index.texts[positions[row]]])
    }
    joined: dict[str, EmergingGroup] = {}
    for group in groups:
        centre = centre_of(_shared_phrases(index, group.rows)[1])
        similarity, subject = max(((float(centre @ other), name) for name, other in known.items()), default=(0, ""))
        if similarity < _SAME_ISSUE:
            subject = f"like #{corpus.predictions[group.rows[0]].row} of {len(positions)}"
            known[subject] = centre
        joined[subject] = _joined(joined[subject], group) if subject in joined else group

    news, explained = [], {position for group in groups for position in group.rows}
    for subject, group in joined.items():
        if issue := _listed_as(group, issues, set(window.recent)):
            explained.update(issue.rows)
        news.append(_told(subject, replace(group, name=(issue or group).name), index, corpus, window))
    return news, explained


def _shared_phrases(index: PhraseIndex, texts: Sequence[int]) -> tuple[list[int], Floats]:
    """A review says other things too, so each counts with its one phrase that is most like the other texts."""
    space, phrases = Space.around(index.mean), [index.phrases_of([text]) for text in texts[:_TYPICAL_TEXTS]]
    placed = [space.place(index.vectors(own)) for own in phrases]
    whole = np.concatenate(placed).sum(axis=0)
    best = [own[np.argmax(one @ (whole - one.sum(axis=0)))] for own, one in zip(phrases, placed, strict=True)]
    return best, space.place(index.vectors(best))


def _listed_as(group: EmergingGroup, issues: Sequence[Issue], recent: set[int]) -> Issue | None:
    def overlap(issue: Issue) -> float:
        own = recent.intersection(issue.rows)
        return len(own.intersection(group.rows)) / len(own.union(group.rows))

    return max((issue for issue in issues if overlap(issue) >= 0.5), key=overlap, default=None)


def _joined(group: EmergingGroup, other: EmergingGroup) -> EmergingGroup:
    rows = tuple(dict.fromkeys(group.rows + other.rows))
    return replace(group, rows=rows, size=len(rows), earlier_share=group.earlier_share + other.earlier_share)


def _told(subject: str, group: EmergingGroup, index: PhraseIndex, corpus: Corpus, window: Window) -> News:
    before, wording = f"{group.earlier_share:.1%}" if group.earlier_share else "none", Wording(corpus)
    message = (
        f"{group.size:,} of the {len(window.recent):,} {window.name} ({group.size / len(window.recent):.0%}) "
        f"mention it, against {before} of the {len(window.earlier):,} before."
    )
    quotes = (Quote.of(index, at) for at in _shared_phrases(index, group.rows)[0])
    places = [(one.row, one.start, one.end) for one in quotes]
    places += [(position, 0, 0) for position in group.rows[len(places) :]]
    title = f"{alerts.NEW_ISSUE}: {wording.masked(group.name)}"
    keywords = tuple(word for word in group.keywords if wording.masked(word) == word)
    return replace(News.of(AlertKind.NEW_ISSUE, subject, title, message, places, corpus), keywords=keywords)
