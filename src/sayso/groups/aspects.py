"""Choose what reviews are about, whatever their tone."""

from collections.abc import Sequence

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.embedding.neighbours import Space, centre_of
from sayso.groups.candidates import Aspect, candidate_aspects, things_reviewed
from sayso.groups.probes import GENERAL_REMARKS, tone_directions
from sayso.groups.terms import Terms
from sayso.numerics import Floats

MOST_PHRASES = 10_000
_HANDFUL = 50  # phrases

# Without a count: at most this many aspects, each of which must add this share of the phrases.
_MOST_ASPECTS = 15
_LEAST_GAIN = 0.007
# A noun of the collection's own must add more than a common aspect, since many nouns name no aspect at all.
_NOUN_WEIGHT = 0.6

# Similarities. A phrase counts towards an aspect from the first, and in full from the second.
_LEAST_SIMILARITY = 0.23
_FULL_SIMILARITY = 0.4
_NEAR_DUPLICATE = 0.45
# The common aspects are known to differ, so they are one only where the texts treat them as one.
_COMMON_NEAR_DUPLICATE = 0.65


def find_aspects(terms: Terms, vectors: Floats, count: int | None, embedder: Embedder) -> list[Aspect]:
    """`vectors` are those of the terms' phrases."""
    fewest = max(2, len(vectors) // 800)
    counts = terms.recurring(range(len(vectors)), fewest)
    # In a handful of reviews nothing may recur, and a common aspect is worth proposing from one mention.
    fewest = 1 if len(vectors) < _HANDFUL else fewest
    ignored = np.concatenate([tone_directions(embedder), embedder.embed(things_reviewed(terms, counts))])
    space = Space.around(vectors.mean(axis=0), ignored)
    placed, general = space.place(vectors), space.place(embedder.embed(GENERAL_REMARKS))

    candidates = [aspect for aspect in candidate_aspects(terms, counts, embedder) if len(aspect.holders) >= fewest]
    if not candidates:
        return []
    centres = np.stack([_centre(aspect, terms, placed) for aspect in candidates])
    cover = np.clip((centres @ placed.T - _floor(placed, general)) / (_FULL_SIMILARITY - _LEAST_SIMILARITY), 0, 1)
    return [candidates[place] for place in _choose(candidates, centres, cover, count)]


def _centre(aspect: Aspect, terms: Terms, placed: Floats) -> Floats:
    """Rare words get more than their share, since praise has one word ("comfortable") and complaints have many."""
    holders = filter(None, map(terms.holders.get, aspect.words))
    return centre_of(np.stack([centre_of(placed[own]) * len(own) ** 0.5 for own in holders]))


def _floor(placed: Floats, general_remarks: Floats) -> Floats:
    """A phrase is about an aspect only if it is more like it than like "I love it"."""
    return np.maximum(_LEAST_SIMILARITY, (placed @ general_remarks.T).max(axis=1))


def _choose(candidates: Sequence[Aspect], centres: Floats, cover: Floats, count: int | None) -> list[int]:
    """Take in turn the candidate that adds most phrases. `cover` says, from 0 to 1, how far each covers each."""
    is_common = np.array([aspect.is_common for aspect in candidates])
    limits = np.where(is_common, _COMMON_NEAR_DUPLICATE, _NEAR_DUPLICATE)
    # A name that few of the phrases it covers use is probably the wrong name for them.
    in_use = np.array([len(aspect.holders) for aspect in candidates]) / np.maximum(cover.sum(axis=1), 1)
    weights = np.where(is_common, 1, _NOUN_WEIGHT) * np.minimum(1, in_use / 0.3) ** np.where(is_common, 1, 2)
    least_gain = max(0.5, 0 if count else _LEAST_GAIN * cover.shape[1])
    chosen: list[int] = []
    while len(chosen) < (count or _MOST_ASPECTS):
        gains = weights * np.maximum(cover - cover[chosen].max(axis=0, initial=0), 0).sum(axis=1)
        best = int(gains.argmax())
        if gains[best] < least_gain:
            break
        # Of two names for the same phrases, such as "size" and "portions", take the one that those phrases use more.
        rivals = np.flatnonzero((centres @ centres[best] >= _NEAR_DUPLICATE) & (gains >= 0.7 * gains[best]))
        uses = [float(cover[best][candidates[rival].holders].sum()) for rival in rivals.tolist()]
        best = int(rivals[uses.index(max(uses))])
        chosen.append(best)
        weights[centres @ centres[best] >= limits] = 0
    return chosen
