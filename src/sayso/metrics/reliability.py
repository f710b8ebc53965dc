"""Whether confidences mean what they say."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sayso.metrics.counts import share
from sayso.metrics.intervals import Interval, wilson
from sayso.metrics.outcomes import topic_of
from sayso.schema import Answer, Example, Prediction

BINS = 10


@dataclass(frozen=True)
class ConfidenceBin:
    answers: int
    confidence: float
    accuracy: float
    interval: Interval


@dataclass(frozen=True)
class ReliabilityDiagram:
    """Confidence against accuracy in ten bins of equal width. Empty bins are left out."""

    answers: int
    ece: float  # expected calibration error: the mean gap between the two
    bins: tuple[ConfidenceBin, ...]

    @property
    def chance_error(self) -> float:
        """The calibration error that exact confidences would seldom exceed on this many answers."""
        return self._noise([each.confidence for each in self.bins])

    @property
    def ece_interval(self) -> Interval:
        """Where the error would probably lie on many more answers. It errs on the wide side."""
        # Luck moves the error by no more than it moves the bins' accuracies, most of all those near a half.
        reach = self._noise([min(each.interval[1], max(each.interval[0], 0.5)) for each in self.bins])
        return max(0.0, self.ece - reach), min(1.0, self.ece + reach)

    def _noise(self, accuracies: Sequence[float]) -> float:
        """The mean distance that luck would seldom put between these true accuracies and the measured ones."""
        variances = [each.answers * right * (1 - right) for each, right in zip(self.bins, accuracies, strict=True)]
        # The size of a normal error has a mean of 0.8 and a spread of 0.6 of its standard deviation.
        return share(0.8 * sum(map(math.sqrt, variances)) + 2 * 0.6 * math.sqrt(sum(variances)), self.answers)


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
