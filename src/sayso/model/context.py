"""Weigh each answer against the other answers for the same text.

Engines answer one question at a time. But in some collections every text mentions something, in some one complaint
brings more, and in others praise comes with a "but". A few weights, fitted on held-out rows, allow for that.
"""

import numpy as np

from sayso.engines.interface import UNKNOWN
from sayso.numerics import Floats, Ints, log_odds, log_sigmoid, log_softmax, sigmoid, softmax
from sayso.optimise import most_probable

# With fewer held-out rows, the weights would mostly flatter the figures that come from those same rows.
FEWEST_ROWS = 100
_TEMPERATURE_SPREAD = 0.15
_PAIR_SPREAD = 0.5
_LABEL_SPREAD = 0.3
_FAINT_MENTION = 0.3  # so that a few unlikely answers do not count as the tone of the text


def presence_in_context(presence: Floats, choice: Floats, weights: Floats) -> Floats:
    return sigmoid(log_odds(presence) + _presence_inputs(presence, choice) @ weights)


def choice_in_context(presence: Floats, choice: Floats, weights: Floats) -> Floats:
    # Not a matrix product, whose rounding would depend on how many texts there are.
    return softmax(np.einsum("tqi,ic->tqc", _choice_inputs(presence, choice), weights))


def fit_presence_context(presence: Floats, choice: Floats, targets: Ints) -> Floats:
    known = targets != UNKNOWN
    inputs, start, present = _presence_inputs(presence, choice)[known], log_odds(presence)[known], targets[known] >= 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = start + inputs @ weights
        return -log_sigmoid(np.where(present, logits, -logits)).sum(), (sigmoid(logits) - present) @ inputs

    return most_probable(loss, np.zeros(inputs.shape[1]), np.r_[_TEMPERATURE_SPREAD, np.ones(inputs.shape[1] - 1)])


def fit_choice_context(presence: Floats, choice: Floats, targets: Ints) -> Floats:
    inputs, chosen = _choice_inputs(presence, choice)[targets >= 0], targets[targets >= 0]
    count, rows = choice.shape[2], np.arange(len(chosen))

    def matrix(parameters: Floats) -> Floats:
        """From a temperature, the pull toward the same label, one for each pair of labels, and their biases."""
        weights = np.vstack([parameters[0] * np.eye(count), parameters[2:].reshape(count + 1, count)])
        weights[count:-1] += parameters[1] * np.eye(count)
        return weights

    def loss(parameters: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(inputs @ matrix(parameters))
        errors = np.exp(log_probabilities)
        errors[rows, chosen] -= 1
        own, others = np.split(inputs.T @ errors, [count])
        return -log_probabilities[rows, chosen].sum(), np.r_[own.trace(), others.trace(), others.ravel()]

    spread = np.r_[_TEMPERATURE_SPREAD, 1, np.full(count * count, _PAIR_SPREAD), np.full(count, _LABEL_SPREAD)]
    return matrix(most_probable(loss, np.r_[1, np.zeros(len(spread) - 1)], spread))


def _presence_inputs(presence: Floats, choice: Floats) -> Floats:
    """Its own log-odds, the chance that no other applies, how many others do, how sure its label is, and a bias."""
    no_other = np.exp(_of_the_others(np.log1p(-presence.clip(max=0.999))))
    inputs = log_odds(presence), no_other, np.log1p(_of_the_others(presence)), choice.max(axis=2)
    return np.stack([*inputs, np.ones_like(presence)], axis=2)


def _choice_inputs(presence: Floats, choice: Floats) -> Floats:
    """Its own log-probabilities, each label's share of the other answers, and a bias."""
    others = _of_the_others(presence[:, :, None] * choice)
    shares = others / (others.sum(axis=2, keepdims=True) + _FAINT_MENTION)
    return np.concatenate([np.log(choice + 1e-12), shares, np.ones_like(presence)[:, :, None]], axis=2)


def _of_the_others(values: Floats) -> Floats:
    return values.sum(axis=1, keepdims=True) - values
