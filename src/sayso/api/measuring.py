"""Measure on labelled texts: anyone's predictions, one model, or two against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from sayso.api.loading import ModelOrFolder, loaded
from sayso.api.notices import log, tell
from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.metrics.comparison import Comparison, compare_predictions
from sayso.metrics.evaluation import Evaluation, labelled_by_people
from sayso.metrics.scores import Metrics, score_labels
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.predictions.reader import read_predictions
from sayso.report import verdicts
from sayso.report.model_report import ModelSummary, model_report
from sayso.schema import Origin, Prediction, Task, labels_of, text_key
from sayso.tables.export import check_destination, whole_file
from sayso.text.wording import counted, listed


def score(truth: Any, predicted: Any, **reading: Unpack[ReadingKeywords]) -> Metrics:
    """Metrics for anyone's predictions, with the rows paired in order. Keywords are those of `check`."""
    options = read_options(reading)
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
    predictions = _in_order_of(dataset, predictions)
    for doubt in _doubts(dataset, predictions):
        log.warning(doubt)

    unscored = frozenset(schema.categories).difference(dataset.schema.categories)
    examples = [replace(example, unknown=example.unknown | unscored) for example in dataset.examples]
    return score_labels(schema, examples, [labels_of(prediction) for prediction in predictions])


def _in_order_of(truth: Dataset, predictions: list[Prediction]) -> list[Prediction]:
    """For a file that was sorted after it was labelled."""
    wanted, found = ([text_key(one.text) for one in rows] for rows in (truth.examples, predictions))
    if wanted == found or sorted(wanted) != sorted(found):
        return predictions
    log.warning("The two files have the same texts in another order, so the rows were paired by their texts.")
    true_rows, said_rows = (sorted(range(len(keys)), key=keys.__getitem__) for keys in (wanted, found))
    return [predictions[said] for _, said in sorted(zip(true_rows, said_rows, strict=True))]


def _doubts(truth: Dataset, predictions: Sequence[Prediction]) -> Iterator[str]:
    # Some tools leave the text out of their predictions, which is no cause for doubt.
    pairs = zip(truth.examples, predictions, strict=True)
    if unlike := [true for true, said in pairs if said.text and text_key(said.text) != text_key(true.text)]:
        yield (
            f"The two files have different texts in {len(unlike):,} of {len(predictions):,} rows, first in row "
            f"{unlike[0].line}. Rows are paired in order, so check that the files are of the same texts."
        )
    yield from (one.message for one in truth.findings if one.code in ("unanswered-cells", "no-empty-cells"))
    if guessed := sum(example.origin is Origin.MODEL for example in truth.examples):
        yield f"A language model labelled {guessed:,} rows of the truth. To agree with it is not to be right."
    said = {answer.label for prediction in predictions for answer in prediction.labels}
    if said and said.isdisjoint(truth.schema.labels):
        yield f"No predicted label, such as {min(said)!r}, occurs in the truth. Check that both files name them alike."
    if truth.schema.task is Task.MULTI_CLASS and (blank := sum(not example.labels for example in truth.examples)):
        yield f"The truth has no label in {blank:,} of {len(predictions):,} rows; any label given there is wrong."


def evaluate_files(
    folder: Path, data: Sequence[Path], report: Path | None, *, force: bool, **reading: Unpack[ReadingKeywords]
) -> Evaluation:
    if report:
        check_destination(report, data, force=force)
    model = loaded(folder)
    dataset = read_dataset(data, read_options(reading), like=model.schema)
    tell(dataset.findings)
    evaluation = model.evaluate(dataset)
    if evaluation.left_out:
        log.warning(f"Left out {counted(evaluation.left_out, 'row')} that the model learnt from.")
    for warning in verdicts.warnings(evaluation):
        log.warning(f"Warning: {warning}")
    if report:
        files = listed(path.name for path in data)
        facts = {"Model": folder.resolve().name, "Preset": model.info["preset"], "Evaluated on": files}
        page = model_report(ModelSummary(dataset.schema, evaluation, findings=dataset.findings, facts=facts))
        with whole_file(report) as draft:
            draft.write_text(page, encoding="utf-8")
        log.info(f"Report: {report}")
    return evaluation


def compare(a: ModelOrFolder, b: ModelOrFolder, data: Any, **reading: Unpack[ReadingKeywords]) -> Comparison:
    """Say which of two models, or model folders, is better on the labelled texts that neither learnt from."""
    a, b = loaded(a), loaded(b)
    if a.schema.task is not b.schema.task:
        raise SaysoError(
            "different-tasks",
            "The first model's task is {a} and the second's is {b}. Compare two that were trained for the same task.",
            a=a.schema.task,
            b=b.schema.task,
        )
    both = replace(
        a.schema,
        labels=_joined(a.schema.labels, b.schema.labels),
        categories=_joined(a.schema.categories, b.schema.categories),
    )
    dataset = read_dataset(data, read_options(reading), like=both)
    for finding in dataset.findings:
        log.warning(finding.message)

    examples = labelled_by_people(dataset.examples)
    unseen = [example for example in examples if not (a.has_seen(example.text) or b.has_seen(example.text))]
    if not unseen:
        raise SaysoError(
            "all-texts-seen",
            "One model or the other learnt from every labelled text, so these cannot judge them. "
            "Give texts that neither was trained on.",
        )
    if left_out := len(examples) - len(unseen):
        log.warning(f"Left out {left_out:,} of {len(examples):,} rows, because a model learnt from their texts.")

    labels, categories = _spellings(b.schema.labels, both.labels), _spellings(b.schema.categories, both.categories)
    texts = [example.text for example in unseen]
    of_b = [_respelt(prediction, labels, categories) for prediction in b.predict(texts)]
    return compare_predictions(dataset.schema, unseen, a.predict(texts), of_b, left_out=left_out)


def _joined(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    known = set(map(text_key, first))
    return (*first, *(name for name in second if text_key(name) not in known))


def _respelt(prediction: Prediction, labels: dict[str, str], categories: dict[str, str]) -> Prediction:
    """Two training files may spell a label differently, and that is no mistake of either model."""
    answers = (
        replace(answer, label=labels[answer.label], category=answer.category and categories[answer.category])
        for answer in prediction.labels
    )
    return replace(prediction, labels=tuple(answers))


def _spellings(names: Sequence[str], wanted: Sequence[str]) -> dict[str, str]:
    by_key = {text_key(name): name for name in wanted}
    return {name: name if name in wanted else by_key[text_key(name)] for name in names}
