"""Group the phrases of reviews by what they are about, whatever their tone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Floats
from sayso.themes.candidates import Aspect, candidate_aspects, things_reviewed
from sayso.themes.tone import GENERAL_REMARKS, tone_directions
from sayso.themes.vectors import Space, centre_of
from sayso.themes.vocabulary import Vocabulary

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
# A phrase this near to an aspect is about it, even if it is nearer to another: "a good fit for the price".
_CLEARLY_ABOUT = 0.45
_NEAR_DUPLICATE = 0.45
# The common aspects are known to differ, so they are one only where the texts treat them as one.
_COMMON_NEAR_DUPLICATE = 0.65


@dataclass(frozen=True)
class Aspects:
    aspects: list[Aspect]
    space: Space
    centres: Floats
    general_remarks: Floats

    def match(self, placed: Floats) -> Floats:
        """How like each aspect each phrase is, or 0 where it is not about it."""
        alike = placed @ self.centres.T
        is_best = alike >= np.maximum(alike.max(axis=1), _floor(placed, self.general_remarks))[:, None]
        return np.where(is_best | (alike >= _CLEARLY_ABOUT), alike, 0)


def find_aspects(vocabulary: Vocabulary, vectors: Floats, count: int | None, embedder: Embedder) -> Aspects | None:
    """`vectors` are those of the vocabulary's phrases."""
    fewest = max(2, len(vectors) // 800)
    counts = vocabulary.recurring(range(len(vectors)), fewest)
    # In a handful of reviews nothing may recur, and a common aspect is worth proposing from one mention.
    fewest = 1 if len(vectors) < _HANDFUL else fewest
    ignored = np.concatenate([tone_directions(embedder), embedder.embed(things_reviewed(vocabulary, counts))])
    space = Space.of(vectors, ignored)
    placed, general = space.place(vectors), space.place(embedder.embed(GENERAL_REMARKS))

    candidates = [aspect for aspect in candidate_aspects(vocabulary, counts, embedder) if len(aspect.holders) >= fewest]
    if not candidates:
        return None
    centres = np.stack([_centre(aspect, vocabulary, placed) for aspect in candidates])
    cover = np.clip((centres @ placed.T - _floor(placed, general)) / (_FULL_SIMILARITY - _LEAST_SIMILARITY), 0, 1)
    chosen = _choose(candidates, centres, cover, count)
    return Aspects([candidates[place] for place in chosen], space, centres[chosen], general) if chosen else None


def _centre(aspect: Aspect, vocabulary: Vocabulary, placed: Floats) -> Floats:
    """Rare words get more than their share, since praise has one word ("comfortable") and complaints have many."""
    holders = filter(None, map(vocabulary.holders.get, aspect.words))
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
