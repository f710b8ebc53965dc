"""The confidence above which answers can be accepted unread, and how many answers that covers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.metrics.counts import share
from sayso.metrics.intervals import Interval, wilson
from sayso.metrics.reliability import confidences
from sayso.schema import Example, Prediction

TARGETS = (0.9, 0.95, 0.99)
# People see confidences with two decimals, and will type the threshold.
_THRESHOLDS = [step / 100 for step in range(100)]

Rows = tuple[Sequence[Example], Sequence[Prediction]]


@dataclass(frozen=True)
class AcceptedAnswers:
    answers: int
    coverage: float
    accuracy: float
    interval: Interval


@dataclass(frozen=True)
class AutomationLevel:
    target: float
    threshold: float | None = None  # None where the target is out of reach
    validation: AcceptedAnswers | None = None
    test: AcceptedAnswers | None = None


def automation_levels(tuning: Rows, test: Rows | None = None) -> tuple[AutomationLevel, ...]:
    """One level per target. Thresholds are chosen on `tuning` alone, and only checked on `test`."""
    tuned, tested = confidences(*tuning), confidences(*test) if test else None

    def level(target: float) -> AutomationLevel:
        if (threshold := _lowest_threshold(*tuned, target)) is None:
            return AutomationLevel(target)
        return AutomationLevel(target, threshold, _above(*tuned, threshold), tested and _above(*tested, threshold))

    return tuple(map(level, TARGETS))


def _lowest_threshold(confidence: np.ndarray, right: np.ndarray, target: float) -> float | None:
    for threshold in _THRESHOLDS:
        accepted = right[confidence >= threshold]
        # As if the next answer were wrong: a short lucky run is no ground for a promise.
        if accepted.sum() / (len(accepted) + 1) >= target:
            return threshold
    return None


def _above(confidence: np.ndarray, right: np.ndarray, threshold: float) -> AcceptedAnswers:
    accepted = right[confidence >= threshold]
    answers, accuracy = len(accepted), share(accepted.sum(), len(accepted))
    return AcceptedAnswers(answers, share(answers, len(right)), accuracy, wilson(accuracy, answers))
