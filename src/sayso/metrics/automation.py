"""The confidence above which answers can be accepted unread, and how many answers that covers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sayso.metrics.counts import share
from sayso.metrics.intervals import wilson
from sayso.metrics.reliability import confidences
from sayso.schema import Example, Prediction

TARGETS = (0.9, 0.95, 0.99)
# People see confidences with two decimals, and will type the threshold.
_THRESHOLDS = [step / 100 for step in range(100)]

Rows = tuple[Sequence[Example], Sequence[Prediction]]


def automation(tuning: Rows, test: Rows | None = None) -> list[dict[str, Any]]:
    """One level per target, as plain data. Thresholds are chosen on `tuning` alone, and only checked on `test`.

    A level is {"target", "threshold", "validation", "test"}; the last three are None where it is out of reach.
    """
    tuned = confidences(*tuning)
    tested = confidences(*test) if test else None
    levels = []
    for target in TARGETS:
        level: dict[str, Any] = {"target": target, "threshold": None, "validation": None, "test": None}
        threshold = _lowest_threshold(*tuned, target)
        if threshold is not None:
            level.update(threshold=threshold, validation=_above(*tuned, threshold))
            if tested:
                level.update(test=_above(*tested, threshold))
        levels.append(level)
    return levels


def _lowest_threshold(confidence: np.ndarray, right: np.ndarray, target: float) -> float | None:
    for threshold in _THRESHOLDS:
        accepted = right[confidence >= threshold]
        # As if the next answer were wrong: a short lucky run is no ground for a promise.
        if accepted.sum() / (len(accepted) + 1) >= target:
            return threshold
    return None


def _above(confidence: np.ndarray, right: np.ndarray, threshold: float) -> dict[str, Any]:
    accepted = right[confidence >= threshold]
    accuracy = share(accepted.sum(), len(accepted))
    return {
        "answers": len(accepted),
        "coverage": share(len(accepted), len(right)),
        "accuracy": accuracy,
        "interval": list(wilson(accuracy, len(accepted))),
    }
