"""What a model that never reads the text would score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sayso.metrics.counts import share
from sayso.metrics.outcomes import headline_ratio, outcomes_of, topic_of
from sayso.schema import Example, Label, Task


def trivial_baseline(
    task: Task, truth: Sequence[Example], training_counts: Mapping[Label, int] | None, training_rows: int
) -> dict[str, Any]:
    """The headline figure of the best answer that is the same for every text.

    It is chosen on the training labels or, without those, on the truth itself, which favours it a little.
    """
    if not (training_counts and training_rows):
        training_counts = Counter(label for example in truth for label in example.labels)
        training_rows = len(truth)
    answer = _best_constant(task, training_counts, training_rows)
    outcomes = outcomes_of(truth, [frozenset(answer)] * len(truth))
    return {
        "value": headline_ratio(task, outcomes).value,
        "answer": [{"category": category, "label": label} for category, label in answer],
    }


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


def always_none(categories: Mapping[str, Mapping[str, Any]]) -> dict[str, float]:
    """The accuracy and weighted F1 of a review model that never finds a mention, from the categories' scores."""
    unset = [1 - share(scores["mentions"]["support"], scores["rows"]) for scores in categories.values()]
    return {
        "accuracy": share(sum(unset), len(unset)),
        "weighted_f1": share(sum(part * 2 * part / (1 + part) for part in unset), len(unset)),
    }
