"""Outcomes broken down by a review's category, or by a classifier's label."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from sayso.metrics.counts import Count
from sayso.metrics.intervals import Ratio
from sayso.metrics.outcomes import Outcome, topic_of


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
