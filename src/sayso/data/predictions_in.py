"""Read anyone's predictions: our JSON Lines and spreadsheets, Comprehend's output, or a plain labelled table."""

import os
from dataclasses import replace
from pathlib import Path

from sayso.data.dataset import ReadOptions
from sayso.data.predictions_json import read_json_predictions
from sayso.data.predictions_out import (
    BETWEEN_LABELS,
    BETWEEN_PHRASES,
    CONFIDENCE,
    EVIDENCE,
    NEEDS_REVIEW,
    PREDICTED,
    SCORE,
)
from sayso.data.read import read_dataset, read_texts
from sayso.errors import SaysoError
from sayso.schema import Answer, Evidence, Example, Prediction, Schema, Task, text_key

_DEFAULTS = ReadOptions()


def read_predictions(
    path: str | os.PathLike[str], options: ReadOptions = _DEFAULTS, *, like: Schema | None = None
) -> tuple[Schema, list[Prediction]]:
    """One prediction for every row, in order. With `like`, they have its task and its spellings."""
    path = Path(path)
    return read_json_predictions(path, options, like) or _read_table(path, options, like)


def _read_table(path: Path, options: ReadOptions, like: Schema | None) -> tuple[Schema, list[Prediction]]:
    rows = list(read_texts(path, options))
    predicted = [column for column in rows[0].columns if column.startswith(PREDICTED)] if rows else []
    if not predicted:
        dataset = read_dataset(path, options, like=like, keep_all=True)
        return dataset.schema, [_certain(example) for example in dataset.examples]

    chosen = [column for column in predicted if {column, column.removeprefix(PREDICTED)} & set(options.label_columns)]
    options = replace(options, label_columns=tuple(chosen or predicted))
    dataset = read_dataset(path, options, like=like, keep_all=True)
    names = {text_key(name): name for name in (column.removeprefix(PREDICTED) for column in options.label_columns)}
    cells = {row.row: row for row in rows}
    try:
        return dataset.schema, [_from_row(dataset.schema, names, one, cells[one.row]) for one in dataset.examples]
    except SaysoError as error:
        raise SaysoError(f"{path}, {error}") from None


def _certain(example: Example) -> Prediction:
    answers = tuple(Answer(category, label, 1.0) for category, label in sorted(example.labels))
    return Prediction(example.row, example.text, answers, columns=example.columns)


def _from_row(schema: Schema, names: dict[str, str], example: Example, row: Example) -> Prediction:
    """`example` has the labels as the reader understood them, and `row` has every cell as it stands."""
    answers = []
    for category, label in sorted(example.labels):
        name = names.get(text_key(category or ""), next(iter(names.values())))
        confidence, evidence = row.columns.get(CONFIDENCE + name, ""), row.columns.get(EVIDENCE + name, "")
        if schema.task is Task.MULTI_LABEL:
            listed = [text_key(item) for item in row.columns[PREDICTED + name].split("|")]
            confidence = _part(confidence.split("|"), listed, label)
            evidence = _part(evidence.split(BETWEEN_LABELS) if len(listed) > 1 else [evidence], listed, label)
        answers.append(Answer(category, label, _confidence(confidence, row.line), _spans(evidence, row.text)))

    ours = (PREDICTED, CONFIDENCE, EVIDENCE, SCORE)
    columns = {column: cell for column, cell in row.columns.items() if not column.startswith(ours)}
    needs_review = columns.pop(NEEDS_REVIEW).casefold() == "yes" if NEEDS_REVIEW in columns else None
    return Prediction(example.row, row.text, tuple(answers), None, needs_review, columns)


def _part(parts: list[str], listed: list[str], label: str) -> str:
    """The part that belongs to `label`. Once a person has added or removed a label, none does."""
    if len(parts) != len(listed) or text_key(label) not in listed:
        return ""
    return parts[listed.index(text_key(label))]


def _confidence(cell: str, line: int) -> float:
    """A label with no confidence beside it was put there by a person."""
    number = cell.strip().replace(",", ".") or "1"
    try:
        confidence = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        raise SaysoError(
            f"row {line}: the confidence {cell!r} is not a number from 0 to 1. Mend it, or clear the cell."
        )
    return confidence


def _spans(cell: str, text: str) -> tuple[Evidence, ...]:
    """A spreadsheet holds no offsets, so each phrase is looked up in the text."""
    phrases = [cell] if cell in text else cell.split(BETWEEN_PHRASES)
    starts = [(text.find(phrase), phrase) for phrase in phrases if phrase]
    return tuple(Evidence(start, start + len(phrase), phrase) for start, phrase in starts if start >= 0)
