"""Everything that is said of a model on labelled rows: its scores, and how far to trust them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from sayso.errors import SaysoError
from sayso.metrics.baseline import Baseline, trivial_baseline
from sayso.metrics.reliability import ReliabilityDiagram, confidences, judged, reliability
from sayso.metrics.scores import Metrics, score_labels
from sayso.schema import Answer, Example, Label, Origin, Prediction, Schema, labels_of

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


@dataclass(frozen=True, kw_only=True, repr=False)
class Evaluation(Metrics):
    """A model's metrics on labelled rows. `to_dict()` has every figure, and none of the texts."""

    source: str | None  # "test", "validation" or "cross-validation"
    overlap: int  # rows whose text the model learnt from
    baseline: Baseline
    reliability: ReliabilityDiagram
    mistakes: tuple[Mistake, ...] = field(default=(), compare=False, metadata={"exclude": True})

    @property
    def metrics(self) -> Metrics:
        """The scores alone, as `sayso.score` gives them."""
        return Metrics(**{each.name: getattr(self, each.name) for each in fields(Metrics)})

    def _summary(self) -> Sequence[str]:
        lines = [*super()._summary(), f"Giving every text the same answer would score {self.baseline.value:.1%}."]
        if self.overlap:
            lines.append(f"The model learnt from {self.overlap:,} of these texts, so the figures flatter it.")
        return lines


def labelled_by_people(examples: Sequence[Example]) -> list[Example]:
    """The rows that can judge a model. Agreeing with a language model is not the same as being right."""
    kept = [example for example in examples if example.origin is not Origin.MODEL]
    if examples and not kept:
        raise SaysoError(
            "only-model-labels",
            "Every row was labelled by a language model, so none can show whether a model is right. "
            "Give texts that a person has labelled or checked.",
        )
    return kept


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
    return Evaluation(
        **vars(metrics),
        source=source,
        overlap=overlap,
        baseline=trivial_baseline(metrics, truth, training_counts, training_rows),
        reliability=reliability(*confidences(truth, predictions)),
        mistakes=_confident_mistakes(truth, predictions),
    )


def _confident_mistakes(truth: Sequence[Example], predictions: Sequence[Prediction]) -> tuple[Mistake, ...]:
    """One for each text, or a single muddled review would fill the list."""
    wrong = [Mistake(example, answer) for example, answer, right in judged(truth, predictions) if not right]
    worst: dict[str, Mistake] = {}
    for mistake in sorted(wrong, key=lambda mistake: -mistake.answer.confidence):
        worst.setdefault(mistake.example.text, mistake)
    return tuple(worst.values())[:MISTAKES_KEPT]
