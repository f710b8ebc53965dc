"""Whether model B is better than model A, on the same rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso.metrics.intervals import Difference, paired_difference
from sayso.metrics.outcomes import Headline, Outcome, headline_of, headline_ratio, outcomes_of
from sayso.metrics.topics import Topic, by_topic
from sayso.schema import Example, Labels, Prediction, Schema, Task, labels_of

_CHANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    """Differences are B minus A. `to_dict()` quotes the texts that flipped."""

    task: Task
    rows: int
    a: Headline
    b: Headline
    difference: Difference
    breakdown: Sequence[Mapping[str, Any]] = field(repr=False)  # F1 per category or label, the largest gain first
    flipped: Sequence[Mapping[str, Any]] = field(repr=False)
    left_out: int = 0  # rows that either model learnt from

    @property
    def better(self) -> str | None:
        """Either "a" or "b", or None if the difference could be chance."""
        return _better(self.difference, _CHANCE)

    def to_dict(self) -> dict[str, Any]:
        return {
            "task": self.task.value,
            "rows": self.rows,
            "left_out": self.left_out,
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "difference": self.difference.value,
            "interval": list(self.difference.interval),
            "better": self.better,
            "breakdown": list(self.breakdown),
            "flipped": list(self.flipped),
        }


def compare_predictions(
    schema: Schema, truth: Sequence[Example], a: Sequence[Prediction], b: Sequence[Prediction], *, left_out: int = 0
) -> Comparison:
    task = schema.task
    of_a = outcomes_of(truth, [labels_of(prediction) for prediction in a])
    of_b = outcomes_of(truth, [labels_of(prediction) for prediction in b])
    return Comparison(
        task,
        len(truth),
        headline_of(task, of_a),
        headline_of(task, of_b),
        paired_difference(headline_ratio(task, of_a), headline_ratio(task, of_b)),
        _breakdown(by_topic(of_a), by_topic(of_b)),
        [_flip(*row) for row in zip(truth, of_a, of_b, strict=True) if row[1] != row[2]],
        left_out,
    )


def _better(difference: Difference, chance: float) -> str | None:
    if difference.p_value >= chance:
        return None
    return "b" if difference.value > 0 else "a"


def _breakdown(a: defaultdict[str, Topic], b: defaultdict[str, Topic]) -> list[dict[str, Any]]:
    topics = sorted(a.keys() | b.keys())
    # Among many topics some would differ by luck, so each has to pass a stricter test (Bonferroni's).
    chance = _CHANCE / max(len(topics), 1)
    parts = [_part(topic, a[topic], b[topic], chance) for topic in topics]
    return sorted(parts, key=lambda part: -part["difference"])


def _part(topic: str, a: Topic, b: Topic, chance: float) -> dict[str, Any]:
    rows = a.rows | b.rows
    of_a, of_b = a.f1_ratio(rows), b.f1_ratio(rows)
    difference = paired_difference(of_a, of_b)
    return {
        "name": topic,
        "support": len(a.true),
        "a": of_a.value,
        "b": of_b.value,
        "difference": difference.value,
        "interval": list(difference.interval),
        "better": _better(difference, chance),
    }


def _flip(example: Example, a: Outcome, b: Outcome) -> dict[str, Any]:
    """A row on which the models disagree. The better one has fewer labels missed or wrongly given."""
    errors_a, errors_b = len(a.true ^ a.predicted), len(b.true ^ b.predicted)
    return {
        "row": example.row,
        "text": example.text,
        "truth": _listed(a.true),
        "a": _listed(a.predicted),
        "b": _listed(b.predicted),
        "better": None if errors_a == errors_b else "b" if errors_b < errors_a else "a",
    }


def _listed(labels: Labels) -> list[dict[str, Any]]:
    return [{"category": category, "label": label} for category, label in sorted(labels)]
