"""Predictions as JSON Lines, or as a spreadsheet: the input's columns, then label, confidence and evidence."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from sayso.schema import Answer, Finding, Prediction, Schema, Task, text_key
from sayso.tables.column_roles import PREDICTED
from sayso.tables.export import Cell, checked_suffix, whole_file, write_table

SUFFIXES = (".csv", ".xlsx", ".jsonl")
CONFIDENCE, EVIDENCE, SCORE = "confidence:", "evidence:", "score:"
NEEDS_REVIEW = "needs_review"
BETWEEN_PHRASES = " … "
BETWEEN_LABELS = " | "

# JSON allows these bare, but terminals obey some of them and many readers break lines at others.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029]")


def json_lines(records: Iterable[Any]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    escaped = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)
    return escaped.encode(errors="backslashreplace")  # half a surrogate pair becomes its JSON escape


@dataclass(frozen=True)
class Sheet:
    """Lays predictions out as rows under one header."""

    schema: Schema
    input_columns: tuple[str, ...]
    text_column: str
    scores: bool = False
    needs_review: bool = False

    @property
    def header(self) -> list[str]:
        return [*self._kept_columns, *self.added_columns]

    @cached_property
    def added_columns(self) -> list[str]:
        names = self.schema.categories if self.schema.task is Task.REVIEW else (self.schema.label_column,)
        columns = [prefix + name for name in names for prefix in (PREDICTED, CONFIDENCE, EVIDENCE)]
        if self.needs_review:
            columns.append(NEEDS_REVIEW)
        if self.scores and self.schema.task is Task.REVIEW:
            columns += [f"{SCORE}{category}:{label}" for category in names for label in self.schema.answers]
        elif self.scores:
            columns += [SCORE + label for label in self.schema.labels]
        return columns

    @cached_property
    def _kept_columns(self) -> list[str]:
        """A file that was labelled before gets the new answers in place of the old."""
        return [column for column in self.input_columns if column not in self.added_columns]

    def row(self, prediction: Prediction) -> list[Cell]:
        given = {**prediction.columns, self.text_column: prediction.text}
        cells: list[Cell] = [given.get(column, "") for column in self._kept_columns]
        for category in self.schema.categories or (None,):
            answers = [answer for answer in prediction.labels if answer.category == category]
            cells += _answer_cells(answers, self.schema.task) if answers else ["", "", ""]
        if self.needs_review:
            cells.append("yes" if prediction.needs_review else "no")
        if self.scores:
            cells += [None if score is None else round(score, 4) for score in self._scores(prediction)]
        return cells

    def _scores(self, prediction: Prediction) -> list[float | None]:
        scores, schema = prediction.scores or {}, self.schema
        if schema.task is Task.REVIEW:
            return [scores.get(category, {}).get(label) for category in schema.categories for label in schema.answers]
        return [scores.get(label) for label in schema.labels]


def _answer_cells(answers: Sequence[Answer], task: Task) -> list[Cell]:
    # Sorted, so that rows with the same labels can be filtered together.
    answers = sorted(answers, key=lambda answer: text_key(answer.label))
    names = [answer.label for answer in answers]
    is_ambiguous = task is Task.MULTI_LABEL and any("|" in name for name in names)
    labels = json.dumps(names, ensure_ascii=False) if is_ambiguous else "|".join(names)
    phrases = [BETWEEN_PHRASES.join(span.text for span in answer.evidence) for answer in answers]
    if len(answers) == 1:
        return [labels, round(answers[0].confidence, 2), phrases[0]]
    confidences = "|".join(f"{answer.confidence:.2f}" for answer in answers)
    return [labels, confidences, BETWEEN_LABELS.join(phrases) if any(phrases) else ""]


def write_predictions(
    predictions: Iterable[Prediction],
    schema: Schema,
    path: str | os.PathLike[str],
    *,
    header: Sequence[str] | None = None,
    text_column: str = "text",
) -> list[Finding]:
    """Write .jsonl, .csv or .xlsx. Give the input's `header` to keep its order, and to stream a spreadsheet."""
    path = Path(path)
    if checked_suffix(path, SUFFIXES) == ".jsonl":
        with whole_file(path) as draft, draft.open("wb") as file:
            file.writelines(json_lines([prediction.to_dict()]) for prediction in predictions)
        return []

    if header is None:
        predictions = list(predictions)
        header = [text_column, *(column for prediction in predictions for column in prediction.columns)]
    rest = iter(predictions)
    first = next(rest, None)
    scores = first is not None and first.scores is not None
    needs_review = first is not None and first.needs_review is not None
    sheet = Sheet(schema, tuple(dict.fromkeys(header)), text_column, scores, needs_review)
    return write_table(path, sheet.header, map(sheet.row, chain([first] if first else [], rest)))
