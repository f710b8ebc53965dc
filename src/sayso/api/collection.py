"""Read whatever the user has: predictions, a labelled table, or texts alone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.analysis.collection.confirmed import labels_in_columns
from sayso.analysis.collection.corpus import shown_row
from sayso.analysis.collection.repeats import without_repeated_rows
from sayso.datasets.dataset import Dataset
from sayso.datasets.feedback import TonedSpan, read_feedback
from sayso.datasets.findings import rows_finding
from sayso.datasets.labels.origin import origin_in
from sayso.datasets.labels.unlabelled import blank_runs
from sayso.datasets.reader import read_dataset
from sayso.datasets.texts import open_texts
from sayso.errors import SaysoError
from sayso.model.model import Model
from sayso.predictions.reader import is_raw_export, read_predictions
from sayso.schema import Category, Example, Finding, Origin, Prediction, Schema, Task, labels_of, text_key
from sayso.tables.options import ReadOptions
from sayso.text.set_aside import set_aside, set_aside_findings
from sayso.text.writing import OwnWords, own_words

_NOT_WORTH_A_MODEL = 0.01  # this part of a table may be unlabelled, and is then left out
_PREDICTED_AGAIN = 50


@dataclass(frozen=True)
class Collection:
    """Texts with no `schema` have no labels yet. Where `needs_model`, the predictions are only placeholders."""

    schema: Schema | None
    predictions: list[Prediction]
    confirmed: dict[int, Example] = field(default_factory=dict)
    needs_model: bool = False
    findings: Sequence[Finding] = ()
    text_columns: tuple[str, ...] = ()
    tones: Mapping[int, Sequence[TonedSpan]] = field(default_factory=dict)  # by position, from a column's heading
    words: Sequence[OwnWords] = ()  # of each text, if they have been found
    to_learn_from: Dataset | None = None  # where some texts have labels, and there is no model for the rest

    @property
    def texts(self) -> list[str]:
        return [one.text for one in self.predictions]

    @property
    def examples(self) -> list[Example]:
        """The rows that people labelled, where the others need a model."""
        if not self.to_learn_from:
            return [Example(one.text, labels_of(one), row=one.row) for one in self.predictions if one.labels]
        rows = {one.row for one in self.predictions}
        return [one for one in self.to_learn_from.examples if one.row in rows and one.origin is not Origin.MODEL]


def read_texts_alone(data: Any, reading: ReadOptions, like: Schema | None = None) -> Collection:
    """A row that is set aside stays, with an empty text, since its rating counts."""
    feedback = read_feedback(data, reading, like)
    rows, repeats = without_repeated_rows(
        [Prediction(one.row, one.text, (), columns=one.columns) for one in feedback.rows]
    )
    words, set_apart = writers_words([one.text for one in rows])
    findings = [replace(one, rows=tuple(rows[at].row for at in one.rows)) for one in set_apart]
    rows = [one if own.text else replace(one, text="") for one, own in zip(rows, words, strict=True)]
    tones = {at: feedback.tones[one.row] for at, one in enumerate(rows) if one.row in feedback.tones}
    findings = [*feedback.findings, *repeats, *findings]
    return Collection(None, rows, {}, True, findings, feedback.text_columns, tones, words)


def writers_words(texts: Sequence[str]) -> tuple[list[OwnWords], list[Finding]]:
    """Each text's own words, which are none if it is set aside, and findings that count those."""
    words = own_words(texts)
    aside = set_aside([one.text for one in words])
    for position in (position for positions in aside.values() for position in positions):
        words[position] = OwnWords("")
    return words, set_aside_findings(aside)


def read_collection(data: Any, reading: ReadOptions, model: Model | None, named: Sequence[Category]) -> Collection:
    like = model.schema if model else None
    if is_raw_export(data, reading):
        return read_texts_alone(data, reading, like)
    found = _read_labelled(data, reading, model, named)
    # Predictions that were passed in Python are no table, and have no columns to name.
    with suppress(SaysoError), open_texts(data, reading, like=like) as table:
        return replace(found, text_columns=table.joined_from or (table.text_column,))
    return found


