"""Whether model B is better than model A, on the same rows. Differences are B minus A."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.display import Tabular
from sayso.metrics.intervals import Interval, Ratio, paired_difference
from sayso.metrics.outcomes import (
    Headline,
    NamedLabel,
    Outcome,
    Topic,
    by_topic,
    headline_of,
    headline_ratio,
    outcomes_of,
)
from sayso.schema import Example, Prediction, Schema, Task, labels_of
from sayso.serialization import to_json
from sayso.text.wording import counted

_SIGNIFICANCE = 0.05

Winner = Literal["a", "b"] | None


@dataclass(frozen=True)
class TopicComparison:
    """The two models' F1 for one category or label."""

    name: str
    support: int
    a: float
    b: float
    difference: float
    interval: Interval
    better: Winner


@dataclass(frozen=True)
class Flip:
    """A row on which the models disagree. The better one has fewer labels missed or wrongly given."""

    row: int
    text: str
    truth: list[NamedLabel]
    a: list[NamedLabel]
    b: list[NamedLabel]
    better: Winner


@dataclass(frozen=True)
class Comparison(Tabular):
    """Two models on the same rows. `better` is "a", "b", or None if the difference could be chance."""

    task: Task
    rows: int
    left_out: int  # rows that either model learnt from
    a: Headline
    b: Headline
    difference: float
    interval: Interval
    better: Winner
    breakdown: list[TopicComparison] = field(repr=False)  # the largest gain first
    flipped: list[Flip] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Everything that `sayso compare --json` prints."""
        return to_json(self)

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        rows = [
            (one.name, one.support, one.a, one.b, one.difference, *one.interval, one.better) for one in self.breakdown
        ]
        topic = "category" if self.task is Task.REVIEW else "label"
        return (topic, "support", "f1_a", "f1_b", "difference", "low", "high", "better"), rows

    def _summary(self) -> Sequence[str]:
        verdict = f"{self.better.upper()} is better" if self.better else "Any difference could be chance"
        return [f"{verdict}, on {counted(self.rows, 'row')}.", f"A: {self.a}.", f"B: {self.b}."]


def compare_predictions(
    schema: Schema, truth: Sequence[Example], a: Sequence[Prediction], b: Sequence[Prediction], *, left_out: int = 0
) -> Comparison:
    task = schema.task
    of_a, of_b = (outcomes_of(truth, [labels_of(prediction) for prediction in side]) for side in (a, b))
    return Comparison(
        task,
        len(truth),
        left_out,
        headline_of(task, of_a),
        headline_of(task, of_b),
        *_judged(headline_ratio(task, of_a), headline_ratio(task, of_b), _SIGNIFICANCE),
        _breakdown(by_topic(of_a), by_topic(of_b)),
        [_flip(*row) for row in zip(truth, of_a, of_b, strict=True) if row[1] != row[2]],
    )


def _judged(a: Ratio, b: Ratio, significance: float) -> tuple[float, Interval, Winner]:
    difference, interval, p_value = paired_difference(a, b)
    return difference, interval, None if p_value >= significance else "b" if difference > 0 else "a"


def _breakdown(a: defaultdict[str, Topic], b: defaultdict[str, Topic]) -> list[TopicComparison]:
    names = sorted(a.keys() | b.keys())
    parts = []
    for name in names:
        rows = a[name].rows | b[name].rows
        of_a, of_b = a[name].f1_ratio(rows), b[name].f1_ratio(rows)
        # Among many topics some would differ by luck, so each has to pass a stricter test (Bonferroni's).
        judged = _judged(of_a, of_b, _SIGNIFICANCE / len(names))
        parts.append(TopicComparison(name, len(a[name].true), of_a.value, of_b.value, *judged))
    return sorted(parts, key=lambda part: -part.difference)


def _flip(example: Example, a: Outcome, b: Outcome) -> Flip:
    errors_a, errors_b = len(a.true ^ a.predicted), len(b.true ^ b.predicted)
    better: Winner = None if errors_a == errors_b else "b" if errors_b < errors_a else "a"
    truth, of_a, of_b = ([NamedLabel(*label) for label in sorted(side)] for side in (a.true, a.predicted, b.predicted))
    return Flip(example.row, example.text, truth, of_a, of_b, better)
