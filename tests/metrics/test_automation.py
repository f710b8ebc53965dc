from random import Random

import pytest

from sayso.metrics.automation import automation_levels
from tests.metrics.made_up import examples, predictions


def calibrated(count, seed):
    """Answers that are right exactly as often as their confidence says, which is anywhere from 0.5 to 1."""
    random = Random(seed)
    confidences = [random.uniform(0.5, 1) for _ in range(count)]
    said = [("a" if random.random() < confidence else "b", confidence) for confidence in confidences]
    return examples(*["a"] * count), predictions(*said)


def test_thresholds_are_where_theory_puts_them_and_hold_on_other_rows():
    levels = automation_levels(calibrated(20_000, 0), calibrated(20_000, 1))
    assert [level.threshold for level in levels] == pytest.approx([0.8, 0.9, 0.98], abs=0.021)
    for level in levels:
        assert level.test.accuracy == pytest.approx(level.target, abs=0.012)
        assert level.test.coverage == pytest.approx(2 * (1 - level.threshold), abs=0.01)


def test_the_test_rows_choose_nothing():
    wrong = examples(*["a"] * 100), predictions(*["b"] * 100, confidence=0.99)
    alone, checked = automation_levels(calibrated(2000, 0))[0], automation_levels(calibrated(2000, 0), wrong)[0]
    assert alone.test is None
    assert checked.threshold == alone.threshold
    assert checked.test.accuracy == 0


def test_a_short_perfect_run_promises_little():
    levels = automation_levels((examples(*["a"] * 12), predictions(*["a"] * 12)))
    assert [level.threshold is not None for level in levels] == [True, False, False]


def test_no_answers_give_no_thresholds():
    assert [level.threshold for level in automation_levels((examples("a"), predictions("")))] == [None] * 3
