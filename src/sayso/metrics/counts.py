"""From counts to precision, recall and F1, by scikit-learn's definitions. An undefined ratio is 0."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


def share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


@dataclass(frozen=True)
class Figures:
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0


@dataclass(frozen=True)
class LabelScores(Figures):
    support: int = 0  # how many rows truly have the label


@dataclass(frozen=True)
class Confusion:
    """Rows are the truth. A multi-label classifier has one `[[TN, FP], [FN, TP]]` per label."""

    labels: list[str]
    matrix: list[list[Any]]


@dataclass(frozen=True)
class Count:
    """How often one label was rightly predicted, predicted, and true."""

    right: int = 0
    predicted: int = 0
    true: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(self.right + other.right, self.predicted + other.predicted, self.true + other.true)

    @property
    def figures(self) -> tuple[float, float, float]:
        precision, recall = share(self.right, self.predicted), share(self.right, self.true)
        return precision, recall, share(2 * self.right, self.predicted + self.true)


def average(figures: Collection[Figures], weights: Sequence[int] | None = None) -> Figures:
    weights = weights or [1] * len(figures)
    totals = np.array([(each.precision, each.recall, each.f1) for each in figures]).reshape(-1, 3).T @ weights
    return Figures(*(share(total, sum(weights)) for total in totals))


def label_scores(counts: Mapping[str, Count]) -> dict[str, Any]:
    """The figures of each label and their three averages, as keywords for a class of scores."""
    labels = {label: LabelScores(*count.figures, count.true) for label, count in counts.items()}
    return {
        "macro": average(labels.values()),
        "micro": Figures(*sum(counts.values(), Count()).figures),
        "weighted": average(labels.values(), [count.true for count in counts.values()]),
        "labels": labels,
    }


def pair_scores(pairs: Mapping[tuple[str, str], int], *, not_averaged: Sequence[str] = ()) -> dict[str, Any]:
    """The keywords for the scores of one question, from how often each (true, predicted) pair came up."""
    labels = sorted({label for pair, times in pairs.items() if times for label in pair})
    place = {label: index for index, label in enumerate(labels)}
    matrix = np.zeros((len(labels), len(labels)), dtype=np.int64)
    for (true, predicted), times in pairs.items():
        if times:
            matrix[place[true], place[predicted]] = times

    totals = zip(matrix.diagonal().tolist(), matrix.sum(axis=0).tolist(), matrix.sum(axis=1).tolist(), strict=True)
    counts = {label: Count(*total) for label, total in zip(labels, totals, strict=True) if label not in not_averaged}
    rows, right = int(matrix.sum()), int(matrix.trace())
    return {
        "accuracy": share(right, rows),
        "hamming_loss": share(rows - right, rows),
        **label_scores(counts),
        "confusion": Confusion(labels, matrix.tolist()),
    }
