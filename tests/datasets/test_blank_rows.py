"""Blank rows that lie together are unlabelled. Scattered ones mention nothing."""

import random
from datetime import date, timedelta

import pytest

from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.tables.options import ReadOptions


def reviews(seed, is_wiped=lambda at: False, *, shuffled=False, dated=True):
    chance, rows = random.Random(seed), []
    for at in range(400):
        said = [chance.choice(["", "", "negative", "positive"]) * (not is_wiped(at)) for _ in range(2)]
        day = {"date": f"{date(2026, 1, 1) + timedelta(days=at // 2):%d/%m/%Y}"} if dated else {}
        row = {"text": f"The words of review number {at}", "product": "ABCD"[at % 4], **day}
        rows.append(row | dict(zip(("fit", "price"), said, strict=True)))
    return chance.sample(rows, len(rows)) if shuffled else rows


@pytest.mark.parametrize(
    ("is_wiped", "layout"),
    [
        (lambda at: at >= 300, {"dated": False}),
        (lambda at: at >= 100, {"dated": False}),
        (lambda at: at >= 300, {"shuffled": True}),
        (lambda at: 120 <= at < 180, {"shuffled": True}),
        (lambda at: 120 <= at < 180, {}),
        (lambda at: at % 4 == 1, {}),
    ],
    ids=["end", "most", "newest", "period", "period-in-order", "product"],
)
def test_a_run_of_blank_rows_is_unlabelled_and_scattered_ones_are_not(is_wiped, layout):
    rows = reviews(0, is_wiped, **layout)
    dataset, wiped = read_dataset(rows), set(filter(is_wiped, range(400)))
    unlabelled = {int(example.text.split()[-1]) for example in dataset.unlabelled}
    assert wiped <= unlabelled and len(unlabelled - wiped) <= 4
    assert any(not example.labels for example in dataset.examples)
    assert not read_dataset(rows, ReadOptions(blank_rows="keep")).unlabelled


def test_a_run_that_nothing_explains_is_asked_about():
    with pytest.raises(SaysoError, match="labelled in part"):
        read_dataset(reviews(0, lambda at: 120 <= at < 180, dated=False))


@pytest.mark.parametrize("seed", range(20))
def test_scattered_blank_rows_mention_nothing(seed):
    assert len(read_dataset(reviews(seed)).examples) == 400
