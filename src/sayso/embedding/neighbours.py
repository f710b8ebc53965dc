"""Which vectors lie near which."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.numerics import Floats, Ints, unit

_ROWS_AT_ONCE = 500
_MOST_NEIGHBOURS = 13
# The neighbours of every vector are looked for among at most this many, so that time grows in line.
MOST_COMPARED = 4_000


@dataclass(frozen=True)
class Space:
    """Vectors without what a whole collection has in common, so that only its differences count."""

    mean: Floats
    ignored: Floats  # directions that count for nothing: rows of length 1, at right angles to each other

    @classmethod
    def around(cls, mean: Floats, ignoring: Floats | None = None) -> Self:
        ignored = mean[None][:0] if ignoring is None else np.linalg.qr(ignoring.T)[0].T
        # A little of the mean stays, or texts that all say the same would be left with nothing but noise.
        return cls(0.9 * mean, ignored)

    def place(self, vectors: Floats) -> Floats:
        centred = vectors - self.mean
        return unit(centred - centred @ self.ignored.T @ self.ignored)

    def place_names(self, vectors: Floats) -> Floats:
        """A name is not one of the collection's texts, and has only some of what they have in common."""
        return self.place(vectors + self.mean / 2)


@dataclass(frozen=True)
class Smoother:
    """Moves a vector toward its neighbours, which cancels its own choice of words and keeps what it is about."""

    references: Floats
    smoothed: Floats  # each of the references, averaged twice with its neighbours

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        from scipy import sparse

        if len(vectors) > MOST_COMPARED:
            vectors = vectors[np.random.default_rng(0).permutation(len(vectors))[:MOST_COMPARED]]
        # Copies would be each other's only neighbours. Two are kept, to show that it recurs.
        _, firsts, copies = np.unique(vectors[:, :16].round(5), axis=0, return_index=True, return_counts=True)
        vectors = vectors[np.sort(np.r_[firsts, firsts[copies > 1]])]
        size, count = len(vectors), _neighbour_count(len(vectors))
        links = np.ones(size * count, np.float32), nearest(vectors, vectors, count).ravel(), np.arange(size + 1) * count
        graph = sparse.csr_array(links, (size, size))
        graph = graph + graph.T
        return cls(vectors, unit(graph @ unit(graph @ vectors)))

    def smooth(self, vectors: Floats) -> Floats:
        closest = nearest(vectors, self.references, 1 + _neighbour_count(len(self.references)) // 5)
        return unit(vectors + unit(self.smoothed[closest].sum(axis=1)))


def centre_of(vectors: Floats) -> Floats:
    return unit(vectors.sum(axis=0))


def nearest(queries: Floats, vectors: Floats, count: int) -> Ints:
    """For each query, the positions of the `count` most similar vectors, nearest first."""
    found = np.zeros((len(queries), count), np.intp)
    for start in range(0, len(queries), _ROWS_AT_ONCE):
        distances, own = -queries[start : start + _ROWS_AT_ONCE] @ vectors.T, found[start : start + _ROWS_AT_ONCE]
        if count > _MOST_NEIGHBOURS:
            own[:] = np.argpartition(distances, count - 1, axis=1)[:, :count]
            own[:] = np.take_along_axis(own, np.take_along_axis(distances, own, 1).argsort(axis=1), 1)
            continue
        for column in own.T:  # for a few, this is several times as fast
            column[:] = distances.argmin(axis=1)
            distances[np.arange(len(own)), column] = np.inf
    return found


def _neighbour_count(size: int) -> int:
    return min(_MOST_NEIGHBOURS, max(2, round(size**0.5)), size)
