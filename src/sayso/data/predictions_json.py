"""Predictions from JSON Lines: ours, and the predictions.jsonl of an Amazon Comprehend job."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sayso.data.build import build_dataset
from sayso.data.dataset import ReadOptions
from sayso.errors import SaysoError
from sayso.schema import NONE, Answer, Evidence, Example, Prediction, Schema, Task, labels_of, text_key

# Comprehend lists a multi-label model's top labels whether or not they apply.
_COMPREHEND_THRESHOLD = 0.5


def read_json_predictions(
    path: Path, options: ReadOptions, like: Schema | None
) -> tuple[Schema, list[Prediction]] | None:
    """None if the file is something else, such as a plain labelled table."""
    if not _holds_predictions(path, options):
        return None
    predictions: list[Prediction] = []
    task = like.task if like else options.task
    for number, line in _lines(path, options):
        try:
            record = json.loads(line)
            predictions.append(
                _ours(record, len(predictions)) if "labels" in record else _comprehend(record, len(predictions))
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise SaysoError(
                f"{path}, line {number} is not a whole prediction ({problem}). Mend the line, or predict again."
            ) from None
        if task is None and "Labels" in record:
            task = Task.MULTI_LABEL

    task = task or _task_of(predictions)
    _check_task(path, task, predictions)
    if like:
        predictions = _spelled_like(like, predictions)
    examples = [Example(prediction.text, labels_of(prediction)) for prediction in predictions]
    categories = predictions[0].scores or () if task is Task.REVIEW else ()
    return build_dataset(task, examples, categories=() if like else categories, like=like).schema, predictions


def _lines(path: Path, options: ReadOptions) -> Iterator[tuple[int, str]]:
    with path.open(encoding=options.encoding or "utf-8-sig") as file:
        yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())


def _holds_predictions(path: Path, options: ReadOptions) -> bool:
    """Our `labels` are objects, and a labelled file's are names. Rows with none leave it open."""
    found = False
    try:
        for _, line in _lines(path, options):
            match json.loads(line):
                case {"Classes": list()} | {"Labels": [{"Name": _}, *_]} | {"File": _, "ErrorCode": _}:
                    return True
                case {"labels": [{"label": _}, *_]}:
                    return True
                case {"labels": []} as record:
                    found = "row" in record
                case _:
                    break
    except (ValueError, OSError, RecursionError):
        pass  # the table reader says what is wrong with it
    return found


def _ours(record: Mapping[str, Any], row: int) -> Prediction:
    text = _typed(record, "text", str) or ""
    answers = [_answer(answer, text) for answer in record["labels"]]
    # A review's unset categories are left out, but other tools may list them.
    labels = tuple(answer for answer in answers if answer.category is None or answer.label != NONE)
    columns = {name: "" if cell is None else str(cell) for name, cell in record.get("columns", {}).items()}
    return Prediction(row, text, labels, _typed(record, "scores", dict), _typed(record, "needs_review", bool), columns)


def _answer(answer: Mapping[str, Any], text: str) -> Answer:
    if not isinstance(answer["label"], str | int | float):
        raise ValueError("a label is not a name")
    spans = [(span["start"], span["end"]) for span in answer.get("evidence", ())]
    evidence = tuple(Evidence(start, end, text[start:end]) for start, end in spans if 0 <= start < end <= len(text))
    return Answer(_typed(answer, "category", str), str(answer["label"]), _share(answer.get("confidence", 1)), evidence)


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


def _share(value: Any) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("a confidence is not a number from 0 to 1")
    return float(value)


def _task_of(predictions: list[Prediction]) -> Task:
    if any(answer.category is not None for prediction in predictions for answer in prediction.labels):
        return Task.REVIEW
    if any(isinstance(score, dict) for score in (predictions[0].scores or {}).values()):
        return Task.REVIEW
    counts = {len(prediction.labels) for prediction in predictions if prediction.labels or prediction.text.strip()}
    return Task.MULTI_CLASS if counts == {1} else Task.MULTI_LABEL


def _check_task(path: Path, task: Task, predictions: list[Prediction]) -> None:
    for prediction in predictions:
        categories = [answer.category for answer in prediction.labels]
        if any((category is None) == (task is Task.REVIEW) for category in categories):
            found = "a label with no category" if task is Task.REVIEW else "a category"
        elif task is not Task.MULTI_LABEL and len(set(categories)) < len(categories):
            found = "several labels where one belongs"
        else:
            continue
        raise SaysoError(
            f"{path}: prediction {prediction.row + 1} has {found}, but the task is {task}. "
            "Check that the files belong together, or name the task with --task."
        )


def _spelled_like(like: Schema, predictions: list[Prediction]) -> list[Prediction]:
    return predictions
