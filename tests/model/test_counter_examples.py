"""A category that people have confirmed on a few texts, and denied on none."""

from dataclasses import replace

import numpy as np
import pytest

from sayso.datasets.reader import read_dataset
from sayso.engines.interface import ABSENT, targets_of
from sayso.schema import Category, Example, Preset, Schema, Task
from sayso.training.counter_examples import with_counter_examples
from sayso.training.options import TrainOptions
from sayso.training.partition import partition
from sayso.training.train import fit_model

NEW = "delivery"


def mentions(example):
    return any(NEW in label for label in example.labels)


@pytest.fixture(scope="module")
def reviews(sample):
    return read_dataset(sample)


def with_ten_confirmed(dataset, examples):
    confirmed = [example for example in examples if mentions(example)][:10]
    others = (
        replace(one, labels=frozenset(label for label in one.labels if NEW not in label), unknown=frozenset([NEW]))
        for one in examples
        if one not in confirmed
    )
    return replace(dataset, examples=(*confirmed, *others))


def as_multi_label(dataset):
    examples = (replace(one, labels=frozenset((None, name) for name, _ in one.labels)) for one in dataset.examples)
    return replace(dataset, schema=Schema(Task.MULTI_LABEL, dataset.schema.categories), examples=tuple(examples))


@pytest.mark.parametrize("case", ["review", "multi-label", "the rest unlabelled"])
def test_it_is_not_then_found_in_every_text(reviews, case):
    whole = as_multi_label(reviews) if case == "multi-label" else reviews
    dataset, preset = with_ten_confirmed(whole, whole.examples[:150]), Preset.FAST
    if case == "the rest unlabelled":
        rest, names = tuple(Example(one.text) for one in dataset.examples[10:]), whole.schema.categories
        dataset = replace(dataset, examples=dataset.examples[:10], unlabelled=rest)
        dataset, preset = replace(dataset, categories=tuple(map(Category, names))), None
        taught, targets = with_counter_examples(partition(dataset, TrainOptions(), None, None), seed=0)
        assert (targets[:, names.index(NEW)] == ABSENT).sum() == 50 and len(taught.train) == 10
    model, _ = fit_model(dataset, TrainOptions(preset, test_size=0, distil=False))

    def share_found(wanted):
        texts = [one.text for one in whole.examples[150:] if mentions(one) == wanted][:60]
        return np.mean([any(NEW in (each.category, each.label) for each in one.labels) for one in model.predict(texts)])

    assert share_found(False) < 0.15 and share_found(True) > 0.4
    assert model.info["rows"]["train"] == len(dataset.examples)
    if case == "review":
        assert model.metrics["categories"][NEW]["rows"] == 10, "only confirmed cells are scored"


def test_nothing_is_assumed_where_absences_are_confirmed_or_every_text_has_it(reviews):
    everywhere = [example for example in reviews.examples if mentions(example)][:40]
    pool = tuple(Example(one.text) for one in reviews.examples[300:])
    sampled = [*reviews.examples[:60], *(replace(one, unknown=frozenset([NEW])) for one in reviews.examples[60:200])]
    for examples in (everywhere, sampled):
        dataset = replace(reviews, examples=tuple(examples), unlabelled=pool, categories=(Category(NEW),))
        rows = partition(dataset, TrainOptions(test_size=0), None, None)
        taught, targets = with_counter_examples(rows, seed=0)
        assert taught == rows and (targets == targets_of(rows.schema, rows.learning)).all()
