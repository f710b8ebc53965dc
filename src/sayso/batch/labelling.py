"""Batches to the bytes of the output. This is all that a worker does, here or on Ray."""

from dataclasses import dataclass, replace
from typing import Any

from sayso.batch.batches import Batch
from sayso.errors import SaysoError
from sayso.model.model import Model
from sayso.predictions.writer import Sheet, json_lines
from sayso.tables.export import csv_lines


@dataclass(frozen=True)
class LabelledBatch:
    rows: int
    content: Any  # bytes, or a list of predictions where the request has no suffix
    warnings: list[str]


@dataclass(frozen=True)
class Request:
    """What to say of each text, and in which form."""

    scores: bool = False
    review_below: float | None = None
    suffix: str | None = ".jsonl"
    sheet: Sheet | None = None  # for the spreadsheet suffixes

    def __post_init__(self) -> None:
        if self.review_below is not None and not 0 <= self.review_below <= 1:
            message = "{@review_below} is a confidence from 0 to 1, such as 0.8, not {found:g}."
            raise SaysoError("bad-option", message, found=self.review_below)


def label(model: Model, request: Request, batch: Batch) -> LabelledBatch:
    said = model.predict(batch.texts, scores=request.scores, review_below=request.review_below)
    predictions = [
        replace(prediction, row=batch.first_row + index, columns=batch.columns[index])
        for index, prediction in enumerate(said)
    ]
    content: Any = predictions
    if request.suffix == ".jsonl":
        content = json_lines(prediction.to_dict() for prediction in predictions)
    elif request.sheet:
        # A workbook cannot be appended to, so its rows wait as JSON until the last has come.
        encode = csv_lines if request.suffix == ".csv" else json_lines
        content = encode(map(request.sheet.row, predictions))
    return LabelledBatch(len(predictions), content, model.warnings(batch.texts))
