"""Predictions as a DataFrame, with the columns that a spreadsheet of them has, and in a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from sayso.display import ROWS_SHOWN, data_frame, html_table
from sayso.schema import Answer, Prediction, Schema, Task
from sayso.text.masking import masked

if TYPE_CHECKING:
    from pandas import DataFrame

_LETTERS_SHOWN = 300


class PredictionList(list[Prediction]):
    """A list of predictions that can also be a table."""

    def __init__(self, predictions: Iterable[Prediction], schema: Schema, text_column: str = "text") -> None:
        super().__init__(predictions)
        self._schema, self._text_column = schema, text_column

    def to_frame(self) -> "DataFrame":
        """A row for each prediction, with `predicted:`, `confidence:` and `evidence:` columns. Its index is `row`."""
        others = [column for prediction in self for column in prediction.columns]
        frame = prediction_frame(self, self._schema, [self._text_column, *others], self._text_column)
        return frame.set_axis([prediction.row for prediction in self]).rename_axis("row")

    def _repr_html_(self) -> str:
        rows = list(map(_row_html, self[:ROWS_SHOWN]))
        summary = [] if self else ["No predictions."]
        if not all(prediction.calibrated for prediction in self):
            summary.append("This model is not yet measured, so its confidences are uncalibrated.")
        return html_table(summary, ("row", "text", "answers and evidence"), rows, len(self))


def prediction_frame(
    predictions: Sequence[Prediction], schema: Schema, input_columns: Sequence[str], text_column: str, **asked: Any
) -> "DataFrame":
    """An empty cell is missing, a confidence a number and a yes or no a boolean. `asked` sets fields of the Sheet."""
    from sayso.predictions.writer import CALIBRATED, CONFIDENCE, NEEDS_REVIEW, NOVELTY, SCORE, Sheet

    first = max(predictions, key=lambda prediction: bool(prediction.text.strip()), default=None)
    sheet = replace(Sheet.like(first, schema, input_columns, text_column), **asked)
    frame = data_frame(map(sheet.row, predictions), sheet.header)
    for column in sheet.added_columns:
        cells = frame[column].astype(object).mask(frame[column] == "")
        if column in (NEEDS_REVIEW, CALIBRATED):
            frame[column] = cells == "yes"
        elif column.startswith(CONFIDENCE) and schema.task is Task.MULTI_LABEL:
            frame[column] = cells.map(str, na_action="ignore")  # one for each label, joined as the labels are
        else:
            frame[column] = cells.astype(float) if column.startswith((CONFIDENCE, SCORE, NOVELTY)) else cells
    return frame


def _row_html(prediction: Prediction) -> tuple[str, str, str]:
    text = masked(prediction.text)
    answers = "<br>".join(_answer_html(answer, text) for answer in prediction.labels)
    return str(prediction.row), escape(_shortened(text)), answers


def _answer_html(answer: Answer, text: str) -> str:
    name = answer.label if answer.category is None else f"{answer.category}: {answer.label}"
    quotes = "".join(f" <mark>{escape(_shortened(text[span.start : span.end]))}</mark>" for span in answer.evidence[:1])
    return f"<b>{escape(name)}</b> (confidence {answer.confidence:.2f}){quotes}"


def _shortened(text: str) -> str:
    return text if len(text) <= _LETTERS_SHOWN else text[:_LETTERS_SHOWN] + "…"
