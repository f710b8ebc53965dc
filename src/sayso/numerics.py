"""Arithmetic on vectors and logits. SciPy has some of it, but importing that would double the time of a cold start."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def log_sigmoid(logits: Floats) -> Floats:
    return -np.logaddexp(0, -logits)


def sigmoid(logits: Floats) -> Floats:
    return np.exp(log_sigmoid(logits))


def log_softmax(logits: Floats, axis: int = -1) -> Floats:
    shifted = logits - logits.max(axis=axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))


def softmax(logits: Floats, axis: int = -1) -> Floats:
    return np.exp(log_softmax(logits, axis))


def grouped_softmax(logits: Floats, bounds: Ints) -> Floats:
    """A softmax down each group of rows. Group i is rows bounds[i] to bounds[i + 1], and is not empty."""
    sizes = np.diff(bounds)
    weights = np.exp(logits - np.repeat(np.maximum.reduceat(logits, bounds[:-1]), sizes, axis=0))
    return weights / np.repeat(np.add.reduceat(weights, bounds[:-1]), sizes, axis=0)


def log_odds(probability: Floats) -> Floats:
    probability = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(probability / (1 - probability))


def linear(vectors: Floats, weights: Floats) -> Floats:
    """The last row of `weights` is the bias."""
    return vectors @ weights[:-1] + weights[-1]
