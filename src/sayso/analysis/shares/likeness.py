"""Whether labelled texts that nobody is known to have drawn at random can stand for the rest."""

import random
from collections.abc import Sequence

import numpy as np

_MOST_TEXTS = 1000
_SHUFFLES = 499
_FALSE_ALARMS = 0.01
_FEWEST_TO_BE_ONE_SIDED = 10


def is_one_sided(complains: Sequence[bool] | np.ndarray) -> bool:
    """Whether all but a slip or two of the labelled reviews complain, as when only complaints were labelled."""
    return len(complains) >= _FEWEST_TO_BE_ONE_SIDED and bool(np.mean(complains) >= 0.98)


def read_alike(labelled: Sequence[str], rest: Sequence[str]) -> bool:
    """A permutation test of the distance between the two sets' mean TF-IDF vectors."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not (labelled and rest):
        return True
    one, other = (random.Random(0).sample(texts, min(len(texts), _MOST_TEXTS)) for texts in (labelled, rest))
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, max_features=10_000)
    vectors = vectorizer.fit_transform(text[:1000] for text in one + other)
    sides = np.r_[np.full(len(one), 1 / len(one)), np.full(len(other), -1 / len(other))]
    splits = np.r_[[sides], np.random.default_rng(0).permuted(np.tile(sides, (_SHUFFLES, 1)), axis=1)]
    distances = ((splits @ vectors) ** 2).sum(axis=1)
    return bool(np.mean(distances >= distances[0]) > _FALSE_ALARMS)
