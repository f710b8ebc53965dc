"""Whether confidences mean what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sayso.metrics.counts import share
from sayso.metrics.intervals import Interval, wilson
from sayso.metrics.mapping import JsonMapping
from sayso.metrics.outcomes import topic_of
from sayso.schema import Answer, Example, Prediction

BINS = 10


@dataclass(frozen=True)
class ConfidenceBin:
    answers: int
    confidence: float
    accuracy: float
    interval: Interval


@dataclass(frozen=True, eq=False)
class ReliabilityDiagram(JsonMapping):
    """Confidence against accuracy in ten bins of equal width. Empty bins are left out."""

    answers: int
    ece: float  # expected calibration error: the mean gap between the two
    bins: tuple[ConfidenceBin, ...]


def judged(truth: Sequence[Example], predictions: Sequence[Prediction]) -> Iterator[tuple[Example, Answer, bool]]:
    """Each answer that can be checked, with its row and whether it is right. NONE is not an answer."""
    for example, prediction in zip(truth, predictions, strict=True):
        for answer in prediction.labels:
            label = (answer.category, answer.label)
            if topic_of(label) not in example.unknown:
                yield example, answer, label in example.labels


def confidences(truth: Sequence[Example], predictions: Sequence[Prediction]) -> tuple[np.ndarray, np.ndarray]:
    """The confidence of each answer, and whether it is right."""
    answers = [(answer.confidence, right) for _, answer, right in judged(truth, predictions)]
    confidence, right = np.array(answers, dtype=float).reshape(-1, 2).T
    return confidence, right.astype(bool)


def reliability(confidence: np.ndarray, right: np.ndarray) -> ReliabilityDiagram:
    places = np.clip((confidence * BINS).astype(int), 0, BINS - 1)
    bins = tuple(_bin(confidence[places == place], right[places == place]) for place in np.unique(places))
    gaps = sum(each.answers * abs(each.confidence - each.accuracy) for each in bins)
    return ReliabilityDiagram(len(right), share(gaps, len(right)), bins)


def _bin(confidence: np.ndarray, right: np.ndarray) -> ConfidenceBin:
    accuracy = float(right.mean())
    return ConfidenceBin(len(right), float(confidence.mean()), accuracy, wilson(accuracy, len(right)))
