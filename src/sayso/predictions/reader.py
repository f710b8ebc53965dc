"""Read anyone's predictions: our JSON Lines and spreadsheets, Comprehend's output, or a plain labelled table."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sayso.datasets.labels.origin import ORIGIN_COLUMN
from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.datasets.reader import has_labels, read_dataset
from sayso.datasets.sources import open_source
from sayso.errors import SaysoError
from sayso.predictions.json_input import holds_json_predictions, read_json_predictions, read_prediction_records
from sayso.predictions.writer import (
    BETWEEN_LABELS,
    BETWEEN_PHRASES,
    CALIBRATED,
    CONFIDENCE,
    EVIDENCE,
    MODEL,
    NEEDS_REVIEW,
    NOVELTY,
    SCORE,
)
from sayso.schema import Answer, Evidence, Example, Prediction, Schema, Task, text_key
from sayso.tables.column_roles import FILE_COLUMN, PREDICTED, is_output
from sayso.tables.folders import FileList, list_files
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.wording import quoted


def read_predictions(
    source: Any, options: ReadOptions = NO_OPTIONS, *, like: Schema | None = None, name: str | None = None
) -> tuple[Schema, list[Prediction]]:
    """One prediction for every row, in order. With `like`, they have its task and its spellings.

    `source` is a file, a folder, a list of Paths, a DataFrame, or an iterable of records or of predictions.
    """
    files = list_files(source)
    if files is None:
        name = name or "The predictions"
        source = list(source) if isinstance(source, Iterator) else source
        found = read_prediction_records(source, options, like, name) if isinstance(source, Sequence) else None
        return found or _read_table(source, options, like, name)

    if not files.is_one_file:
        if holds_json_predictions(files.paths[0], options):
            return _read_each(files, options, like)
        return _read_table(files, options, like, name or files.name)
    path = files.paths[0]
    name = name or path.name
    if path.is_fifo():  # it can be read only once, and finding the form takes a first look
        with tempfile.NamedTemporaryFile() as copy, path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
            copy.flush()
            return read_predictions(copy.name, options, like=like, name=name)
    return read_json_predictions(path, options, like, name) or _read_table(path, options, like, name)


def is_raw_export(source: Any, options: ReadOptions = NO_OPTIONS, *, name: str | None = None) -> bool:
    """Whether a source has texts, but neither labels nor predictions. Only its first rows are read.

    `source` is as for `read_predictions`, but must be readable twice: not an iterator.
    """
    if files := list_files(source):
        if files.paths[0].is_fifo() or holds_json_predictions(files.paths[0], options):
            return False
    elif isinstance(source, Sequence) and read_prediction_records(source[:100], options, None, "The predictions"):
        return False
    return not has_labels(source, options, name=name)


def _read_each(files: FileList, options: ReadOptions, like: Schema | None) -> tuple[Schema, list[Prediction]]:
    predictions: list[Prediction] = []
    for path, name in files:
        like, found = read_predictions(path, options, like=like, name=name)
        start = len(predictions)
        predictions += [replace(one, row=start + one.row, columns={FILE_COLUMN: name, **one.columns}) for one in found]
    assert like
    return like, predictions


def _read_table(source: Any, options: ReadOptions, like: Schema | None, name: str) -> tuple[Schema, list[Prediction]]:
    with open_source(source, options, name=name) as table:
        predicted = [column for column in table.header if column.startswith(PREDICTED)]
    if not predicted:
        dataset = read_dataset(source, options, like=like, keep_all=True, name=name)
        return dataset.schema, [_certain(example) for example in dataset.examples]

    # A file that two models have labelled has the columns of both.
    wanted = options.label_columns or ((like.categories or (like.label_column,)) if like else ())
    chosen = [column for column in predicted if _key(column) in map(_key, wanted)] or predicted
    dataset = read_dataset(source, replace(options, label_columns=tuple(chosen)), like=like, keep_all=True, name=name)
    names = {_key(column): column.removeprefix(PREDICTED) for column in chosen}
    found = [_from_row(example, dataset.schema.task, names, name) for example in dataset.examples]
    parts = [part for part in dataset.schema.text_columns if found and part in found[0].columns]
    return dataset.schema, [with_evidence_columns(prediction, parts if len(parts) > 1 else ()) for prediction in found]


def _key(column: str) -> str:
    return text_key(column.removeprefix(PREDICTED))


def _certain(example: Example) -> Prediction:
    answers = tuple(Answer(category, label, 1.0) for category, label in sorted(example.labels))
    return Prediction(example.row, example.text, answers, columns=example.columns)


def _from_row(example: Example, task: Task, names: dict[str, str], file_name: str) -> Prediction:
    answers, cells, where = [], example.columns, f"{file_name}, row {example.line}"
    labels = sorted(example.labels, key=lambda label: (label[0] or "", text_key(label[1])))
    for place, (category, label) in enumerate(labels):
        name = names[text_key(category)] if category else next(iter(names.values()))
        confidence, evidence = cells.get(CONFIDENCE + name, ""), cells.get(EVIDENCE + name, "")
        if task is Task.MULTI_LABEL and (len(labels) > 1 or "|" in confidence):
            confidence = _part(confidence.split("|"), place, len(labels))
            evidence = _part(evidence.split(BETWEEN_LABELS), place, len(labels))
        answers.append(Answer(category, label, _confidence(confidence, where), _spans(evidence, example.text)))

    needs_review = cells[NEEDS_REVIEW].casefold() == "yes" if NEEDS_REVIEW in cells else None
    novelty = _confidence(cells[NOVELTY], where) if cells.get(NOVELTY, "").strip() else None
    calibrated = cells.get(CALIBRATED, "").casefold() != "no"
    columns = {column: cell for column, cell in cells.items() if column == ORIGIN_COLUMN or not is_output(column)}
    scores, model = _scores(cells, task, names, where), cells.get(MODEL) or None
    return Prediction(
        example.row, example.text, tuple(answers), scores, needs_review, columns, novelty, calibrated, model
    )


def _scores(cells: Mapping[str, str], task: Task, names: dict[str, str], where: str) -> dict[str, Any] | None:
    filled = {column: cell for column, cell in cells.items() if column.startswith(SCORE) and cell.strip()}
    scores = {column.removeprefix(SCORE): _confidence(cell, where) for column, cell in filled.items()}
    if task is not Task.REVIEW or not scores:
        return scores or None
    return {
        name: {key.removeprefix(f"{name}:"): score for key, score in scores.items() if key.startswith(f"{name}:")}
        for name in names.values()
    }


def _part(parts: list[str], place: int, labels: int) -> str:
    """Once a person has added or removed a label, there is no telling which part is whose."""
    return parts[place] if len(parts) == labels else ""


def _confidence(cell: str, where: str) -> float:
    """A label with no confidence beside it was put there by a person."""
    number = cell.strip().replace(",", ".") or "1"
    try:
        confidence = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        message = "{where}: the confidence {cell} is not a number from 0 to 1. Correct it, or clear it."
        raise SaysoError("bad-prediction", message, where=where, cell=quoted(cell, 40))
    return confidence


def _spans(cell: str, text: str) -> tuple[Evidence, ...]:
    """A spreadsheet holds no offsets, so each phrase is looked up in the text."""
    phrases = [cell] if cell in text else cell.split(BETWEEN_PHRASES)
    starts = [(text.find(phrase), phrase) for phrase in phrases if phrase]
    return tuple(Evidence(start, start + len(phrase), phrase) for start, phrase in starts if start >= 0)
