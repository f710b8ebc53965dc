"""What a model that never reads the text would score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sayso.metrics.counts import share
from sayso.metrics.outcomes import NamedLabel, headline_ratio, outcomes_of, topic_of
from sayso.metrics.scores import CategoryScores, Metrics
from sayso.schema import Example, Label, Task


@dataclass(frozen=True)
class AlwaysNone:
    """The scores of a review model that never finds a mention."""

    accuracy: float
    weighted_f1: float


@dataclass(frozen=True)
class Baseline:
    value: float  # its headline figure
    answer: tuple[NamedLabel, ...]
    always_none: AlwaysNone | None = field(default=None, metadata={"exclude_if": lambda scores: scores is None})


def trivial_baseline(
    metrics: Metrics, truth: Sequence[Example], training_counts: Mapping[Label, int] | None, training_rows: int
) -> Baseline:
    """The best answer that is the same for every text.

    It is chosen on the training labels or, without those, on the truth itself, which favours it a little.
    """
    if not (training_counts and training_rows):
        training_counts = Counter(label for example in truth for label in example.labels)
        training_rows = len(truth)
    answer = _best_constant(metrics.task, training_counts, training_rows)
    outcomes = outcomes_of(truth, [frozenset(answer)] * len(truth))
    return Baseline(
        headline_ratio(metrics.task, outcomes).value,
        tuple(NamedLabel(*label) for label in answer),
        None if metrics.categories is None else _always_none(metrics.categories),
    )


def _best_constant(task: Task, counts: Mapping[Label, int], rows: int) -> list[Label]:
    commonest: dict[str, Label] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        commonest.setdefault(topic_of(label), label)
    ranked = list(commonest.values())
    if task is Task.MULTI_CLASS:
        return ranked[:1]

    # Taken from the commonest down, labels raise F1 up to a point and lower it ever after.
    total = sum(counts.values())
    right, best = 0, 0.0
    for taken, label in enumerate(ranked):
        right += counts[label]
        f1 = share(2 * right, total + (taken + 1) * rows)
        if f1 <= best:
            return ranked[:taken]
        best = f1
    return ranked


def _always_none(categories: Mapping[str, CategoryScores]) -> AlwaysNone:
    unset = [1 - share(scores.mentions.support, scores.rows) for scores in categories.values()]
    weighted_f1 = [part * 2 * part / (1 + part) for part in unset]
    return AlwaysNone(share(sum(unset), len(unset)), share(sum(weighted_f1), len(unset)))
