from random import Random

import pytest
from scipy.stats import binomtest

from sayso.metrics.outcomes import headline_of, outcomes_of
from tests.metrics.made_up import CLASSES, REVIEWS, TAGS, draw_truth, examples, labels, simulate


def headline(schema, truth, said):
    return headline_of(schema.task, outcomes_of(examples(*truth), [labels(words) for words in said]))


@pytest.mark.parametrize(("right", "rows"), [(0, 5), (1, 3), (47, 50), (20, 20), (500, 1000)])
def test_the_interval_of_an_accuracy_is_wilsons(right, rows):
    interval = headline(CLASSES, ["a"] * rows, ["a"] * right + ["b"] * (rows - right)).interval
    assert interval == pytest.approx(tuple(binomtest(right, rows).proportion_ci(method="wilson")), abs=1e-6)


@pytest.mark.parametrize("schema", [CLASSES, TAGS, REVIEWS], ids=lambda schema: schema.task)
@pytest.mark.parametrize(("rows", "quality"), [(30, 0.9), (200, 0.7)])
def test_intervals_hold_the_true_figure_although_a_rows_answers_fail_together(schema, rows, quality):
    random = Random(0)
    held = 0
    for _ in range(400):
        truth = draw_truth(schema, rows, random)
        low, high = headline(schema, truth, simulate(truth, quality, random)).interval
        held += low <= quality <= high
    assert 0.92 <= held / 400 <= 0.99


def test_a_perfect_score_on_few_rows_is_not_certain():
    low, high = headline(REVIEWS, ["fit=1 price=2"] * 5, ["fit=1 price=2"] * 5).interval
    assert low < 0.6
    assert high == 1
