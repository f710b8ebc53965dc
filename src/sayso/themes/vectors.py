"""Arithmetic on the vectors of texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sayso.numerics import Floats, unit

Positions = NDArray[np.intp]

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Space:
    """Vectors without what a whole collection has in common, so that only its differences count."""

    mean: Floats
    ignored: Floats  # directions that count for nothing: rows of length 1, at right angles to each other

    @classmethod
    def of(cls, vectors: Floats, ignoring: Floats | None = None) -> Self:
        ignored = vectors[:0] if ignoring is None else np.linalg.qr(ignoring.T)[0].T
        # A little of the mean stays, or texts that all say the same would be left with nothing but noise.
        return cls(0.9 * vectors.mean(axis=0), ignored)

    def place(self, vectors: Floats) -> Floats:
        centred = vectors - self.mean
        return unit(centred - centred @ self.ignored.T @ self.ignored)


def centre_of(vectors: Floats) -> Floats:
    return unit(vectors.sum(axis=0))


def nearest(queries: Floats, vectors: Floats, count: int) -> Positions:
    """For each query, the positions of the `count` most similar vectors, nearest first."""
    blocks = []
    for start in range(0, len(queries), _ROWS_AT_ONCE):
        distances = -queries[start : start + _ROWS_AT_ONCE] @ vectors.T
        found = np.argpartition(distances, count - 1, axis=1)[:, :count]
        blocks.append(np.take_along_axis(found, np.take_along_axis(distances, found, 1).argsort(axis=1), 1))
    return np.concatenate(blocks)
