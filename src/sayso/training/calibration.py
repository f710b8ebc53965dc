"""Fit a calibration on rows that the engines did not learn from.

Every fit has a prior that leaves the logits as they are, so a handful of rows changes little.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sayso.engines.interface import UNKNOWN, Logits
from sayso.model import context
from sayso.model.calibration import Blend, Calibration, Probabilities
from sayso.model.untaught import examples_of_topics
from sayso.numerics import Floats, Ints, log_sigmoid, log_softmax, sigmoid
from sayso.optimise import most_probable
from sayso.schema import Schema, Task

_MOST_VALUES = 400_000  # logits per engine that the weights of the choice step are fitted on


def calibrate(schema: Schema, logits: Sequence[Logits], targets: Ints, weights: Sequence[float] = ()) -> Calibration:
    """`weights` are the engines' prior weights. By default they are equal."""
    prior = np.array(weights) if weights else np.full(len(logits), 1 / len(logits))
    if schema.task is Task.MULTI_CLASS:
        presence: tuple[Floats, Floats] = np.zeros(len(logits)), np.zeros(targets.shape[1])
    else:
        presence = _fit_presence(np.stack([one.presence for one in logits], axis=2), targets, prior)
    mentions = np.stack([one.choice[targets >= 0] for one in logits], axis=2)
    blend = Blend(*presence, _fit_choice(mentions, targets[targets >= 0], prior))
    if schema.task is not Task.MULTI_CLASS and len(targets) >= context.FEWEST_ROWS:
        alone = blend.probabilities(schema.task, logits)
        blend = replace(blend, presence_context=context.fit_presence_context(alone.presence, alone.choice, targets))
        if schema.task is Task.REVIEW:
            blend = replace(blend, choice_context=context.fit_choice_context(alone.presence, alone.choice, targets))

    probabilities = blend.probabilities(schema.task, logits)
    thresholds = np.zeros(1) if schema.task is Task.MULTI_CLASS else _thresholds(probabilities, targets)
    answered = (probabilities.strength >= thresholds) & (targets != UNKNOWN)
    confidence_weights = _fit_confidence(
        probabilities.confidence_features[answered], (probabilities.best == targets)[answered]
    )
    held_out = examples_of_topics(schema, targets)
    return Calibration(**vars(blend), thresholds=thresholds, confidence_weights=confidence_weights, held_out=held_out)


def _fit_presence(logits: Floats, targets: Ints, prior_weights: Floats) -> tuple[Floats, Floats]:
    """Engine weights, and a bias for each question that stays near the bias common to all."""
    _, questions, engines = logits.shape
    known, present = targets != UNKNOWN, targets >= 0

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, common, own = np.split(parameters, [engines, engines + 1])
        blended = logits @ weights + common + own
        errors = (sigmoid(blended) - present) * known
        gradient = np.r_[np.tensordot(errors, logits, 2), errors.sum(), errors.sum(axis=0)]
        return -log_sigmoid(np.where(present, blended, -blended))[known].sum(), gradient

    prior = np.r_[prior_weights, np.zeros(1 + questions)]
    spread = np.r_[np.full(engines, 0.4), 1.0, np.full(questions, 0.5)]
    fitted = most_probable(loss, prior, spread, positive=engines)
    return fitted[:engines], fitted[engines] + fitted[engines + 1 :]


def _fit_choice(logits: Floats, chosen: Ints, prior_weights: Floats) -> Floats:
    mentions, choices, engines = logits.shape
    step = 1 + mentions * choices // max(_MOST_VALUES, 1000 * choices)
    logits, chosen = logits[::step].astype(float), chosen[::step]
    rows = np.arange(len(chosen))

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(logits @ weights)
        errors = np.exp(log_probabilities)
        errors[rows, chosen] -= 1
        return -log_probabilities[rows, chosen].sum(), np.tensordot(errors, logits, 2)

    return most_probable(loss, prior_weights, np.full(engines, 0.4), positive=engines)


def _thresholds(probabilities: Probabilities, targets: Ints) -> Floats:
    """With calibrated probabilities, F1 is highest when the threshold is half of that F1.

    That needs far fewer rows than a search for each threshold, and it lowers the bar for rare, hard labels.
    """
    known, present = targets != UNKNOWN, targets >= 0
    credit = present * (1 + (probabilities.best == targets)) / 2  # half for the mention, half for its label
    thresholds = np.full(targets.shape[1], 0.4)
    for _ in range(4):
        answered = (probabilities.strength >= thresholds) & known
        found, named = (credit * answered).sum(axis=0), (answered.sum(axis=0) + present.sum(axis=0)) / 2
        overall = (found.sum() + 2) / (named.sum() + 3)
        own = (found + 3 * overall) / (named + 3)
        thresholds = (own + overall) / 4
    return thresholds


def _fit_confidence(confidence_features: Floats, right: NDArray[np.bool_]) -> Floats:
    inputs = np.c_[confidence_features, np.ones(len(confidence_features))]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = inputs @ weights
        return -log_sigmoid(np.where(right, logits, -logits)).sum(), (sigmoid(logits) - right) @ inputs

    return most_probable(loss, np.array([1.0, 0.0, 0.0]), np.array([0.25, 0.25, 0.3]), positive=2)
