"""The model's answers beside the truth, on labelled rows that it had not seen. Shares are corrected with these."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from safetensors import numpy as safetensors

from sayso.engines.interface import UNKNOWN, targets_of
from sayso.numerics import Floats, Ints
from sayso.schema import Example, Origin, Prediction, Schema, Task, labels_of

_MOST_ROWS = 3_000


@dataclass(frozen=True)
class HeldOut:
    """No text is kept. An answer is an index into `Schema.answers`."""

    probabilities: Floats  # (rows, questions, answers)
    answers: Ints  # (rows, questions): what the model said
    truth: Ints  # (rows, questions), negative where nobody has said

    @classmethod
    def of(cls, schema: Schema, pairs: Sequence[tuple[Example, Prediction]]) -> Self | None:
        """The predictions have scores. Rows picked for being doubtful are no fair sample, and are left out."""
        if not (fair := [pair for pair in pairs if pair[0].origin is Origin.PERSON]):
            return None
        truth, predictions = zip(*random.Random(0).sample(fair, min(len(fair), _MOST_ROWS)), strict=True)
        said = [Example("", labels_of(prediction)) for prediction in predictions]
        return cls(probabilities_of(schema, predictions), _answer_numbers(schema, said), _answer_numbers(schema, truth))

    def to_bytes(self) -> bytes:
        return safetensors.save(vars(self))

    @classmethod
    def from_bytes(cls, schema: Schema, stored: bytes) -> Self:
        held_out = cls(**safetensors.load(stored))
        cells = len(held_out.truth), len(schema.questions)
        shapes = held_out.probabilities.shape, held_out.answers.shape, held_out.truth.shape
        if shapes != ((*cells, len(schema.answers)), cells, cells):
            raise ValueError("its held-out rows are not those of its schema")
        return held_out


def probabilities_of(schema: Schema, predictions: Sequence[Prediction]) -> Floats:
    """The scores of predictions, by text, question and answer."""
    tables = [list((prediction.scores or {}).values()) for prediction in predictions]
    if schema.task is Task.REVIEW:
        return np.array([[list(scores.values()) for scores in table] for table in tables], dtype=np.float32)
    scores = np.array(tables, dtype=np.float32)
    return scores[:, None] if schema.task is Task.MULTI_CLASS else np.stack([1 - scores, scores], axis=2)


def _answer_numbers(schema: Schema, examples: Sequence[Example]) -> Ints:
    targets = targets_of(schema, examples)
    return np.where(targets == UNKNOWN, -1, targets + (schema.task is not Task.MULTI_CLASS)).astype(np.int16)
