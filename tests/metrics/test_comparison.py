import json
from random import Random

import numpy as np
import pytest

from sayso.metrics.comparison import compare_predictions
from sayso.metrics.intervals import Ratio, paired_difference
from sayso.metrics.outcomes import headline_ratio, outcomes_of
from sayso.schema import Answer, Example, Prediction
from tests.metrics.made_up import (
    CLASSES,
    REVIEWS,
    TAGS,
    draw_truth,
    examples,
    labels,
    predictions,
    simulate,
    simulated_comparisons,
)


def compare(schema, truth, a, b):
    return compare_predictions(schema, examples(*truth), predictions(*a), predictions(*b))


@pytest.mark.parametrize(("flips", "better"), [(5, None), (6, "b")])
def test_a_few_flips_are_judged_as_the_sign_test_judges_them(flips, better):
    right, wrong = ([(None, label)] for label in CLASSES.labels[:2])
    truth = [Example(f"Text {row}", frozenset(right)) for row in range(9)]
    a, b = (
        [Prediction(row, "", (Answer(*(wrong if row < errors else right)[0], 0.9),)) for row in range(9)]
        for errors in (flips, 0)
    )
    comparison = compare_predictions(CLASSES, truth, a, b)
    assert (comparison.better, comparison.interval[0] > 0) == (better, bool(better))


@pytest.mark.parametrize("schema", [CLASSES, REVIEWS], ids=lambda schema: schema.task)
def test_a_planted_gap_of_five_points_is_found(schema):
    truth, luck = draw_truth(schema, 1000, Random(0)), np.random.default_rng(0)
    perfect = headline_ratio(schema.task, outcomes_of(examples(*truth), list(map(labels, truth))))

    def model(quality):
        return Ratio(perfect.earned * (luck.random(len(truth)) < quality), perfect.possible)

    runs = [paired_difference(model(0.88), model(0.93)) for _ in range(200)]
    found = [difference for difference, _, p_value in runs if p_value < 0.05]
    assert len(found) >= 0.85 * len(runs)
    assert min(found) > 0


@pytest.mark.parametrize("schema", [CLASSES, REVIEWS], ids=lambda schema: schema.task)
def test_equally_good_models_are_seldom_told_apart(schema):
    runs = list(simulated_comparisons(schema, 0.88, 0.88, 100, rows=300))
    assert sum(comparison.better is not None for comparison in runs) <= 0.1 * len(runs)
    assert sum(any(part.better for part in comparison.breakdown) for comparison in runs) <= 0.1 * len(runs)


@pytest.mark.parametrize(("fixed", "better"), [(0, None), (5, None), (6, "b")])
def test_a_handful_of_lucky_rows_proves_nothing(fixed, better):
    """An exact sign test, too, needs six rows that all go one way."""
    assert compare(CLASSES, ["a"] * 500, ["b"] * fixed + ["a"] * (500 - fixed), ["a"] * 500).better == better


def test_the_category_that_changed_is_named():
    truth = ["fit=1 price=2"] * 40
    result = compare(REVIEWS, truth, ["fit=1 price=2"] * 20 + ["fit=1"] * 20, truth).to_dict()
    assert [(part["name"], part["better"]) for part in result["breakdown"]] == [("price", "b"), ("fit", None)]
    assert result["breakdown"][0]["a"] == pytest.approx(2 / 3)
    assert result["breakdown"][0]["support"] == 40


def test_flipped_texts_say_which_model_did_better():
    result = compare(TAGS, ["a", "a", "a", "a b"], ["a", "a", "b", "a"], ["a", "b", "c", "a b"]).to_dict()
    assert [(flip["row"], flip["better"]) for flip in result["flipped"]] == [(1, "a"), (2, None), (3, "b")]
    assert result["flipped"][0]["text"] == "text 1"
    assert result["flipped"][0]["b"] == [{"category": None, "label": "b"}]
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_swapping_the_models_mirrors_the_result():
    random = Random(1)
    truth = draw_truth(TAGS, 200, random)
    a, b = simulate(truth, 0.6, random), simulate(truth, 0.9, random)
    one, other = compare(TAGS, truth, a, b), compare(TAGS, truth, b, a)
    assert (one.better, other.better) == ("b", "a")
    assert one.interval == pytest.approx([-end for end in reversed(other.interval)])
