"""What the model and people said of each text, as arrays.

In every task, answer 0 to a question is "none", and the labels follow in the schema's order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.model.held_out import HeldOut
from sayso.schema import Example, Label, Prediction, Schema, Task

UNKNOWN = -1


@dataclass(frozen=True)
class Outputs:
    """The model's probabilities for one question. Text i has `vectors[index[i]]`, so that plain answers stay small."""

    vectors: np.ndarray
    index: np.ndarray

    def of(self, texts: Sequence[int] | np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.vectors[self.index[texts]]

    def weights(self, texts: np.ndarray) -> np.ndarray:
        """The share of these texts that has each vector."""
        counts = np.bincount(self.index[texts], minlength=len(self.vectors))
        return counts / max(counts.sum(), 1)


@dataclass(frozen=True)
class LabelledSample:
    """Texts that the model did not learn from, with their true answers."""

    probabilities: np.ndarray  # (rows, questions, answers)
    truth: np.ndarray  # (rows, questions)

    def __len__(self) -> int:
        return len(self.truth)

    def __add__(self, other: Self) -> Self:
        return type(self)(np.concatenate([self.probabilities, other.probabilities]), np.r_[self.truth, other.truth])


class AnswerCodes:
    """The place of each of a schema's labels: its question and its answer."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.shape = len(schema.questions), 2 if schema.task is Task.MULTI_LABEL else 1 + len(schema.labels)
        self._questions = {name: at for at, name in enumerate(schema.questions)}
        self._labels = {name: at for at, name in enumerate(schema.labels, 1)}

    def place(self, category: str | None, label: str) -> tuple[int, int] | None:
        if self.schema.task is Task.MULTI_LABEL:
            return (self._questions[label], 1) if label in self._questions else None
        question = 0 if self.schema.task is Task.MULTI_CLASS else self._questions.get(category or "")
        return None if question is None else (question, self._labels.get(label, 0))

    def table(self, labels: Sequence[Iterable[Label]]) -> np.ndarray:
        """(texts, questions)"""
        table = np.zeros((len(labels), self.shape[0]), np.min_scalar_type(-self.shape[1]))
        for text, own in enumerate(labels):
            for question, answer in filter(None, (self.place(*label) for label in own)):
                table[text, question] = answer
        return table

    def truth(self, examples: Sequence[Example]) -> np.ndarray:
        table = self.table([example.labels for example in examples])
        for text, example in enumerate(examples):
            table[text, [self._questions[name] for name in example.unknown if name in self._questions]] = UNKNOWN
        return table

    def plain_outputs(self, table: np.ndarray) -> list[Outputs]:
        certain = np.eye(self.shape[1])
        return [Outputs(certain, column) for column in table.T]

    def scored_outputs(self, predictions: Sequence[Prediction]) -> list[Outputs] | None:
        """None unless every text has sound scores."""
        scores = [prediction.scores or {} for prediction in predictions]
        if not any(scores) or any(one.text.strip() and not one.scores for one in predictions):
            return None
        outputs, index = [], np.arange(len(scores))
        for name in self.schema.questions:
            labels = (name,) if self.schema.task is Task.MULTI_LABEL else self.schema.labels
            try:
                own = [one.get(name, {}) for one in scores] if self.schema.task is Task.REVIEW else scores
                present = np.array([[one.get(label, 0) for label in labels] for one in own], float)
            except (AttributeError, TypeError, ValueError):
                return None
            if present.ndim != 2 or not ((present >= 0) & (present <= 1)).all():
                return None
            present /= np.maximum(present.sum(axis=1, keepdims=True), 1)
            outputs.append(Outputs(np.c_[np.maximum(1 - present.sum(axis=1), 0), present], index))
        return outputs

    def tabled_outputs(self, probabilities: np.ndarray, schema: Schema) -> list[Outputs] | None:
        """From a table laid out by a model's `schema`. None unless it has every question."""
        places, index = self._places(schema), np.arange(len(probabilities))
        if len(places) < self.shape[0]:
            return None
        spread = np.eye(self.shape[1])[self._answers_of(schema)]
        return [Outputs(probabilities[:, places[question]] @ spread, index) for question in range(self.shape[0])]

    def held_out(self, rows: HeldOut, schema: Schema, *, plain: bool) -> LabelledSample:
        """A model's held-out rows. Its `schema` may have other labels, or another order."""
        said = np.eye(len(schema.answers))[rows.answers] if plain else rows.probabilities
        probabilities = np.zeros((len(said), *self.shape))
        truth = np.full((len(said), self.shape[0]), UNKNOWN)
        answers = self._answers_of(schema)
        for question, theirs in self._places(schema).items():
            probabilities[:, question] = said[:, theirs] @ np.eye(self.shape[1])[answers]
            truth[:, question] = np.where(rows.truth[:, theirs] < 0, UNKNOWN, answers[rows.truth[:, theirs]])
        return LabelledSample(probabilities, truth)

    def _places(self, schema: Schema) -> dict[int, int]:
        """Where another schema has each of these questions."""
        if schema.task is Task.MULTI_CLASS:
            return {0: 0}
        return {self._questions[name]: at for at, name in enumerate(schema.questions) if name in self._questions}

    def _answers_of(self, schema: Schema) -> np.ndarray:
        """The code for each of another schema's answers."""
        is_flag = schema.task is Task.MULTI_LABEL
        return np.array([0, 1] if is_flag else [self._labels.get(label, 0) for label in schema.answers])
