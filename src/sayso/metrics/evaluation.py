"""Everything that is said of a model on labelled rows: its scores, and how far to trust them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso.metrics.baseline import always_none, trivial_baseline
from sayso.metrics.outcomes import Headline
from sayso.metrics.reliability import confidences, judged, reliability
from sayso.metrics.scores import Metrics, score_labels
from sayso.schema import Answer, Example, Label, Prediction, Schema, Task, labels_of

MISTAKES_KEPT = 10


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, and the row that it was given for."""

    example: Example
    answer: Answer

    @property
    def expected(self) -> list[str]:
        """The true labels in the answer's place; none, if a review does not mention the category."""
        return sorted(label for category, label in self.example.labels if category == self.answer.category)


@dataclass(frozen=True)
class Evaluation:
    """A model's metrics on labelled rows. `to_dict()` has every figure, and none of the texts."""

    metrics: Metrics
    source: str | None
    overlap: int  # rows whose text the model learnt from
    baseline: Mapping[str, Any] = field(repr=False)
    reliability: Mapping[str, Any] = field(repr=False)
    mistakes: tuple[Mistake, ...] = field(repr=False)

    @property
    def headline(self) -> Headline:
        return self.metrics.headline

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.metrics.to_dict(),
            "source": self.source,
            "overlap": self.overlap,
            "baseline": dict(self.baseline),
            "reliability": dict(self.reliability),
        }


def evaluate_predictions(
    schema: Schema,
    truth: Sequence[Example],
    predictions: Sequence[Prediction],
    *,
    source: str | None = None,
    overlap: int = 0,
    training_counts: Mapping[Label, int] | None = None,
    training_rows: int = 0,
) -> Evaluation:
    metrics = score_labels(schema, truth, [labels_of(prediction) for prediction in predictions])
    baseline = trivial_baseline(schema.task, truth, training_counts, training_rows)
    if schema.task is Task.REVIEW:
        baseline["always_none"] = always_none(metrics.to_dict()["categories"])
    calibration = reliability(*confidences(truth, predictions))
    return Evaluation(metrics, source, overlap, baseline, calibration, _confident_mistakes(truth, predictions))


def _confident_mistakes(truth: Sequence[Example], predictions: Sequence[Prediction]) -> tuple[Mistake, ...]:
    """One for each text, or a single muddled review would fill the list."""
    wrong = [Mistake(example, answer) for example, answer, right in judged(truth, predictions) if not right]
    worst: dict[str, Mistake] = {}
    for mistake in sorted(wrong, key=lambda mistake: -mistake.answer.confidence):
        worst.setdefault(mistake.example.text, mistake)
    return tuple(worst.values())[:MISTAKES_KEPT]
