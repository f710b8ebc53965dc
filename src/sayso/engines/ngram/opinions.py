"""What the labels teach about some words of praise or complaint carries over to those that no row has.

The words of each kind are summed into one more input. Its weight is then shared out among them, so the stored
model is still one weight for each n-gram, and nothing is assumed about which label is the good one.
"""

from functools import cache

import numpy as np

from sayso.engines.ngram.features import NgramVocabulary, word_buckets
from sayso.numerics import Floats, Ints
from sayso.text.opinion_words import COMPLAINTS, PRAISE

_NEGATIONS = ("not", "never", "no", "wasn't", "isn't", "don't", "didn't")


@cache
def _buckets() -> list[tuple[Ints, Ints]]:
    """For praise and for complaint: the words, and the pairs that negate them."""
    return [
        (word_buckets(words), word_buckets([f"{negation} {word}" for word in words for negation in _NEGATIONS]))
        for words in (PRAISE, COMPLAINTS)
    ]


def opinion_buckets() -> Ints:
    return np.concatenate([buckets for kind in _buckets() for buckets in kind])


def opinion_sums(vocabulary: NgramVocabulary) -> Floats:
    """A matrix from n-grams to four sums: praise, negated praise, complaint and negated complaint."""
    columns = []
    for kind in _buckets():
        plain, negated = (np.isin(vocabulary.buckets, buckets, kind="table").astype(np.float32) for buckets in kind)
        columns += [plain - negated, negated]
    return np.stack(columns, axis=1)
