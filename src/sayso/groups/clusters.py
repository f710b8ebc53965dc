"""Group phrases or texts that are each about one thing."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Smoother, Space
from sayso.numerics import Floats, Ints, unit

# One that is less like the rest of its cluster than this belongs to none.
LEAST_SIMILARITY = 0.2
# Clusters are joined while the mean cosine distance between their smoothed members is below this.
SAME_SUBJECT = 0.39
_SAME_REMARK = 0.42  # phrases are shorter than tickets, and their wording differs more
_NEAR_DUPLICATE = 0.9
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Clusters:
    """Learnt from a sample of some phrases."""

    space: Space
    smoother: Smoother
    centres: Floats  # the largest cluster's first

    def assign(self, index: PhraseIndex, phrases: Ints, centres: Floats | None = None) -> tuple[Ints, Floats]:
        """Each phrase's nearest centre, and how like that it is in its own words."""
        centres = self.centres if centres is None else centres
        labels, similarity = np.zeros(len(phrases), np.intp), np.zeros(len(phrases), np.float32)
        for start in range(0, len(phrases), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            placed = self.space.place(index.vectors(phrases[part]))
            labels[part] = (self.smoother.smooth(placed) @ centres.T).argmax(axis=1)
            similarity[part] = (placed * centres[labels[part]]).sum(axis=1)
        return labels, similarity


def find_clusters(
    vectors: Floats, space: Space, count: int | None = None, most: int | None = None, *, are_phrases: bool = False
) -> Clusters | None:
    """`count` clusters or, without it, as many as lie apart, up to `most`. None if nothing recurs."""
    if len(vectors) < 2:
        return None
    smoother = Smoother.of(space.place(vectors))
    placed, smoothed = smoother.references, smoother.smoothed
    if count is None:
        distances = squareform(1 - smoothed @ smoothed.T, checks=False).clip(0)
        labels = fcluster(linkage(distances, "average"), _SAME_REMARK if are_phrases else SAME_SUBJECT, "distance")
        count = most if most and labels.max() > most else None
    if count is not None:
        labels = fcluster(linkage(smoothed, "ward"), count, "maxclust")
    members = _without_duplicates(placed, [np.flatnonzero(labels == label) for label in np.unique(labels)])
    members = sorted((own for own in (_without_strays(placed, own) for own in members) if len(own) > 1), key=len)
    centres = [unit((placed[own] + smoothed[own]).sum(axis=0)) for own in reversed(members)]
    return Clusters(space, smoother, np.stack(centres)) if centres else None


def _without_duplicates(vectors: Floats, members: list[Ints]) -> list[Ints]:
    while len(members) > 1:
        centres = unit(np.stack([vectors[own].sum(axis=0) for own in members]))
        alike = np.triu(centres @ centres.T, 1)
        first, second = divmod(int(alike.argmax()), len(members))
        if alike[first, second] < _NEAR_DUPLICATE:
            break
        members[first] = np.concatenate([members[first], members.pop(second)])
    return members


def _without_strays(vectors: Floats, members: Ints) -> Ints:
    own = vectors[members]
    return members[(own * unit(own.sum(axis=0) - own)).sum(axis=1) >= LEAST_SIMILARITY]
