"""Predictions for whatever the user has: a file of them, a labelled table, or texts alone."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.analysis.collection.confirmed import labels_in_columns
from sayso.analysis.collection.corpus import shown_row
from sayso.analysis.collection.repeats import without_repeated_rows
from sayso.datasets.dataset import Dataset
from sayso.datasets.findings import rows_finding
from sayso.datasets.labels.origin import origin_in
from sayso.datasets.labels.unlabelled import blank_runs
from sayso.datasets.reader import read_dataset, read_texts
from sayso.errors import Message, SaysoError
from sayso.model.model import Model
from sayso.predictions.reader import is_raw_export, read_predictions
from sayso.progress import ProgressTracker
from sayso.schema import Category, Example, Finding, Prediction, Progress, Schema, Task, text_key
from sayso.tables.options import ReadOptions
from sayso.text.wording import listed
from sayso.themes.discover import discover
from sayso.training.options import TrainOptions
from sayso.training.train import fit_model

_LEARNT_FROM = 5000  # unlabelled texts. The others are only predicted
_PREDICTED_AT_ONCE = 1000
_NOT_WORTH_A_MODEL = 0.01  # this part of a table may be unlabelled, and is then left out


@dataclass(frozen=True)
class Source:
    """Texts with no `schema` have no labels yet. Where `needs_model`, the predictions are only placeholders."""

    schema: Schema | None
    predictions: list[Prediction]
    confirmed: dict[int, Example] = field(default_factory=dict)
    needs_model: bool = False
    findings: Sequence[Finding] = ()


def read_source(data: Any, reading: ReadOptions, like: Schema | None, *, has_categories: bool) -> Source:
    if is_raw_export(data, reading):
        rows = [Prediction(one.row, one.text, (), columns=one.columns) for one in read_texts(data, reading, like=like)]
        predictions, findings = without_repeated_rows(rows)
        return Source(None, predictions, {}, True, findings)
    schema, predictions = read_predictions(data, reading, like=like)
    predictions, findings = without_repeated_rows(predictions)
    if any(one.scores or any(answer.confidence < 1 for answer in one.labels) for one in predictions):
        if has_categories:
            problem = (
                "These texts already have a model's predictions. Leave out {@categories}, or give the texts alone."
            )
            raise SaysoError("bad-option", problem)
        _refuse_several_models(predictions)
        if reading.none_label:
            schema, predictions = _without_label(reading.none_label, schema, predictions)
        return Source(schema, predictions, labels_in_columns(schema, predictions, reading.none_label), False, findings)
    if has_categories or not _may_be_half_labelled(schema.task, predictions, reading.blank_rows):
        return Source(schema, predictions, {}, has_categories, findings)
    dataset = read_dataset(data, reading, like=like, categories=tuple(map(Category, schema.topics)))
    unlabelled = {example.row for example in dataset.unlabelled}
    if len(unlabelled) > _NOT_WORTH_A_MODEL * len(predictions):
        findings += [finding for finding in dataset.findings if finding.code == "unlabelled-rows"]
        return Source(schema, predictions, {}, True, findings)
    if unlabelled:
        findings.append(rows_finding("unlabelled-rows", "Left out {rows} with no label.", dataset.unlabelled))
    return Source(schema, [one for one in predictions if one.row not in unlabelled], {}, False, findings)


def _refuse_several_models(predictions: Sequence[Prediction]) -> None:
    """Each model has its own mistakes, so the step from one to the other would look like a trend."""
    guessed = [one for one in predictions if any(answer.confidence < 1 for answer in one.labels)]
    if other := next((one for one in guessed if one.model != guessed[0].model), None):
        problem = (
            "Rows {first} and {other} were labelled by different models, whose answers cannot be compared. "
            "Predict all the texts with one model, or give the texts alone with {@model}."
        )
        raise SaysoError("several-models", problem, first=shown_row(guessed[0]), other=shown_row(other))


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


@dataclass(frozen=True)
class ModelRun:
    """Labels the texts that nobody has, with the user's model or with one that is trained for the purpose."""

    data: Any
    reading: ReadOptions
    source: Source
    progress: Callable[[Progress], None] | None
    notify: Callable[[str], None]

    def dataset(self, categories: Sequence[Category], *, has_ratings: bool) -> Dataset:
        """What there is to learn from. Without categories or labels, the themes of the texts are the categories."""
        schema, task = self.source.schema, self.reading.task
        if schema:
            categories = categories or [Category(name) for name in schema.categories or schema.labels]
            task = schema.task
        elif not categories:
            texts = [one.text for one in self.source.predictions]
            # Stars are a surer sign of reviews than the wording is.
            task = task or (Task.REVIEW if has_ratings else None)
            found = discover(texts, progress=self.progress, task=task, sample_only=True)
            categories, task = found.categories(), task or found.task
            names = listed((category.name for category in categories), 30)
            self.notify(Message("Found {count} themes: {names}.", count=len(categories), names=names))
        return read_dataset(self.data, replace(self.reading, task=task), categories=tuple(categories))

    def train(self, dataset: Dataset) -> Model:
        sample = random.Random(0).sample(dataset.unlabelled, min(len(dataset.unlabelled), _LEARNT_FROM))
        dataset = replace(dataset, unlabelled=tuple(sorted(sample, key=lambda example: example.row)))
        if dataset.examples:
            self.notify(Message("Learning from the {count:,} labelled rows.", count=len(dataset.examples)))
        return fit_model(dataset, TrainOptions(test_size=0, distil=False), progress=self.progress)[0]

    def predict(self, model: Model, *, scores: bool) -> list[Prediction]:
        rows = self.source.predictions
        predictions: list[Prediction] = []
        report = ProgressTracker(1, self.progress).step("Labelling the texts", 1)
        for start in range(0, len(rows), _PREDICTED_AT_ONCE):
            batch = rows[start : start + _PREDICTED_AT_ONCE]
            said = model.predict([row.text for row in batch], scores=scores)
            predictions += (
                replace(one, row=row.row, columns=row.columns) for one, row in zip(said, batch, strict=True)
            )
            report(len(predictions) / len(rows))
        return predictions