def _read_labelled(data: Any, reading: ReadOptions, model: Model | None, named: Sequence[Category]) -> Collection:
    like = model.schema if model else None
    schema, predictions = read_predictions(data, reading, like=like)
    predictions, findings = without_repeated_rows(predictions)
    if any(one.scores or any(answer.confidence < 1 for answer in one.labels) for one in predictions):
        if named:
            problem = (
                "These texts already have a model's predictions. Leave out {@categories}, or give the texts alone."
            )
            raise SaysoError("bad-option", problem)
        _check_whose_answers(predictions, model)
        if reading.none_label:
            schema, predictions = _without_label(reading.none_label, schema, predictions)
        confirmed = labels_in_columns(schema, predictions, reading.none_label)
        return Collection(schema, predictions, confirmed, findings=findings)
    if not (named or _may_be_half_labelled(schema.task, predictions, reading.blank_rows)):
        return Collection(schema, predictions, findings=findings)
    topics = named or tuple(map(Category, schema.topics))
    dataset = read_dataset(data, replace(reading, task=schema.task), like=like, categories=topics)
    unlabelled = {example.row for example in dataset.unlabelled}
    if named or len(unlabelled) > _NOT_WORTH_A_MODEL * len(predictions):
        findings += [one for one in dataset.findings if one.code == "unlabelled-rows" and not named]
        return Collection(schema, predictions, {}, True, findings, to_learn_from=None if model else dataset)
    if unlabelled:
        findings.append(rows_finding("unlabelled-rows", "Left out {rows} with no label.", dataset.unlabelled))
    return Collection(schema, [one for one in predictions if one.row not in unlabelled], findings=findings)


def _check_whose_answers(predictions: Sequence[Prediction], model: Model | None) -> None:
    """Each has its own mistakes: a step from one model to another looks like a trend, and one cannot correct both."""
    guessed = [one for one in predictions if any(answer.confidence < 1 for answer in one.labels)]
    if other := next((one for one in guessed if one.model != guessed[0].model), None):
        problem = (
            "Rows {first} and {other} were labelled by different models, whose answers cannot be compared. "
            "Predict all the texts with one model, or give the texts alone with {@model}."
        )
        raise SaysoError("several-models", problem, first=shown_row(guessed[0]), other=shown_row(other))
    sample = [one for one in guessed[:: len(guessed) // _PREDICTED_AGAIN + 1] if one.text.strip()]
    again = model.predict([one.text for one in sample]) if model else []
    if model and sum(map(_is_same_answer, sample, again)) < 0.9 * len(sample):
        problem = "These are not the answers of {@model}. Name the model that gave them, or give the texts alone."
        raise SaysoError("other-model", problem)


def _is_same_answer(written: Prediction, again: Prediction) -> bool:
    """A file may have lost the mark of its model. Two models often agree on labels, and seldom on confidences."""
    if written.model:
        return written.model == again.model
    sure = {(one.category, one.label): one.confidence for one in again.labels}
    return all(abs(sure.get((one.category, one.label), -1) - one.confidence) <= 0.01 for one in written.labels)


def _may_be_half_labelled(task: Task, predictions: Sequence[Prediction], choice: str | None) -> bool:
    """Spares most tables a second reading."""
    texts = [one for one in predictions if one.text.strip() and not origin_in(one.columns)]
    blank = {one.row for one in texts if not one.labels}
    if choice == "keep" or not blank:
        return False
    rows = [Example(one.text, row=one.row, columns=one.columns) for one in texts]
    return bool(choice) or task is Task.MULTI_CLASS or 2 * len(blank) > len(rows) or any(blank_runs(rows, blank))


def _without_label(label: str, schema: Schema, predictions: Sequence[Prediction]) -> tuple[Schema, list[Prediction]]:
    """For a model that was taught the code for "not mentioned" as if it were a sentiment."""
    if schema.task is not Task.REVIEW:
        return schema, list(predictions)
    kept = tuple(one for one in schema.labels if text_key(one) != text_key(label))
    return replace(schema, labels=kept), [
        replace(one, labels=tuple(answer for answer in one.labels if answer.label in kept)) for one in predictions
    ]
