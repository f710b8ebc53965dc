"""What the user's texts say about themselves, before any label: their centre, and which lie near which."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.prototype.vectors import Vectors
from sayso.numerics import Floats, unit

_NEIGHBOURS = 10
_MOST_LANDMARKS = 5_000
_ROWS_AT_ONCE = 1_000
# A small collection's own mean would take away most of what its few texts say.
_PHRASES_FOR_HALF_TRUST = 20
_PHRASES_A_NEIGHBOUR = 100


@dataclass(frozen=True)
class TextSpace:
    sentence_mean: Floats  # (encoders, width)
    token_mean: Floats
    landmarks: Floats  # each the mean of several like phrases, so that none is a user's text

    @classmethod
    def of(cls, texts: Vectors, generic: Vectors) -> Self:
        """`generic` holds phrases of no particular subject."""
        trust = len(texts.sentences) / (len(texts.sentences) + _PHRASES_FOR_HALF_TRUST)
        sentence_mean = trust * texts.sentences.mean(axis=0) + (1 - trust) * generic.sentences.mean(axis=0)
        token_mean = trust * texts.tokens.mean(axis=0) + (1 - trust) * generic.tokens.mean(axis=0)
        centred = _joined(texts.sentences, sentence_mean)
        count = min(len(centred) // _PHRASES_A_NEIGHBOUR, _NEIGHBOURS)
        starts = centred[:: 1 + len(centred) // _MOST_LANDMARKS]
        landmarks = _mean_of_nearest(starts, centred, count) if count >= 3 else centred[:0]
        return cls(sentence_mean, token_mean, landmarks.astype(np.float16).astype(np.float32))

    def centred(self, sentences: Floats) -> Floats:
        return _joined(sentences, self.sentence_mean)

    def smoothed(self, sentences: Floats) -> Floats:
        """Each phrase moved toward those like it, so that one label speaks for its neighbours too."""
        centred = self.centred(sentences)
        if not len(self.landmarks):
            return centred
        count = min(len(self.landmarks) // _PHRASES_A_NEIGHBOUR, _NEIGHBOURS)
        return unit(centred + _mean_of_nearest(centred, self.landmarks, count))


def _joined(sentences: Floats, mean: Floats) -> Floats:
    return unit(unit(sentences - mean).reshape(len(sentences), -1))


def _mean_of_nearest(vectors: Floats, others: Floats, count: int) -> Floats:
    means = []
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        cosines = vectors[start : start + _ROWS_AT_ONCE] @ others.T
        nearest = np.argpartition(cosines, -count - 1, axis=1)[:, -count - 1 :]
        # Weights fall to nothing at the last neighbour, so that rounding cannot move an answer by swapping two.
        weights = np.take_along_axis(cosines, nearest, axis=1)
        weights = weights - weights.min(axis=1, keepdims=True) + 1e-9
        means.append(np.einsum("pn,pnw->pw", np.sqrt(weights), others[nearest]))
    return unit(np.concatenate(means))
