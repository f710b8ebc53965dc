"""From counts to a scores object, by scikit-learn's definitions. An undefined ratio is 0."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

FIGURES = ("precision", "recall", "f1")


def share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


@dataclass(frozen=True)
class Count:
    """How often one label was rightly predicted, predicted, and true."""

    right: int = 0
    predicted: int = 0
    true: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(self.right + other.right, self.predicted + other.predicted, self.true + other.true)

    @property
    def figures(self) -> dict[str, float]:
        return {
            "precision": share(self.right, self.predicted),
            "recall": share(self.right, self.true),
            "f1": share(2 * self.right, self.predicted + self.true),
        }

    def to_dict(self) -> dict[str, Any]:
        return {**self.figures, "support": self.true}


def label_scores(counts: Mapping[str, Count]) -> dict[str, Any]:
    """The figures of each label, and their three averages."""
    labels = {label: count.to_dict() for label, count in counts.items()}
    total = sum(counts.values(), Count())
    rows = labels.values()
    return {
        "macro": {name: share(sum(row[name] for row in rows), len(rows)) for name in FIGURES},
        "micro": total.figures,
        "weighted": {name: share(sum(row[name] * row["support"] for row in rows), total.true) for name in FIGURES},
        "labels": labels,
    }


def single_answer_scores(pairs: Mapping[tuple[str, str], int], *, not_averaged: Sequence[str] = ()) -> dict[str, Any]:
    """The scores object of one question, from how often each (true, predicted) pair came up."""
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
        "confusion": {"labels": labels, "matrix": matrix.tolist()},
    }
