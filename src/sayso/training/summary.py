"""What is known of how good a model is. Its report shows this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sayso.metrics.automation import AutomationLevel
from sayso.metrics.evaluation import Evaluation
from sayso.schema import Finding, Schema


@dataclass(frozen=True)
class ModelSummary:
    schema: Schema
    evaluation: Evaluation | None  # None until the model is measured
    cross_validated: Evaluation | None = None
    findings: Sequence[Finding] = ()
    automation: Sequence[AutomationLevel] = ()
    cautious: Sequence[str] = ()  # categories or labels with few held-out examples
    learning_curve: Sequence[tuple[int, float]] = ()  # (training rows, headline figure)
    facts: Mapping[str, str] = field(default_factory=dict)
    labels_to_measure: int = 0
