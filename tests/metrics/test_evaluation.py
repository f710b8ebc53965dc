import json
from itertools import product
from pathlib import Path
from random import Random

import pytest

from sayso.metrics.automation import AutomationLevel
from sayso.metrics.evaluation import Evaluation, evaluate_predictions
from sayso.metrics.scores import score_labels
from sayso.serialization import from_json, to_json
from tests.metrics.made_up import CLASSES, REVIEWS, TAGS, draw_truth, examples, labels, predictions, simulate


@pytest.mark.parametrize("schema", [CLASSES, TAGS, REVIEWS], ids=lambda schema: schema.task)
def test_the_stored_form_is_json_without_texts(schema):
    truth = draw_truth(schema, 50, Random(0))
    evaluation = evaluate_predictions(schema, examples(*truth), predictions(*simulate(truth, 0.5, Random(0))))
    stored = json.dumps(evaluation.to_dict(), allow_nan=False)
    assert evaluation.mistakes
    assert "text " not in stored
    assert json.loads(stored) == evaluation.to_dict()
    assert from_json(Evaluation, json.loads(stored)) == evaluation


def test_the_baseline_answers_the_commonest_class_of_the_training_rows():
    counts = {(None, "a"): 2, (None, "b"): 8}
    truth, said = examples("a", "a", "a", "b"), predictions("a", "a", "a", "a")
    baseline = evaluate_predictions(CLASSES, truth, said, training_counts=counts, training_rows=10).baseline
    assert to_json(baseline) == {"value": 0.25, "answer": [{"category": None, "label": "b"}]}


def test_no_constant_answer_beats_the_baseline():
    truth = examples(*["fit=1 price=2"] * 5, *["fit=1"] * 3, "fit=2 look=0", "")
    baseline = evaluate_predictions(REVIEWS, truth, predictions(*[""] * 10)).baseline
    choices = [["", *(f"{category}={label}" for label in REVIEWS.labels)] for category in REVIEWS.categories]
    scores = [score_labels(REVIEWS, truth, [labels(" ".join(choice))] * 10) for choice in product(*choices)]
    assert baseline.value == pytest.approx(max(score.headline.value for score in scores))


def test_the_flattery_of_always_answering_none_is_stated():
    truth = examples(*draw_truth(REVIEWS, 40, Random(0)))
    lazy = evaluate_predictions(REVIEWS, truth, predictions(*[""] * 40)).to_dict()
    stated = lazy["baseline"]["always_none"]
    assert stated == pytest.approx({"accuracy": lazy["accuracy"], "weighted_f1": lazy["weighted"]["f1"]})


def test_calibration_error_weighs_each_bin_by_its_answers():
    said = predictions(("a", 1.0), ("a", 0.9), ("b", 0.95), ("a", 0.25))
    reliability = evaluate_predictions(CLASSES, examples("a", "a", "a", "a"), said).reliability
    assert [each.answers for each in reliability.bins] == [1, 3]
    assert reliability.ece == pytest.approx((0.75 + 3 * (0.95 - 2 / 3)) / 4)


def test_mistakes_come_most_confident_first_one_per_text_and_skip_unconfirmed_cells():
    truth = examples("fit=1", "fit=1", "", "", unknown=["look"])
    said = predictions(("fit=1", 0.99), ("fit=2", 0.6), ("fit=1 price=1", 0.8), ("look=1", 0.95))
    mistakes = evaluate_predictions(REVIEWS, truth, said).mistakes
    assert [(mistake.example.row, mistake.expected) for mistake in mistakes] == [(2, []), (1, ["1"])]


def test_the_figures_of_a_released_model_come_back_as_they_were_stored():
    stored = json.loads((Path(__file__).parent.parent / "compat/format-1/ngram-model/model.json").read_text())
    for figures in filter(None, (stored["metrics"], stored["cross_validated"])):
        assert from_json(Evaluation, figures).to_dict() == figures
    assert [to_json(from_json(AutomationLevel, level)) for level in stored["automation"]] == stored["automation"]
