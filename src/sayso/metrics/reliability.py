"""Whether confidences mean what they say."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sayso.metrics.counts import share
from sayso.metrics.intervals import wilson
from sayso.metrics.outcomes import topic_of
from sayso.schema import Answer, Example, Prediction

BINS = 10


def judged(truth: Sequence[Example], predictions: Sequence[Prediction]) -> Iterator[tuple[Example, Answer, bool]]:
    """Each answer that can be checked, with its row and whether it is right. NONE is not an answer."""
    for example, prediction in zip(truth, predictions, strict=True):
        for answer in prediction.labels:
            label = (answer.category, answer.label)
            if topic_of(label) not in example.unknown:
                yield example, answer, label in example.labels


def confidences(truth: Sequence[Example], predictions: Sequence[Prediction]) -> tuple[np.ndarray, np.ndarray]:
    """The confidence of each answer, and whether it is right."""
    confidence, right = [], []
    for _, answer, is_right in judged(truth, predictions):
        confidence.append(answer.confidence)
        right.append(is_right)
    return np.array(confidence, dtype=float), np.array(right, dtype=bool)


def reliability(confidence: np.ndarray, right: np.ndarray) -> dict[str, Any]:
    """Confidence against accuracy in ten bins of equal width, and their mean gap: the expected calibration error."""
    places = np.clip((confidence * BINS).astype(int), 0, BINS - 1)
    bins = [_bin(confidence[places == place], right[places == place]) for place in np.unique(places)]
    gaps = sum(each["answers"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    return {"answers": len(right), "ece": share(gaps, len(right)), "bins": bins}


def _bin(confidence: np.ndarray, right: np.ndarray) -> dict[str, Any]:
    accuracy = float(right.mean())
    return {
        "answers": len(right),
        "confidence": float(confidence.mean()),
        "accuracy": accuracy,
        "interval": list(wilson(accuracy, len(right))),
    }
