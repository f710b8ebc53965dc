"""From the engines' logits to probabilities, answers and confidences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sayso.engines.interface import UNKNOWN, Logits
from sayso.model.context import choice_in_context, presence_in_context
from sayso.numerics import Floats, Ints, log_odds, sigmoid, softmax
from sayso.schema import Task

# With fewer held-out examples than this, nobody has checked that a confidence holds.
ENOUGH_HELD_OUT = 10
_NO_LABEL = 0.05  # a rival that every label has, so that a lone label's lead is finite


@dataclass(frozen=True)
class Probabilities:
    presence: Floats  # (texts, questions)
    choice: Floats  # (texts, questions, choices), given presence

    @property
    def best(self) -> Ints:
        return self.choice.argmax(axis=2)

    @property
    def of_best(self) -> Floats:
        return self.presence * self.choice.max(axis=2)

    @property
    def strength(self) -> Floats:
        """What thresholds apply to. Doubt about the label counts for less than doubt about the mention."""
        return self.presence * np.sqrt(self.choice.max(axis=2))

    @property
    def confidence_features(self) -> Floats:
        """What a confidence is fitted on: the log-odds of the best answer, and its lead over the next."""
        if self.choice.shape[2] > 1:
            best, runner_up = self.choice.max(axis=2), np.partition(self.choice, -2, axis=2)[:, :, -2]
            lead = self.presence * best / (best + runner_up)
        else:  # a text's labels have only each other to compete with
            lead = self.presence / (self.presence.sum(axis=1, keepdims=True) + _NO_LABEL)
        return np.stack([log_odds(self.of_best), log_odds(lead)], axis=2)


@dataclass(frozen=True)
class Blend:
    """A weight for each engine's logits. Their size is the temperature, and their ratio each engine's share."""

    presence_weights: Floats  # (engines,)
    presence_bias: Floats  # (questions,)
    choice_weights: Floats  # (engines,)
    # Empty where the other answers for a text have no weight, as in model format 1.
    presence_context: Floats = field(default_factory=lambda: np.zeros(0), kw_only=True)
    choice_context: Floats = field(default_factory=lambda: np.zeros(0), kw_only=True)

    def probabilities(self, task: Task, logits: Sequence[Logits]) -> Probabilities:
        presence = _weighted(self.presence_weights, [one.presence for one in logits])
        choice = _weighted(self.choice_weights, [one.choice for one in logits])
        presence = np.ones_like(presence) if task is Task.MULTI_CLASS else sigmoid(presence + self.presence_bias)
        choice = softmax(choice)
        return Probabilities(
            presence_in_context(presence, choice, self.presence_context) if self.presence_context.size else presence,
            choice_in_context(presence, choice, self.choice_context) if self.choice_context.size else choice,
        )


@dataclass(frozen=True)
class Calibration(Blend):
    thresholds: Floats  # (questions,)
    confidence_weights: Floats  # one for each of Probabilities.confidence_features, and a bias
    held_out: Floats | Ints  # examples of each question, or of each class
    # How far toward an even chance the confidence of a topic with no held-out examples is pulled.
    caution: Floats = field(default_factory=lambda: np.array(0.4))

    @property
    def is_checked(self) -> bool:
        """False if no labelled row has shown how often the answers are right."""
        return bool(self.held_out.any())

    def answered(self, probabilities: Probabilities) -> NDArray[np.bool_]:
        return probabilities.strength >= self.thresholds

    def confidence(self, task: Task, probabilities: Probabilities) -> Floats:
        """The chance that the best answer to each question is right."""
        confidence = sigmoid(
            probabilities.confidence_features @ self.confidence_weights[:-1] + self.confidence_weights[-1]
        )
        examples = self.held_out[probabilities.best] if task is Task.MULTI_CLASS else self.held_out
        caution = self.caution * np.clip(1 - examples / ENOUGH_HELD_OUT, 0, 1) ** 2
        return confidence - caution * np.maximum(confidence - 0.5, 0)

    def f1(self, task: Task, logits: Sequence[Logits], targets: Ints) -> float:
        """Over all answers. For a multi-class task, that is the accuracy."""
        probabilities = self.probabilities(task, logits)
        answered = self.answered(probabilities) & (targets != UNKNOWN)
        right = answered & (probabilities.best == targets)
        return float(2 * right.sum() / max(answered.sum() + (targets >= 0).sum(), 1))

    def to_dict(self) -> dict[str, list[float]]:
        return {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(**{name: np.array(values, dtype=float) for name, values in stored.items()})


def _weighted(weights: Floats, logits: Sequence[Floats]) -> Floats:
    return np.asarray(sum(weight * one for weight, one in zip(weights, logits, strict=True)))
