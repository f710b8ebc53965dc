"""Predictions as JSON Lines, or as a spreadsheet: the input's columns, then label, confidence and evidence."""

import json
import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

from sayso.datasets.layout.text_parts import BETWEEN_HEADINGS
from sayso.schema import Answer, Finding, Prediction, Schema, Task, text_key
from sayso.tables.cells import TypedCell
from sayso.tables.column_roles import EVIDENCE_IN, PREDICTED
from sayso.tables.export import TABLE_SUFFIXES, Cell, checked_suffix, whole_file, write_table
from sayso.tables.folders import list_files
from sayso.tables.parquet import Originals

SUFFIXES = (*TABLE_SUFFIXES, ".jsonl")
CONFIDENCE, EVIDENCE, SCORE = "confidence:", "evidence:", "score:"
NEEDS_REVIEW, NOVELTY, CALIBRATED = "needs_review", "sayso:novelty", "sayso:calibrated"
MODEL = "sayso:model"
NO_CONFIDENCE = math.nan  # for an answer that has none, such as a language model's. It is left out.
BETWEEN_PHRASES = " … "
BETWEEN_LABELS = " | "

# JSON allows these bare, but terminals obey some of them and many readers break lines at others.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029]")


def json_lines(records: Iterable[Any]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    escaped = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)
    return escaped.encode(errors="backslashreplace")  # half a surrogate pair becomes its JSON escape


def as_record(prediction: Prediction) -> dict[str, Any]:
    """`columns` holds strings. `values` has those that were numbers, dates or booleans in the input, as such."""
    record = prediction.to_dict()
    for answer in record["labels"]:
        if math.isnan(answer["confidence"]):
            del answer["confidence"]
    if values := {name: cell.json_value for name, cell in prediction.columns.items() if isinstance(cell, TypedCell)}:
        record["values"] = values
    return record


@dataclass(frozen=True)
class Sheet:
    """Lays predictions out as rows under one header."""

    schema: Schema
    input_columns: tuple[str, ...]
    text_column: str
    scores: bool = False
    needs_review: bool = False
    novelty: bool = False
    uncalibrated: bool = False
    names_model: bool = False
    has_joined_text: bool = False

    @classmethod
    def like(cls, first: Prediction | None, schema: Schema, input_columns: Sequence[str], text_column: str) -> Self:
        """A sheet with columns for all that this prediction says."""
        parts = text_column.split(BETWEEN_HEADINGS)
        is_joined = len(parts) > 1 and set(parts) <= set(input_columns)
        sheet = cls(schema, tuple(dict.fromkeys(input_columns)), text_column, has_joined_text=is_joined)
        if first is None:
            return sheet
        return replace(
            sheet,
            scores=first.scores is not None,
            needs_review=first.needs_review is not None,
            novelty=first.novelty is not None,
            uncalibrated=not first.calibrated,
            names_model=first.model is not None,
        )

    @classmethod
    def of(cls, predictions: Sequence[Prediction], schema: Schema, header: Sequence[str], text_column: str) -> Self:
        # An empty text has no novelty, so it cannot show which columns there are.
        first = max(predictions, key=lambda prediction: bool(prediction.text.strip()), default=None)
        return cls.like(first, schema, [*header, *(name for one in predictions for name in one.columns)], text_column)

    @property
    def header(self) -> list[str]:
        return [*self._kept_columns, *self.added_columns]

    @cached_property
    def added_columns(self) -> list[str]:
        names = self.schema.categories if self.schema.task is Task.REVIEW else (self.schema.label_column,)
        prefixes = (PREDICTED, CONFIDENCE, EVIDENCE, *([EVIDENCE_IN] if self.has_joined_text else []))
        columns = [prefix + name for name in names for prefix in prefixes]
        columns += compress((NEEDS_REVIEW, NOVELTY, CALIBRATED), (self.needs_review, self.novelty, self.uncalibrated))
        if self.scores and self.schema.task is Task.REVIEW:
            columns += [f"{SCORE}{category}:{label}" for category in names for label in self.schema.answers]
        elif self.scores:
            columns += [SCORE + label for label in self.schema.labels]
        return columns + [MODEL] * self.names_model

    @cached_property
    def _kept_columns(self) -> list[str]:
        """A file that was labelled before gets the new answers in place of the old."""
        return [
            column for column in self.input_columns if column not in {*self.added_columns, NOVELTY, CALIBRATED, MODEL}
        ]

    @property
    def repeated_columns(self) -> set[str]:
        """The input's columns that come out unchanged, but for the text, whose heading may differ between files."""
        return set(self._kept_columns) - {self.text_column}

    def row(self, prediction: Prediction) -> list[Cell]:
        given = {self.text_column: prediction.text, **prediction.columns}
        cells: list[Cell] = [given.get(column, "") for column in self._kept_columns]
        for category in self.schema.categories or (None,):
            answers = [answer for answer in prediction.labels if answer.category == category]
            cells += _answer_cells(answers, self.schema.task) if answers else ["", "", ""]
            if self.has_joined_text:
                cells.append(", ".join(dict.fromkeys(span.column or "" for one in answers for span in one.evidence)))
        if self.needs_review:
            cells.append("yes" if prediction.needs_review else "no")
        if self.novelty:
            cells.append(None if prediction.novelty is None else round(prediction.novelty, 2))
        if self.uncalibrated:
            cells.append("yes" if prediction.calibrated else "no")
        if self.scores:
            cells += [None if score is None else round(score, 4) for score in self._scores(prediction)]
        return [*cells, prediction.model] if self.names_model else cells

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
    evidence = BETWEEN_LABELS.join(phrases) if any(phrases) else ""
    if any(math.isnan(answer.confidence) for answer in answers):
        return [labels, None, evidence]
    if len(answers) == 1:
        return [labels, round(answers[0].confidence, 2), evidence]
    confidences = "|".join(f"{answer.confidence:.2f}" for answer in answers)
    return [labels, confidences, evidence]


def write_predictions(
    predictions: Sequence[Prediction],
    schema: Schema,
    path: str | os.PathLike[str],
    *,
    header: Sequence[str] | None = None,
    text_column: str = "text",
    source: Sequence[Path] = (),
) -> list[Finding]:
    """Write .jsonl or a table. Give the input's `header` to keep its order.

    `source` is what the predictions' rows count in, from which Parquet columns are copied.
    """
    path = Path(path)
    if checked_suffix(path, SUFFIXES) == ".jsonl":
        with whole_file(path) as draft, draft.open("wb") as file:
            file.writelines(json_lines([as_record(prediction)]) for prediction in predictions)
        return []

    sheet = Sheet.of(predictions, schema, [text_column] if header is None else header, text_column)
    files = list_files(source)
    originals = Originals(files, sheet.repeated_columns, [one.row for one in predictions]) if files else None
    return write_table(path, sheet.header, map(sheet.row, predictions), originals)
