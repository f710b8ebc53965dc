"""What model.json says of a model. Its fields are part of the stored format."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from sayso.engines.passages import Passages
from sayso.metrics.automation import AutomationLevel
from sayso.metrics.evaluation import Evaluation
from sayso.model.calibration import Calibration
from sayso.model.novelty import NoveltyScale
from sayso.schema import Finding, Preset, Schema, Task

_AS_DICT = PlainSerializer(lambda value: value.to_dict())


@dataclass(frozen=True)
class RowCounts:
    train: int
    validation: int
    test: int
    unlabelled: int = 0

    @property
    def learnt(self) -> int:
        return self.train + self.validation


@dataclass(frozen=True)
class Manifest:
    schema: Schema
    preset: Preset
    encoder: str | None
    seed: int
    trained_at: str
    versions: dict[str, str]
    data_fingerprint: str
    rows: RowCounts
    label_counts: tuple[tuple[str | None, str, int], ...]  # category, label and training rows
    scripts: tuple[str, ...]
    engines: tuple[str, ...]
    passages: Passages
    calibration: Annotated[Calibration, PlainValidator(Calibration.from_dict), _AS_DICT]
    cautious: tuple[str, ...]  # categories or labels with few held-out examples
    findings: tuple[Annotated[Finding, PlainValidator(Finding.from_dict), _AS_DICT], ...]
    automation: tuple[AutomationLevel, ...]
    learning_curve: tuple[tuple[int, float], ...]  # training rows and the headline figure
    metrics: Evaluation | None  # None until the model is measured
    cross_validated: Evaluation | None
    # Format 1 has none of these.
    labels_to_measure: int = 0  # how many more labelled texts would measure it
    untaught: tuple[int, ...] = ()  # positions in `schema.topics` of those that are known by name alone
    novelty: NoveltyScale | None = None

    def __post_init__(self) -> None:
        if not all(0 < count <= self.rows.learnt for _, _, count in self.label_counts):
            raise ValueError("the counts of its labels do not fit its rows")
        if any((category is None) == (self.schema.task is Task.REVIEW) for category, _, _ in self.label_counts):
            raise ValueError("its labels are not those of its task")
        if self.metrics and (self.metrics.task != self.schema.task or not 0 <= self.metrics.headline.value <= 1):
            raise ValueError("the figures are not those of its task")
