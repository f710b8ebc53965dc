"""Choose a few texts that stand for many."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from sayso.embedding.neighbours import nearest
from sayso.engines.ngram.features import NgramVocabulary, count_ngrams, document_frequency
from sayso.numerics import Floats, unit
from sayso.text.phrases import Phrases

_CHARACTERS = 1_000  # of a text, enough to tell what it is like
_MOST_NGRAMS = 200_000
_DIMENSIONS = 1024
_NEIGHBOURS = 50
_TEXTS_AT_ONCE = 500


def covering(texts: Sequence[str], worth: Floats, count: int) -> list[int]:
    """Positions of `count` texts, best first. Each is the one most like the worthy texts that are not yet covered."""
    if not texts:
        return []
    vectors = _vectors(texts)
    neighbours = nearest(vectors, vectors, min(_NEIGHBOURS, len(texts)))
    similarity = np.maximum([vectors[near] @ own for own, near in zip(vectors, neighbours, strict=True)], 0) ** 2
    covered = np.zeros(len(texts))

    def gain(text: int) -> float:
        return worth[neighbours[text]] @ np.maximum(similarity[text] - covered[neighbours[text]], 0)

    # Gains only shrink, so a text that still leads once its own gain is up to date is the best.
    waiting = [(-gain(text), text) for text in range(len(texts))]
    heapq.heapify(waiting)
    chosen: list[int] = []
    while waiting and len(chosen) < count:
        _, text = heapq.heappop(waiting)
        now = -gain(text), text
        if waiting and now > waiting[0]:
            heapq.heappush(waiting, now)
        else:
            chosen.append(text)
            covered[neighbours[text]] = np.maximum(covered[neighbours[text]], similarity[text])
    return chosen


def _vectors(texts: Sequence[str]) -> Floats:
    """TF-IDF n-grams, folded at random into few dimensions, which keeps their angles."""
    starts = [text[:_CHARACTERS] for text in texts]
    whole, bounds = Phrases.joining(starts, [[(0, len(text))] for text in starts]), np.arange(len(texts) + 1)
    counts = vstack([count_ngrams(batch) for batch in whole.batches(_TEXTS_AT_ONCE)], format="csr")
    vocabulary = NgramVocabulary.learn(document_frequency([counts]), len(texts), _MOST_NGRAMS)
    ngrams = vocabulary.features(counts, bounds).texts
    random, size = np.random.default_rng(0), ngrams.shape[1]
    parts = (
        random.choice(np.array([-1, 1], np.float32), size),
        random.integers(_DIMENSIONS, size=size),
        np.arange(size + 1),
    )
    return unit((ngrams @ csr_array(parts, shape=(size, _DIMENSIONS))).toarray())
