"""True and predicted labels side by side: summed up in one figure, and broken down by topic."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sayso.metrics.counts import Count
from sayso.metrics.intervals import Interval, Ratio
from sayso.schema import Example, Label, Labels, Task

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


@dataclass(frozen=True)
class NamedLabel:
    category: str | None
    label: str


def topic_of(label: Label) -> str:
    """What figures are broken down by: a review's category, or a classifier's label."""
    category, name = label
    return name if category is None else category


def _confirmed(labels: Labels, example: Example) -> Labels:
    if not example.unknown:
        return labels
    return frozenset(label for label in labels if topic_of(label) not in example.unknown)


def outcomes_of(truth: Sequence[Example], predicted: Sequence[Labels]) -> list[Outcome]:
    """Rows paired in order, without what nobody has confirmed."""
    return [
        Outcome(_confirmed(example.labels, example), _confirmed(labels, example))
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


@dataclass
class Topic:
    """The label that each side gives in each row. Most rows name few topics, and the others are left out."""

    true: dict[int, str] = field(default_factory=dict)
    predicted: dict[int, str] = field(default_factory=dict)

    @property
    def rows(self) -> set[int]:
        return self.true.keys() | self.predicted.keys()

    @property
    def count(self) -> Count:
        right = sum(self.predicted.get(row) == label for row, label in self.true.items())
        return Count(right, len(self.predicted), len(self.true))

    def f1_ratio(self, rows: Collection[int]) -> Ratio:
        true, predicted = self.true, self.predicted
        found = [row in true and true[row] == predicted.get(row) for row in rows]
        named = [(row in true) + (row in predicted) for row in rows]
        return Ratio(np.array(found, dtype=float), np.array(named, dtype=float) / 2)


def by_topic(outcomes: Sequence[Outcome]) -> defaultdict[str, Topic]:
    topics: defaultdict[str, Topic] = defaultdict(Topic)
    for row, (true, predicted) in enumerate(outcomes):
        for label in true:
            topics[topic_of(label)].true[row] = label[1]
        for label in predicted:
            topics[topic_of(label)].predicted[row] = label[1]
    return topics
