"""Group texts that are each about one thing."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import silhouette_score

from sayso.numerics import Floats, unit
from sayso.themes.vectors import Positions, Space, centre_of, nearest

# Building the tree takes time and memory that grow with the square of this.
MOST_TEXTS = 4_000
# A text that is less like the rest of its group than this belongs to none.
_LEAST_SIMILARITY = 0.2

_MOST_NEIGHBOURS = 15
_COUNTS_TO_TRY = (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 21, 25, 30, 35, 40)
_SMALLEST_MEAN_SIZE = 4
_TEXTS_TO_JUDGE_A_COUNT = 1_500
# Of two ways to group that are about equally clear, the finer tells the user more.
_WORTH_OF_DOUBLING = 0.02
_NEAR_DUPLICATE = 0.9


@dataclass(frozen=True)
class Clusters:
    groups: list[Positions]  # largest first
    space: Space
    centres: Floats
    own_match: Floats  # as from `match`, for the texts that were grouped

    def match(self, vectors: Floats) -> Floats:
        """How like each group each text is: 0 but for the nearest, and there too if it is not near."""
        alike = self.space.place(vectors) @ self.centres.T
        is_nearest = np.arange(len(self.centres)) == alike.argmax(axis=1)[:, None]
        return np.where(is_nearest & (alike >= _LEAST_SIMILARITY), alike, 0)


def find_clusters(
    vectors: Floats, count: int | None = None, *, ignoring: Floats | None = None, same_from: float = _NEAR_DUPLICATE
) -> Clusters | None:
    """At most `count` groups, or as many as lie most clearly apart. Two that are `same_from` alike become one."""
    space = Space.of(vectors, ignoring)
    placed = space.place(vectors)
    groups = _groups(placed, count, same_from)
    if not groups:
        return None
    centres = np.stack([centre_of(placed[group]) for group in groups])
    match = np.zeros((len(vectors), len(groups)), dtype=np.float32)
    for place, group in enumerate(groups):
        match[group, place] = placed[group] @ centres[place]
    return Clusters(groups, space, centres, match)


def _groups(vectors: Floats, count: int | None, same_from: float) -> list[Positions]:
    tree = linkage(_smoothed(vectors), "ward")
    if count is None:
        limit = max(2, len(vectors) // _SMALLEST_MEAN_SIZE)
        counts = [count for count in _COUNTS_TO_TRY if count <= limit]
        scores = [_separation(vectors, fcluster(tree, count, "maxclust")) for count in counts]
        count = counts[int(np.argmax(scores + _WORTH_OF_DOUBLING * np.log2(counts)))]
    labels = fcluster(tree, count, "maxclust")
    groups = _merge_duplicates(vectors, [np.flatnonzero(labels == label) for label in np.unique(labels)], same_from)
    groups = [_without_strays(vectors, group) for group in groups]
    return sorted((group for group in groups if len(group) > 1), key=len, reverse=True)


def _smoothed(vectors: Floats) -> Floats:
    """Averaging each text with its neighbours cancels its own choice of words, and keeps what it is about."""
    size = len(vectors)
    count = min(_MOST_NEIGHBOURS, max(2, int(size**0.5 / 2)))
    starts = np.arange(0, size * count + 1, count)
    graph = sparse.csr_array((np.ones(size * count), nearest(vectors, vectors, count).ravel(), starts), (size, size))
    graph = graph + graph.T
    return unit(graph @ unit(graph @ vectors))


def _separation(vectors: Floats, labels: Positions) -> float:
    judged = np.random.default_rng(0).permutation(len(vectors))[:_TEXTS_TO_JUDGE_A_COUNT]
    if len(set(labels[judged])) < 2:
        return -1.0
    return float(silhouette_score(vectors[judged], labels[judged], metric="cosine"))


def _merge_duplicates(vectors: Floats, groups: list[Positions], same_from: float) -> list[Positions]:
    while len(groups) > 1:
        centres = np.stack([centre_of(vectors[group]) for group in groups])
        alike = np.triu(centres @ centres.T, 1)
        first, second = divmod(int(alike.argmax()), len(groups))
        if alike[first, second] < same_from:
            break
        groups[first] = np.concatenate([groups[first], groups.pop(second)])
    return groups


def _without_strays(vectors: Floats, group: Positions) -> Positions:
    own = vectors[group]
    the_others = unit(own.sum(axis=0) - own)
    return group[(own * the_others).sum(axis=1) >= _LEAST_SIMILARITY]
