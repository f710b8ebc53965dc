"""Run two models on the same labelled file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.metrics.comparison import Comparison, compare_predictions
from sayso.metrics.evaluation import labelled_by_people
from sayso.model.model import Model
from sayso.schema import Prediction, text_key
from sayso.tables.options import ReadOptions


def compare_models(a: Model, b: Model, data: Any, options: ReadOptions, *, notify: Callable[[str], None]) -> Comparison:
    """Only rows that neither model learnt from are used."""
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
    dataset = read_dataset(data, options, like=both)
    for finding in dataset.findings:
        notify(finding.message)

    examples = labelled_by_people(dataset.examples)
    unseen = [example for example in examples if not (a.has_seen(example.text) or b.has_seen(example.text))]
    if not unseen:
        raise SaysoError(
            "all-texts-seen",
            "One model or the other learnt from every labelled text, so these cannot judge them. "
            "Give texts that neither was trained on.",
        )
    if left_out := len(examples) - len(unseen):
        notify(f"Left out {left_out:,} of {len(examples):,} rows, because a model learnt from their texts.")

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
