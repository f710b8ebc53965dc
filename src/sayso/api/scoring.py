"""Score a file of anyone's predictions against a file of true labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.metrics.scores import Metrics, score_labels
from sayso.predictions.reader import read_predictions
from sayso.schema import Origin, Prediction, Task, labels_of, text_key
from sayso.tables.options import ReadOptions


def score_files(truth: Any, predicted: Any, options: ReadOptions, *, notify: Callable[[str], None]) -> Metrics:
    """Rows are paired in order, and none is dropped. `notify` hears of anything that makes the scores doubtful.

    Each side is a path, a DataFrame or records; `predicted` may also be what `Model.predict` returned.
    """
    dataset = read_dataset(truth, options, keep_all=True)
    schema, predictions = read_predictions(predicted, options, like=dataset.schema)
    if len(predictions) != len(dataset.examples):
        raise SaysoError(
            "different-lengths",
            "There are {rows:,} rows in {truth} and {predicted_rows:,} in {predicted}. Rows are paired in order, so "
            "both need the same number: predict the very texts of the truth.",
            rows=len(dataset.examples),
            truth=truth if isinstance(truth, str | PathLike) else "the truth",
            predicted_rows=len(predictions),
            predicted=predicted if isinstance(predicted, str | PathLike) else "the predictions",
        )
    for doubt in _doubts(dataset, predictions):
        notify(doubt)

    unscored = frozenset(schema.categories).difference(dataset.schema.categories)
    examples = [replace(example, unknown=example.unknown | unscored) for example in dataset.examples]
    return score_labels(schema, examples, [labels_of(prediction) for prediction in predictions])


def _doubts(truth: Dataset, predictions: Sequence[Prediction]) -> Iterator[str]:
    # Some tools leave the text out of their predictions, which is no cause for doubt.
    pairs = zip(truth.examples, predictions, strict=True)
    if unlike := [true for true, said in pairs if said.text and text_key(said.text) != text_key(true.text)]:
        yield (
            f"The two files have different texts in {len(unlike):,} of {len(predictions):,} rows, first in row "
            f"{unlike[0].line}. Rows are paired in order: if one file was sorted, the scores mean nothing."
        )
    yield from (one.message for one in truth.findings if one.code in ("unanswered-cells", "no-empty-cells"))
    if guessed := sum(example.origin is Origin.MODEL for example in truth.examples):
        yield f"A language model labelled {guessed:,} rows of the truth. To agree with it is not to be right."
    said = {answer.label for prediction in predictions for answer in prediction.labels}
    if said and said.isdisjoint(truth.schema.labels):
        yield f"No predicted label, such as {min(said)!r}, occurs in the truth. Check that both files name them alike."
    if truth.schema.task is Task.MULTI_CLASS and (blank := sum(not example.labels for example in truth.examples)):
        yield f"The truth has no label in {blank:,} of {len(predictions):,} rows; any label given there is wrong."
