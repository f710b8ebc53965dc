"""Small regressions that start from what the names say. Each label moves them a little, and none are needed.

Every parameter is fitted in units of its own spread: how far from the names' answer it is expected to lie.
"""

from collections.abc import Callable

import numpy as np

from sayso.engines.interface import UNKNOWN
from sayso.engines.prototype.engine import linear, text_means
from sayso.numerics import (
    Floats,
    Ints,
    grouped_log_sum,
    grouped_softmax,
    log_sigmoid,
    log_softmax,
    sigmoid,
    softmax,
    unit,
)
from sayso.optimise import most_probable

_TOPIC_SPREAD = 3.5
_TRUST_SPREAD = 0.25
_TONE_SPREAD = 1.1
_CATEGORY_SPREAD = 0.9
_SHARPNESS = 25.0
_CLASS_SPREAD = 4.0
_USUAL_MATCH = -2.0  # trust in a name turns its logits about this value
_MODESTY = 0.6  # centres that were moved toward their own guesses are too sure of them
_ROUNDS = 4


def fit_presence(matches: Floats, vectors: Floats, bounds: Ints, targets: Ints) -> tuple[Floats, Floats]:
    """The weights on `vectors`, and the trust in `matches`. A label says that some phrase applies, not which."""
    questions, sizes = matches.shape[1], np.diff(bounds)
    known, present = targets != UNKNOWN, targets >= 0
    inputs, centred = _with_ones(_TOPIC_SPREAD * vectors), _TRUST_SPREAD * (matches - _USUAL_MATCH)

    def loss(weights: Floats, trust: Floats, shared: Floats) -> tuple[float, list[Floats]]:
        by_phrase = matches + inputs @ weights + centred * (trust + shared[0]) + shared[1] / 2
        logits = grouped_log_sum(by_phrase, bounds)
        errors = np.repeat((sigmoid(logits) - present) * known, sizes, axis=0) * grouped_softmax(by_phrase, bounds)
        by_trust = (errors * centred).sum(axis=0)
        gradients = [inputs.T @ errors, by_trust, np.array([by_trust.sum(), errors.sum() / 2])]
        return -log_sigmoid(np.where(present, logits, -logits))[known].sum(), gradients

    weights, trust, shared = _fit(loss, [(inputs.shape[1], questions), (questions,), (2,)], known.any())
    trust = _TRUST_SPREAD * (trust + shared[0])
    weights[:-1] *= _TOPIC_SPREAD
    weights[-1] += shared[1] / 2 - trust * _USUAL_MATCH
    return weights, 1 + trust


def fit_tone(
    prior: tuple[Floats, Floats, Floats], axes: Floats, tones: Floats, attention: Floats, bounds: Ints, targets: Ints
) -> tuple[Floats, Floats, Floats]:
    """Weights for the phrase, weights for its text, and a bias for each category. Categories share the weights."""
    own_prior, context_prior, bias_prior = prior
    texts, questions = np.nonzero(targets >= 0)
    if not len(texts):
        return prior
    mentions = np.stack(
        [
            attention[bounds[t] : bounds[t + 1], q] @ tones[bounds[t] : bounds[t + 1]]
            for t, q in zip(texts, questions, strict=True)
        ]
    )
    contexts, mean = text_means(tones, bounds)[texts], tones.mean(axis=0)
    offsets = linear(mentions, own_prior) + linear(contexts, context_prior) + bias_prior[questions]
    scale = _TONE_SPREAD / max(float(np.sqrt(np.square(tones - mean).sum(axis=1).mean())), 0.2)
    # The two axes are inputs of their own, so that a scale in unknown words is learnt from a few rows.
    inputs = np.c_[scale * (mentions - mean), linear(mentions, axes), linear(contexts, axes)[:, 0] / 2]
    inputs = np.c_[_with_ones(inputs), _CATEGORY_SPREAD * np.eye(len(bias_prior))[questions]]
    fitted = _fit_softmax(inputs, offsets, targets[texts, questions])
    by_vector, by_axis, by_context, common, by_category = np.split(fitted, np.cumsum([len(mean), 2, 1, 1]))
    own = own_prior + axes @ by_axis + np.vstack([scale * by_vector, common - scale * mean @ by_vector])
    return own, context_prior + axes[:, :1] @ by_context / 2, bias_prior + _CATEGORY_SPREAD * by_category


def fit_classes(names: Floats, vectors: Floats, chosen: Ints) -> Floats:
    """Centres that start at the names and move toward their texts, labelled (`chosen`) or not (UNKNOWN)."""
    known = chosen != UNKNOWN
    given = np.eye(len(names), dtype=np.float32)[chosen[known]]
    start = centres = unit(names + 0.6 * given.T @ vectors[known])
    for _ in range(_ROUNDS):
        logits = _SHARPNESS * vectors @ centres.T
        # A class that is losing its texts to a neighbour gets some of them back.
        shares = softmax(logits - np.log(softmax(logits).mean(axis=0) + 0.1 / len(names)) / 2)
        shares[known] = given
        members = shares.sum(axis=0)[:, None]
        centres = unit(start + 2 * members / (members + 3) * unit(shares.T @ vectors))
    weights = np.vstack([_SHARPNESS * centres.T, np.zeros(len(names))])
    if known.any():
        fitted = _fit_softmax(
            np.c_[_CLASS_SPREAD * vectors[known], np.full(known.sum(), 0.5)],
            linear(vectors[known], weights),
            chosen[known],
        )
        weights += np.vstack([_CLASS_SPREAD * fitted[:-1], 0.5 * fitted[-1]])
    return _MODESTY * weights


def _fit_softmax(inputs: Floats, offsets: Floats, chosen: Ints) -> Floats:
    rows, inputs = np.arange(len(chosen)), inputs.astype(np.float32)

    def loss(weights: Floats) -> tuple[float, list[Floats]]:
        log_probabilities = log_softmax(offsets + inputs @ weights).astype(np.float32)
        errors = np.exp(log_probabilities)
        errors[rows, chosen] -= 1
        return -log_probabilities[rows, chosen].sum(), [inputs.T @ errors]

    return _fit(loss, [(inputs.shape[1], offsets.shape[1])], True)[0]


def _fit(
    loss: Callable[..., tuple[float, list[Floats]]], shapes: list[tuple[int, ...]], has_labels: object
) -> list[Floats]:
    ends = np.cumsum([np.prod(shape) for shape in shapes])

    def arrays(flat: Floats) -> list[Floats]:
        parts = np.split(flat.astype(np.float32), ends[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def flat_loss(flat: Floats) -> tuple[float, Floats]:
        value, gradients = loss(*arrays(flat))
        return float(value), np.concatenate([gradient.ravel() for gradient in gradients])

    start = np.zeros(ends[-1])
    return arrays(most_probable(flat_loss, start, np.ones_like(start), tolerance=1e-4) if has_labels else start)


def _with_ones(inputs: Floats) -> Floats:
    return np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)
