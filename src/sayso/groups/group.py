"""A named group of texts, and the quotes that show it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space, centre_of
from sayso.groups.naming import stems_of
from sayso.groups.terms import length_of
from sayso.numerics import Ints
from sayso.schema import Category
from sayso.serialization import to_json
from sayso.text.tokens import keys

_FEWEST_COMPARED, _MOST_COMPARED = 12, 200
_SHORT = 90  # characters


@dataclass(frozen=True, slots=True)
class Quote:
    """A phrase in the writer's own words. The offsets are into the text as given, which may have markup there."""

    row: int
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, index: PhraseIndex, phrase: int) -> "Quote":
        start, end = index.spans[phrase].tolist()
        return cls(int(index.owners[phrase]), start, end, " ".join(index.strings[phrase].split()))


@dataclass(frozen=True)
class Group:
    name: str
    keywords: tuple[str, ...]
    size: int
    rows: tuple[int, ...]  # positions among the index's texts, the surest first
    examples: tuple[str, ...]  # short quotes, the most typical first

    def category(self) -> Category:
        return Category(self.name, ", ".join(self.keywords), self.examples)

    def to_dict(self) -> dict[str, Any]:
        return to_json(self)


def typical_quotes(
    index: PhraseIndex,
    units: PhraseIndex,
    members: Ints,
    space: Space,
    count: int,
    tone: int | None = None,
    heading: str = "",
) -> tuple[Quote, ...]:
    """`members` are positions in `units`, the surest first. Those are the phrases of `index`, or its whole texts.

    With a `tone`, only phrases that have it are quoted.
    """
    members = members[
        np.sort(np.unique([units.strings[at].casefold() for at in members[: _MOST_COMPARED * 5]], return_index=True)[1])
    ]
    surest = members[: np.clip(len(members) // 2, _FEWEST_COMPARED, _MOST_COMPARED)]
    if not len(surest):
        return ()
    centre = centre_of(space.place(units.vectors(surest)))
    places = [(units, at) for at in surest.tolist()]
    if units is not index:  # a long text is quoted by one of its phrases
        long = [units.owners[at] for at in surest if len(units.strings[at]) > _SHORT]
        places = [(units, at) for at in surest.tolist() if len(units.strings[at]) <= _SHORT]
        places += [(index, at) for at in index.phrases_of(long).tolist()]
    places = list({source.strings[at].casefold(): (source, at) for source, at in reversed(places)}.values())[::-1]
    quotes = [Quote.of(*place) for place in places]
    vectors = space.place(np.vstack([source.vectors([at]) for source, at in places]))
    # One or two words are a keyword, and show nothing of how people write.
    scores = vectors @ centre - 0.3 * np.array(
        [length_of(keys(one.text)) < 4 or len(one.text) > _SHORT for one in quotes]
    )
    # A quote with a word of the heading is seen at once to support it.
    stems = stems_of(keys(heading))
    scores += 0.15 * np.array([min(len(stems & stems_of(keys(one.text))), 2) for one in quotes])
    if tone is not None:
        chances = np.array([source.tones[at, tone] for source, at in places])
        scores = np.where(chances > 0.5, scores + 0.3 * chances, -np.inf)
    chosen: list[int] = []
    while len(chosen) < count and scores.max() > -np.inf:
        chosen.append(int((scores - 0.4 * (vectors @ vectors[chosen].T).max(axis=1, initial=0)).argmax()))
        scores[[one.row == quotes[chosen[-1]].row for one in quotes]] = -np.inf
    return tuple(quotes[at] for at in chosen)
