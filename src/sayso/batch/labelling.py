"""Batches to the bytes of the output. This is all that a worker does, here or on Ray."""

from dataclasses import dataclass, replace
from typing import Any

from sayso.batch.batches import Batch
from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.errors import SaysoError
from sayso.model.model import Model
from sayso.predictions.writer import Sheet, as_record, json_lines
from sayso.tables.export import cell_to_json, csv_lines, guard_finding, needs_a_guard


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
        with_evidence_columns(replace(prediction, row=row, columns=columns), batch.joined_from)
        for row, (prediction, columns) in enumerate(zip(said, batch.columns, strict=True), batch.first_row)
    ]
    warnings = [*batch.notices, *model.warnings(batch.texts)]
    content: Any = predictions
    if request.suffix == ".jsonl":
        content = json_lines(map(as_record, predictions))
    elif request.sheet and request.suffix == ".csv":
        rows = list(map(request.sheet.row, predictions))
        content = csv_lines(rows)
        if any(needs_a_guard(cell) for row in rows for cell in row):
            warnings.append(guard_finding().message)
    elif request.sheet:
        # A workbook or a Parquet file cannot be appended to, so its rows wait as JSON until the last has come.
        content = json_lines(list(map(cell_to_json, request.sheet.row(prediction))) for prediction in predictions)
    return LabelledBatch(len(predictions), content, warnings)
