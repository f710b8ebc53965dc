from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from sayso.metrics.automation import automation_levels
from sayso.metrics.evaluation import evaluate_predictions
from sayso.report import verdicts
from tests.metrics.made_up import CLASSES, examples, predictions


def simulated(answers, bias, seed=0):
    random = Random(seed)
    given = [random.uniform(0.3, 0.8) for _ in range(answers)]
    said = [("a" if random.random() < confidence + bias else "b", confidence) for confidence in given]
    return evaluate_predictions(CLASSES, examples(*["a"] * answers), predictions(*said))


def confidence_verdict(answers, bias, seed=0):
    return verdicts.confidence(simulated(answers, bias, seed).reliability)


@pytest.mark.parametrize(
    ("answers", "bias", "words"),
    [(2000, 0, "Yes."), (2000, -0.2, "too sure"), (2000, 0.2, "more often right"), (10, 0, "too early")],
)
def test_confidence_is_judged(answers, bias, words):
    assert words in confidence_verdict(answers, bias)


def verdicts_on(answers, bias):
    """How often each first sentence is given, in 100 simulations."""
    return Counter(confidence_verdict(answers, bias, seed).partition(". ")[0] for seed in range(100))


def test_exact_confidences_on_few_answers_are_seldom_blamed_and_never_vouched_for():
    said = verdicts_on(80, 0)
    assert said["As far as so few answers can show, yes"] >= 90
    assert said["Yes"] == 0


@pytest.mark.parametrize(
    ("bias", "right", "opposite"),
    [
        (-0.2, "The model is too sure of itself", "The model is more often right than it claims"),
        (0.2, "The model is more often right than it claims", "The model is too sure of itself"),
    ],
)
def test_confidences_that_are_well_off_are_mostly_caught_on_few_answers(bias, right, opposite):
    said = verdicts_on(80, bias)
    assert said[right] >= 75
    assert said["Yes"] == said[opposite] == 0


def test_errors_that_cancel_out_are_no_yes():
    said = [*predictions(*"a" * 700, *"b" * 300, confidence=0.9), *predictions(*"a" * 700, *"b" * 300, confidence=0.5)]
    verdict = verdicts.confidence(evaluate_predictions(CLASSES, examples(*"a" * 2000), said).reliability)
    assert verdict.startswith("On average, but not at every level. Its answers have a mean confidence of 0.70, and 70%")


@pytest.mark.parametrize(
    ("truth", "said", "overlap", "words"),
    [
        ("ab" * 100, "ab" * 100, 0, []),
        ("ab" * 100, "ab" * 100, 3, ["learnt from 3 of these 200"]),
        ("ab" * 100, "aa" * 100, 0, ["better than always answering “a”"]),
        ("abcd" * 2, "abcd" * 2, 0, ["few rows"]),
    ],
)
def test_warnings(truth, said, overlap, words):
    metrics = evaluate_predictions(CLASSES, examples(*truth), predictions(*said), overlap=overlap)
    for warning, part in zip(verdicts.warnings(metrics), words, strict=True):
        assert part in warning


def test_the_learning_curve_is_judged_by_its_last_doubling():
    assert "still rising" in verdicts.learning([(100, 0.5), (200, 0.6), (400, 0.65)], "accuracy")
    assert "levelled off" in verdicts.learning([(100, 0.5), (200, 0.65), (400, 0.652)], "accuracy")


@pytest.mark.parametrize(("right", "look"), [(95, "good"), (88, "warn"), (70, "bad")])
def test_an_automation_level_is_held_against_the_test_rows(right, look):
    tuning = examples(*"a" * 100), predictions(*"a" * 100)
    test = examples(*"a" * 100), predictions(*"a" * right, *"b" * (100 - right))
    assert verdicts.automation(automation_levels(tuning, test)[0])[1] == look


@pytest.mark.parametrize("answers", [40, 400])
@pytest.mark.parametrize("bias", [0, -0.15])
def test_the_interval_of_the_calibration_error_holds_the_true_error(answers, bias):
    intervals = [simulated(answers, bias, seed).reliability.ece_interval for seed in range(100)]
    assert sum(low <= abs(bias) <= high for low, high in intervals) >= 95


def test_more_answers_make_the_check_of_confidence_surer():
    few, many = simulated(100, -0.15), simulated(5000, -0.15)
    assert few.reliability.ece_interval[0] < 0.05 < 0.1 < many.reliability.ece_interval[0]
    assert many.reliability.ece_interval[1] < 0.2
    assert "rests on 5,000 answers" in verdicts.calibration_certainty(many)
    assert "same rows" in verdicts.calibration_certainty(replace(many, source="validation"))


def test_a_small_error_on_few_answers_is_no_plain_yes():
    said = predictions(*"a" * 32, *"b" * 8, confidence=0.8)
    verdict = verdicts.confidence(evaluate_predictions(CLASSES, examples(*"a" * 40), said).reliability)
    assert verdict.startswith("As far as so few")
