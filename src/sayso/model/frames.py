"""A DataFrame in, the same DataFrame with predictions out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.datasets.texts import open_texts
from sayso.errors import SaysoError
from sayso.model.keywords import read_options
from sayso.predictions.frames import prediction_frame
from sayso.predictions.writer import CALIBRATED, NOVELTY
from sayso.schema import Example, Prediction, Schema

if TYPE_CHECKING:
    from pandas import DataFrame


def with_predictions(
    frame: "DataFrame",
    schema: Schema,
    predict: Callable[[list[str]], Sequence[Prediction]],
    text_column: Hashable | Sequence[Hashable] | None,
    **asked: bool,
) -> "DataFrame":
    if not hasattr(frame, "itertuples"):
        template = "predict_frame takes a pandas DataFrame, not a {kind}. For a list or a Series of texts, use predict."
        raise SaysoError("not-a-table", template, kind=type(frame).__name__)
    examples = [Example("")] * len(frame)
    heading, parts = "text", tuple[str, ...]()
    if len(frame):
        with open_texts(frame, read_options({"text_column": text_column}), like=schema) as texts:
            heading, parts = texts.text_column, texts.joined_from
            # By position, since the reader passes over blank rows and an index may repeat.
            for example in texts:
                examples[example.line - 1] = example
    predictions = [
        with_evidence_columns(replace(prediction, columns=example.columns), parts) if example.text else prediction
        for example, prediction in zip(examples, predict([example.text for example in examples]), strict=True)
    ]
    added = prediction_frame(predictions, schema, (), heading, has_joined_text=len(parts) > 1, **asked)
    # A frame that was labelled before gets the new answers in place of the old.
    kept = frame.drop(columns=[name for name in (*added.columns, NOVELTY, CALIBRATED) if name in frame.columns])
    return kept.assign(**{column: added[column].array for column in added.columns})
