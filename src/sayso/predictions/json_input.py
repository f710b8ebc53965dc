"""Predictions as records: our JSON, and the predictions.jsonl of an Amazon Comprehend job."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from sayso.datasets.build import build_dataset
from sayso.datasets.labels.spellings import Spellings
from sayso.errors import SaysoError
from sayso.predictions.writer import as_record
from sayso.schema import NONE, Answer, Evidence, Example, Prediction, Schema, Task, labels_of, text_key
from sayso.tables.decoding import TextFile
from sayso.tables.options import ReadOptions
from sayso.tables.parquet import PARQUET_START, parquet_records
from sayso.tables.table import open_file
from sayso.tables.values import as_number

_Found = tuple[Schema, list[Prediction]] | None  # None for something else, such as a plain labelled table

# Comprehend lists a multi-label model's top labels whether or not they apply.
_COMPREHEND_THRESHOLD = 0.5


def holds_json_predictions(path: Path, options: ReadOptions, name: str | None = None) -> bool:
    with open_file(path, name or path.name) as file:
        records, _ = _records(file, options, name or path.name)
        return _are_predictions(record for _, record in records)


def read_json_predictions(path: Path, options: ReadOptions, like: Schema | None, name: str) -> _Found:
    if not holds_json_predictions(path, options, name):
        return None
    with open_file(path, name) as file:
        records, unit = _records(file, options, name)
        return _read(records, like, options.task, f"{name}, {unit}")


def read_prediction_records(records: Sequence[Any], options: ReadOptions, like: Schema | None, name: str) -> _Found:
    records = [as_record(record) if isinstance(record, Prediction) else record for record in records]
    return _read(enumerate(records, 1), like, options.task, f"{name}, item") if _are_predictions(records) else None


def _records(file: BinaryIO, options: ReadOptions, name: str) -> tuple[Iterable[tuple[int, Any]], str]:
    """Numbered, and with what the numbers count. Other tools turn JSON Lines into one array, or into Parquet."""
    start = file.read(32)  # leaves room for a byte order mark, indentation and UTF-16
    file.seek(0)
    if start.startswith(PARQUET_START):
        return enumerate(parquet_records(file, name), 1), "row"
    if b"{" not in start or start.startswith(b"PK"):
        return (), "line"
    text = TextFile(file, name, options.encoding)
    if text.start().lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return enumerate(json.loads("".join(text.lines(limit=-1))), 1), "item"
    return _parsed(text), "line"


def _parsed(text: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(limit=-1), 1):
        if line.strip():
            record = None
            with suppress(ValueError, RecursionError):
                record = json.loads(line)
            yield number, record


def _are_predictions(records: Iterable[Any]) -> bool:
    """Our `labels` are objects, and a labelled file's are names. Rows with none leave it open."""
    numbered = False
    for record in records:
        match record:
            case {"Classes": list()} | {"Labels": [{"Name": _}, *_]} | {"File": _, "ErrorCode": _}:
                return True
            case {"labels": [{"label": _}, *_]}:
                return True
            case {"labels": []}:
                numbered = "row" in record
            case {"labels": _}:
                return False
            case _:
                break
    return numbered


def _read(records: Iterable[tuple[int, Any]], like: Schema | None, task: Task | None, where: str) -> _Found:
    task = like.task if like else task
    predictions: list[Prediction] = []
    numbers = []
    for number, record in records:
        predictions.append(_prediction(record, len(predictions), f"{where} {number}"))
        numbers.append(number)
        if task is None and "Labels" in record:
            task = Task.MULTI_LABEL

    task = task or _task_of(predictions)
    predictions = _respelt(predictions, task, like)
    for number, prediction in zip(numbers, predictions, strict=True):
        _check_task(prediction, task, f"{where} {number}")
    examples = [Example(prediction.text, labels_of(prediction)) for prediction in predictions]
    # The scores name every category, in the model's order.
    categories = (predictions[0].scores or ()) if task is Task.REVIEW and not like else ()
    return build_dataset(task, examples, categories=categories, like=like).schema, predictions


def _prediction(record: Any, row: int, where: str) -> Prediction:
    try:
        if not isinstance(record, Mapping):
            raise ValueError("it is not a JSON object")
        return _comprehend(record, row) if {"Classes", "Labels", "ErrorCode"} & set(record) else _ours(record, row)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        message = "{where} is not a whole prediction: {problem}. Correct it, or predict again."
        raise SaysoError("bad-prediction", message, where=where, problem=problem) from None


