"""A named group of texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sayso.numerics import Floats
from sayso.schema import Category
from sayso.serialization import to_json
from sayso.themes.pieces import Pieces
from sayso.themes.vectors import Positions

# The row, the group and the score of each piece that is in a group.
Members = tuple[Positions, Positions, Floats]


@dataclass(frozen=True)
class Theme:
    name: str
    keywords: tuple[str, ...]
    size: int
    rows: tuple[int, ...]  # positions among the texts given, the most typical first
    examples: tuple[str, ...]  # short quotes, the most typical first

    def category(self) -> Category:
        return Category(self.name, ", ".join(self.keywords), self.examples)

    def to_dict(self) -> dict[str, Any]:
        return to_json(self)


@dataclass(frozen=True)
class Description:
    name: str
    keywords: tuple[str, ...]
    examples: tuple[str, ...]


def members_of(pieces: Pieces, match: Floats) -> Members:
    """`match` says how typical of each group each piece is, and is 0 where it is not in the group."""
    places, groups = np.nonzero(match)
    return pieces.rows[places], groups, match[places, groups]


def themes_of(descriptions: Sequence[Description], members: Iterable[Members]) -> tuple[Theme, ...]:
    """A theme for each group that has a description, largest first."""
    rows, groups, scores = map(np.concatenate, zip(*members, strict=True))
    order = np.argsort(-scores, kind="stable")
    rows, groups = rows[order], groups[order]
    themes = []
    for place, description in enumerate(descriptions):
        own = tuple(dict.fromkeys(rows[groups == place].tolist()))
        themes.append(Theme(description.name, description.keywords, len(own), own, description.examples))
    return tuple(sorted(themes, key=lambda theme: -theme.size))
