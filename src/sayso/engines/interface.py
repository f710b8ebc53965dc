"""What every engine learns from and gives back.

Each question is answered in two steps: does it apply (presence), and if so with which label
(choice). A multi-class question always applies, and a multi-label question has one choice.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sayso.numerics import Floats, Ints
from sayso.progress import ProgressCallback
from sayso.schema import Example, Label, Schema, Task
from sayso.text.phrases import Phrases

# Targets hold the index of the chosen label, or one of these.
ABSENT = -1
UNKNOWN = -2


@dataclass(frozen=True)
class Logits:
    presence: Floats  # (texts, questions)
    choice: Floats  # (texts, questions, choices)

    @classmethod
    def joined(cls, parts: Sequence["Logits"]) -> "Logits":
        return cls(np.concatenate([part.presence for part in parts]), np.concatenate([part.choice for part in parts]))


@dataclass(frozen=True)
class EngineOutput:
    """Logits for some texts, and how much each of their phrases speaks for an answer, on a log scale."""

    logits: Logits
    phrase_presence: Floats  # (phrases, questions)
    phrase_choice: Floats  # (phrases, questions, choices)
    # (texts,): the share of each text's wording that the training texts had, from an engine that can tell.
    familiarity: Floats | None = None

    @classmethod
    def joined(cls, parts: Sequence["EngineOutput"]) -> "EngineOutput":
        return cls(
            Logits.joined([part.logits for part in parts]),
            np.concatenate([part.phrase_presence for part in parts]),
            np.concatenate([part.phrase_choice for part in parts]),
        )


class Engine(Protocol):
    def predict_logits(self, phrases: Phrases) -> EngineOutput: ...

    def files(self) -> dict[str, bytes]:
        """The engine's part of a model folder."""


class Trainer(ABC):
    """Made from all the rows that a model may learn from."""

    name: str  # in the registry
    description: str  # for the report
    libraries: tuple[str, ...]  # whose versions the manifest records
    # Rough seconds for each of the two methods, to share out a progress bar.
    prepare_work = 0.0
    fit_work: float
    was_hurried = False  # whether a time limit made it do less than it would have

    def prepare(self, report: ProgressCallback) -> None:  # noqa: B027
        """Do once what every fit needs."""

    @abstractmethod
    def fit(self, rows: Ints, report: ProgressCallback) -> Engine:
        """Learn from the labels of these rows only, so that the others can show how well it went."""


def choice_count(schema: Schema) -> int:
    return 1 if schema.task is Task.MULTI_LABEL else len(schema.labels)


def label_at(schema: Schema, question: int, choice: int) -> Label:
    if schema.task is Task.REVIEW:
        return schema.categories[question], schema.labels[choice]
    return None, schema.labels[question if schema.task is Task.MULTI_LABEL else choice]


def targets_of(schema: Schema, examples: Sequence[Example]) -> Ints:
    """The true choice for each example and question. A label outside the schema is UNKNOWN."""
    questions = {name: index for index, name in enumerate(schema.questions)}
    choices = {name: index for index, name in enumerate(schema.labels)}
    targets = np.full((len(examples), len(questions)), ABSENT, dtype=np.int16)
    for row, example in zip(targets, examples, strict=True):
        for category, label in example.labels:
            if schema.task is Task.MULTI_CLASS:
                row[0] = choices.get(label, UNKNOWN)
            elif schema.task is Task.MULTI_LABEL and label in questions:
                row[questions[label]] = 0
            elif category is not None and category in questions:
                row[questions[category]] = choices.get(label, UNKNOWN)
        row[[questions[name] for name in example.unknown if name in questions]] = UNKNOWN
    return targets
