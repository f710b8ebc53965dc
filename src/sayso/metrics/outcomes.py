"""True and predicted labels side by side, and the one figure that sums them up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sayso.metrics.intervals import Interval, Ratio
from sayso.schema import Example, Label, Labels, Task
from sayso.serialization import to_json

HEADLINE_NAMES = {Task.REVIEW: "mention F1", Task.MULTI_CLASS: "accuracy", Task.MULTI_LABEL: "micro F1"}


class Outcome(NamedTuple):
    true: Labels
    predicted: Labels


@dataclass(frozen=True)
class Headline:
    """The figure to judge a model by, with its 95% interval."""

    name: str
    value: float
    interval: Interval

    def __str__(self) -> str:
        return f"{self.name} {self.value:.1%} (95% interval {100 * self.interval[0]:.1f}–{self.interval[1]:.1%})"

    def to_dict(self) -> dict[str, Any]:
        return to_json(self)


@dataclass(frozen=True)
class NamedLabel:
    category: str | None
    label: str


def topic_of(label: Label) -> str:
    """What figures are broken down by: a review's category, or a classifier's label."""
    category, name = label
    return name if category is None else category


def confirmed(labels: Labels, example: Example) -> Labels:
    if not example.unknown:
        return labels
    return frozenset(label for label in labels if topic_of(label) not in example.unknown)


def outcomes_of(truth: Sequence[Example], predicted: Sequence[Labels]) -> list[Outcome]:
    """Rows paired in order, without what nobody has confirmed."""
    return [
        Outcome(confirmed(example.labels, example), confirmed(labels, example))
        for example, labels in zip(truth, predicted, strict=True)
    ]


def headline_ratio(task: Task, outcomes: Sequence[Outcome]) -> Ratio:
    if task is Task.MULTI_CLASS:
        right = np.array([true == predicted for true, predicted in outcomes], dtype=float)
        return Ratio(right, np.ones_like(right))
    found = [len(true & predicted) for true, predicted in outcomes]
    named = [len(true) + len(predicted) for true, predicted in outcomes]
    return Ratio(np.array(found, dtype=float), np.array(named, dtype=float) / 2)


def headline_of(task: Task, outcomes: Sequence[Outcome]) -> Headline:
    ratio = headline_ratio(task, outcomes)
    return Headline(HEADLINE_NAMES[task], ratio.value, ratio.interval)