def _ours(record: Mapping[str, Any], row: int) -> Prediction:
    text = _typed(record, "text", str) or ""
    answers = [_answer(answer, text) for answer in record["labels"]]
    # A review's unset categories are left out, but other tools may list them.
    labels = tuple(answer for answer in answers if answer.category is None or answer.label != NONE)
    columns = {
        name: "" if cell is None else str(cell) for name, cell in (_typed(record, "columns", dict) or {}).items()
    }
    scores, needs_review = _typed(record, "scores", dict), _typed(record, "needs_review", bool)
    novelty = None if record.get("novelty") is None else _share(record["novelty"])
    calibrated, model = record.get("calibrated") is not False, _typed(record, "model", str)
    return Prediction(row, text, labels, scores, needs_review, columns, novelty, calibrated, model)


def _answer(answer: Mapping[str, Any], text: str) -> Answer:
    if not isinstance(answer["label"], str | int | float):
        raise ValueError("a label is not a name")
    given = answer.get("evidence") or ()
    spans = [(_offset(span["start"]), _offset(span["end"]), _typed(span, "column", str)) for span in given]
    spans = [(start, end, column) for start, end, column in spans if 0 <= start < end <= len(text)]
    evidence = tuple(Evidence(start, end, text[start:end], column) for start, end, column in spans)
    confidence = 1.0 if answer.get("confidence") is None else _share(answer["confidence"])
    return Answer(_typed(answer, "category", str), str(answer["label"]), confidence, evidence)


def _comprehend(record: Mapping[str, Any], row: int) -> Prediction:
    """Comprehend does not repeat the text. A document that it failed on gets no label."""
    columns = {name: str(record[name]) for name in ("File", "Line") if name in record}
    if "ErrorCode" in record:
        return Prediction(row, "", (), columns=columns)
    listed = record["Classes"] if "Classes" in record else record["Labels"]
    scores = {str(item["Name"]): _share(item["Score"]) for item in listed}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    chosen = ranked[:1] if "Classes" in record else [name for name in ranked if scores[name] >= _COMPREHEND_THRESHOLD]
    return Prediction(row, "", tuple(Answer(None, name, scores[name]) for name in chosen), scores, columns=columns)


def _typed(record: Mapping[str, Any], key: str, kind: type) -> Any:
    value = record.get(key)
    if value is not None and not isinstance(value, kind):
        raise ValueError(f"its {key!r} is of the wrong type")
    return value


def _offset(value: Any) -> int:
    if not isinstance(value, int | float) or value % 1:
        raise ValueError("the start or the end of its evidence is not a whole number")
    return int(value)


def _share(value: Any) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("a confidence or a novelty is not a number from 0 to 1")
    return float(value)


def _task_of(predictions: list[Prediction]) -> Task:
    if any(answer.category is not None for prediction in predictions for answer in prediction.labels):
        return Task.REVIEW
    if any(isinstance(score, dict) for score in (predictions[0].scores or {}).values()):
        return Task.REVIEW
    counts = {len(prediction.labels) for prediction in predictions if prediction.labels or prediction.text.strip()}
    return Task.MULTI_CLASS if counts == {1} else Task.MULTI_LABEL


def _respelt(predictions: list[Prediction], task: Task, like: Schema | None) -> list[Prediction]:
    """Spellings are merged as in a table, so that another tool's 1.0 and "Fit" match the truth's 1 and "fit"."""
    answers = [answer for prediction in predictions for answer in prediction.labels]
    values = {answer.label: answer.label for answer in answers}
    if task is Task.REVIEW:
        values = {label: as_number(text_key(label)) or label for label in values}
    labels = Spellings(Counter(values[answer.label] for answer in answers), like.labels if like else ())
    named = Counter(answer.category for answer in answers if answer.category)
    categories = Spellings(named, like.categories if like else ())

    def respell(answer: Answer) -> Answer:
        category = categories[answer.category] if answer.category else None
        return Answer(category, labels[values[answer.label]], answer.confidence, answer.evidence)

    return [replace(prediction, labels=tuple(map(respell, prediction.labels))) for prediction in predictions]


def _check_task(prediction: Prediction, task: Task, where: str) -> None:
    categories = [answer.category for answer in prediction.labels]
    if any((category is None) == (task is Task.REVIEW) for category in categories):
        found = "a label with no category" if task is Task.REVIEW else "a category"
    elif task is not Task.MULTI_LABEL and len(set(categories)) < len(categories):
        found = "several labels where one belongs"
    else:
        return
    message = "{where} has {found}, but the task is {task}. Check that the files belong together, or name the {@task}."
    raise SaysoError("wrong-task", message, where=where, found=found, task=task)
