"""The values that every part of sayso shares."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal, Self

from sayso.errors import Message, Naming, as_keyword, message_from_json, message_to_json, render
from sayso.serialization import from_json, to_json

NONE = "NONE"
MAX_TEXT_LENGTH = 1_000_000
MAX_LABELS = 2_000
MAX_CATEGORIES = 300

# (category, label). The category is None in the two classifier tasks.
Label = tuple[str | None, str]
Labels = frozenset[Label]

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class Task(StrEnum):
    MULTI_CLASS = "multi-class"
    MULTI_LABEL = "multi-label"
    REVIEW = "review"


class Preset(StrEnum):
    FAST = "fast"
    BALANCED = "balanced"
    BEST = "best"
    COMPACT = "compact"


class Origin(StrEnum):
    """Where a row's labels came from, which decides what they may be used for. All of them are learnt from."""

    PERSON = "person"
    PICKED = "picked"  # a person labelled it, but it was chosen for being doubtful, so it never corrects a share
    MODEL = "model"  # a language model labelled it, so it is never a test, validation or audit row


@dataclass(frozen=True)
class Category:
    """A review's category or a classifier's label, as a person describes it before any text is labelled."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schema:
    """What is asked of each text, and which answers there are."""

    task: Task
    # The classes, the labels, or a review's scale without NONE (in order, if it is numeric).
    labels: tuple[str, ...]
    categories: tuple[str, ...] = ()
    # Names a classifier's columns in a labelled spreadsheet: `predicted:NAME`.
    label_column: str = field(default="label", compare=False)
    # The columns that each text was joined from, if there were several.
    text_columns: tuple[str, ...] = field(default=(), compare=False)

    @property
    def questions(self) -> tuple[str, ...]:
        if self.task is Task.MULTI_CLASS:
            return (self.label_column,)
        return self.categories if self.task is Task.REVIEW else self.labels

    @property
    def topics(self) -> tuple[str, ...]:
        """What a text can be about: a review's categories, or a classifier's labels."""
        return self.categories if self.task is Task.REVIEW else self.labels

    @property
    def answers(self) -> tuple[str, ...]:
        """The answers to every question. Where a question may not apply, that answer is first."""
        if self.task is Task.MULTI_CLASS:
            return self.labels
        return (NONE, *self.labels) if self.task is Task.REVIEW else ("absent", "present")

    @cached_property
    def scale(self) -> Mapping[str, float] | None:
        """The value of each label, for a review whose labels are all numbers."""
        if self.task is Task.REVIEW and self.labels and all(map(_NUMBER.fullmatch, self.labels)):
            return {label: float(label) for label in self.labels}
        return None

    def to_dict(self) -> dict[str, Any]:
        return to_json(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        return from_json(cls, stored)


@dataclass(frozen=True, slots=True)
class Example:
    """A text and its true labels. A review's `labels` leave out NONE."""

    text: str
    labels: Labels = frozenset()
    # Categories (multi-label: labels) that nobody has confirmed. They neither train nor score.
    unknown: frozenset[str] = frozenset()
    row: int = 0  # its 0-based position among the data rows that it was read with
    line: int = 0  # the row number that the user's spreadsheet shows
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    id: int | None = field(default=None, compare=False)  # its key in a workspace
    origin: Origin = Origin.PERSON


@dataclass(frozen=True, slots=True)
class Evidence:
    """A phrase of the text. Offsets count code points of the text as given."""

    start: int
    end: int
    text: str
    column: str | None = None  # which one it is from, in a text joined from several

    def to_dict(self) -> dict[str, Any]:
        column = {"column": self.column} if self.column else {}
        return {"start": self.start, "end": self.end, "text": self.text, **column}


@dataclass(frozen=True, slots=True)
class Answer:
    """One predicted label, the chance that it is right, and its evidence, strongest first."""

    category: str | None
    label: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "category": self.category,
            "label": self.label,
            "confidence": self.confidence,
            "evidence": [span.to_dict() for span in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a model says of one text. `labels` leaves out NONE, and is empty for an empty text."""

    row: int
    text: str
    labels: tuple[Answer, ...]
    # {label: p}, or for reviews {category: {label: p}} with NONE. Only when asked for.
    scores: Mapping[str, Any] | None = None
    needs_review: bool | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    # The share of held-out texts that are less unusual than this one. None if the model does not measure it.
    novelty: float | None = None
    calibrated: bool = True  # False until the model's confidences have been checked against labels
    model: str | None = field(default=None, compare=False)  # a checksum of the model that said it

    def to_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = {
            "row": self.row,
            "text": self.text,
            "labels": [answer.to_dict() for answer in self.labels],
        }
        if self.scores is not None:
            result["scores"] = dict(self.scores)
        if self.needs_review is not None:
            result["needs_review"] = self.needs_review
        if self.novelty is not None:
            result["novelty"] = self.novelty
        if not self.calibrated:
            result["calibrated"] = False
        if self.model:
            result["model"] = self.model
        if self.columns:
            result["columns"] = dict(self.columns)
        return result

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        answers = tuple(
            Answer(
                answer["category"],
                answer["label"],
                answer["confidence"],
                tuple(Evidence(one["start"], one["end"], one["text"], one.get("column")) for one in answer["evidence"]),
            )
            for answer in stored["labels"]
        )
        optional = ("scores", "needs_review", "columns", "novelty", "calibrated", "model")
        return cls(stored["row"], stored["text"], answers, **{key: stored[key] for key in optional if key in stored})


@dataclass(frozen=True)
class Finding:
    """Something the user should know about their data or model, and what to do about it."""

    code: str
    level: Literal["notice", "warning"]
    message: str  # a Message, unless it has no parameters or was stored without them
    rows: tuple[int, ...] = ()  # Example.row values

    @property
    def with_level(self) -> Message:
        return Message("{level}: {message}", level=self.level.capitalize(), message=self.message)

    def to_dict(self, naming: Naming = as_keyword) -> dict[str, Any]:
        message, source = render(self.message, naming), message_to_json(self.message)
        return {"code": self.code, "level": self.level, "message": message, "rows": list(self.rows), "source": source}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        message = message_from_json(stored.get("source", stored["message"]))
        return cls(stored["code"], stored["level"], message, tuple(stored["rows"]))


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float  # share of the whole job, from 0 to 1
    seconds_left: float | None = None


def labels_of(prediction: Prediction) -> Labels:
    return frozenset((answer.category, answer.label) for answer in prediction.labels)


def text_key(text: str) -> str:
    """Texts with the same key are repeats of each other."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
