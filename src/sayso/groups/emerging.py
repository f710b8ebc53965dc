"""Groups of similar texts that are far commoner in a period than before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space
from sayso.groups.group import Group, typical_quotes
from sayso.groups.naming import Namer
from sayso.groups.scan import FEWEST_TEXTS, find_crowds
from sayso.groups.terms import Terms
from sayso.numerics import Ints
from sayso.schema import text_key

_FEWEST_EARLIER = 30
_MOST_PHRASES = 24_000
_MOST_NAMED_AMONG = 3_000  # earlier phrases, which show what wording is usual
_LONG_TICKET = 300  # characters
# Two people do not write this many characters alike, so a repeat is one text sent twice.
_LONG_ENOUGH_TO_BE_A_COPY = 60


@dataclass(frozen=True)
class EmergingGroup(Group):
    """`rows` has the period's texts only."""

    share: float  # of the period's texts
    earlier_share: float  # of the texts before it
    p_value: float  # the chance that shuffled dates give any group as strong


def find_emerging(
    index: PhraseIndex, recent: Sequence[int], earlier: Sequence[int], *, are_reviews: bool
) -> tuple[EmergingGroup, ...]:
    """Strongest first. `recent` and `earlier` are positions among the texts: of the period's, and of those before."""
    recent, earlier = _without_copies(index, recent), _without_copies(index, earlier)
    if len(recent) < FEWEST_TEXTS or len(earlier) < _FEWEST_EARLIER:
        return ()
    is_long = np.median([len(index.texts[row]) for row in recent]) > _LONG_TICKET
    units = index if are_reviews or is_long else index.whole_texts
    new = _sample(units, recent, _MOST_PHRASES // 2)
    old = _sample(units, earlier, _MOST_PHRASES - len(new))
    vectors = units.vectors(np.r_[new, old])
    space = Space.around(vectors.mean(axis=0))
    placed = space.place(vectors)
    rows, owners = np.unique(units.owners[np.r_[new, old]], return_inverse=True)
    if not (crowds := find_crowds(placed, owners, np.isin(rows, recent))):
        return ()

    centres, edges = np.stack([one.centre for one in crowds]), np.array([one.least_similarity for one in crowds])
    scores = units.map_vectors(lambda vectors: space.place(vectors) @ centres.T - edges)
    named = np.r_[new, old[:_MOST_NAMED_AMONG]]
    groups = [np.flatnonzero(column >= 0) for column in scores[new].T]
    names = Namer(groups, Terms([units.strings[at] for at in named]), placed, space, index.embedder).names()
    found = []
    for name, column, crowd in zip(names, scores.T, crowds, strict=True):
        best = units.best_phrases(column)
        members, before = (best[(column[best] >= 0) & np.isin(units.owners[best], one)] for one in (recent, earlier))
        examples = tuple(quote.text for quote in typical_quotes(index, units, members, space, 5))
        group = *name, len(members), tuple(units.owners[members].tolist()), examples
        found.append(EmergingGroup(*group, len(members) / len(recent), len(before) / len(earlier), crowd.p_value))
    return tuple(found)


def _sample(units: PhraseIndex, rows: Sequence[int], most: int) -> Ints:
    """The phrases of some of these texts, taken at random."""
    shuffled = np.random.default_rng(0).permutation(rows)
    return units.phrases_of(shuffled[: 1 + np.searchsorted(np.cumsum(np.diff(units.bounds)[shuffled]), most)])


def _without_copies(index: PhraseIndex, rows: Sequence[int]) -> list[int]:
    texts = {row: index.texts[row] for row in rows if index.texts[row]}
    keys = (text_key(text) if len(text) >= _LONG_ENOUGH_TO_BE_A_COPY else row for row, text in texts.items())
    return list(dict(zip(keys, texts, strict=True)).values())
