"""The pieces of texts that are grouped: their phrases, or the texts whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.text.phrases import split_phrases, trimmed
from sayso.themes.vectors import Positions

Cutter = Callable[[str], list[str]]

# So that one very long text cannot fill a sample.
_CHARACTERS_READ = 5_000
_PIECES_AT_ONCE = 2_000


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def phrases_of(text: str) -> list[str]:
    text = text[:_CHARACTERS_READ]
    return list(filter(has_words, (text[slice(*trimmed(text, *span))] for span in split_phrases(text))))


def whole(text: str) -> list[str]:
    return [text] if has_words(text) else []


@dataclass(frozen=True)
class Pieces:
    strings: list[str]
    rows: Positions  # the text that each comes from

    @classmethod
    def of(cls, pairs: Sequence[tuple[int, str]]) -> Self:
        return cls([string for _, string in pairs], np.array([row for row, _ in pairs], dtype=np.intp))

    def __len__(self) -> int:
        return len(self.strings)


def sample_pieces(texts: Sequence[str], rows: Iterable[int], cut: Cutter, most: int) -> tuple[Pieces, list[int]]:
    """About `most` pieces, from rows taken at random, and the rows that were left out."""
    shuffled = np.random.default_rng(0).permutation(list(rows)).tolist()
    pairs: list[tuple[int, str]] = []
    taken = 0
    while taken < len(shuffled) and len(pairs) < most:
        row = shuffled[taken]
        pairs += [(row, piece) for piece in cut(texts[row])]
        taken += 1
    return Pieces.of(sorted(pairs, key=lambda pair: pair[0])), sorted(shuffled[taken:])


def stream_pieces(texts: Sequence[str], rows: Sequence[int], cut: Cutter) -> Iterator[tuple[Pieces, float]]:
    """The pieces of all these rows, a batch at a time, each with the share of the rows that is then done."""
    pairs: list[tuple[int, str]] = []
    for done, row in enumerate(rows, 1):
        pairs += [(row, piece) for piece in cut(texts[row])]
        if pairs and (len(pairs) >= _PIECES_AT_ONCE or done == len(rows)):
            yield Pieces.of(pairs), done / len(rows)
            pairs = []
