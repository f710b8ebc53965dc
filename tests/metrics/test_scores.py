"""The cases on which scikit-learn has nothing to say."""

import json
from dataclasses import replace

import pytest

from sayso.metrics.scores import score_labels
from sayso.schema import Schema, Task
from tests.metrics.made_up import CLASSES, REVIEWS, TAGS, examples, labels


def score(schema, truth, *said):
    return score_labels(schema, truth, [labels(words) for words in said]).to_dict()


def test_none_is_in_the_matrix_but_not_in_the_table_of_labels():
    fit = score(REVIEWS, examples("fit=1", ""), "fit=1", "")["categories"]["fit"]
    assert fit["confusion"]["labels"] == ["1", "NONE"]
    assert list(fit["labels"]) == ["-2", "-1", "0", "1", "2"]
    assert fit["labels"]["2"] == {"precision": 0, "recall": 0, "f1": 0, "support": 0}


def test_a_category_that_the_model_lacks_counts_as_missed():
    result = score(REVIEWS, examples("fit=1 smell=-2"), "fit=1")
    assert result["mentions"]["recall"] == 0.5
    assert result["categories"]["smell"]["accuracy"] == 0


def test_an_unconfirmed_cell_is_neither_right_nor_wrong():
    truth = examples("fit=1", "fit=1 price=2")
    truth[0] = replace(truth[0], unknown=frozenset({"price"}))
    result = score(REVIEWS, truth, "fit=1 price=-1", "fit=1 price=2")
    assert result["mentions"]["f1"] == result["accuracy"] == 1
    assert result["categories"]["price"]["rows"] == 1


def test_a_category_that_no_row_confirms_stays_out_of_the_means():
    result = score(REVIEWS, examples("fit=1", unknown=["price", "look"]), "fit=2 price=1")
    assert result["unscored_categories"] == ["price", "look"]
    assert list(result["categories"]) == ["fit"]
    assert result["accuracy"] == 0


def test_an_unconfirmed_label_is_no_decision():
    truth = examples("a", "a b")
    truth[0] = replace(truth[0], unknown=frozenset({"b"}))
    result = score(TAGS, truth, "a b", "a")
    assert result["accuracy"] == 0.5
    assert result["hamming_loss"] == pytest.approx(1 / 3)
    assert result["confusion"]["matrix"][1] == [[0, 0], [1, 0]]


def test_no_class_is_a_miss_and_not_a_class_of_its_own():
    result = score(CLASSES, examples("a", "a"), "a", "")
    assert result["accuracy"] == result["macro"]["recall"] == 0.5
    assert result["macro"]["precision"] == 1
    assert list(result["labels"]) == ["a"]
    assert result["confusion"] == {"labels": ["", "a"], "matrix": [[0, 0], [1, 1]]}


def test_a_class_may_be_called_none():
    assert score(CLASSES, examples("NONE", "a"), "NONE", "NONE")["labels"]["NONE"]["precision"] == 0.5


def test_only_a_numeric_scale_has_a_mean_absolute_error():
    words = Schema(Task.REVIEW, ("good", "bad"), ("fit",))
    assert "mean_absolute_error" not in score(words, examples("fit=good"), "fit=bad")
    assert "mean_absolute_error" not in score(REVIEWS, examples("fit=mixed"), "fit=1")
    assert score(REVIEWS, examples("fit=2", "fit=2", "fit=2"), "fit=1", "fit=-2", "")["mean_absolute_error"] == 2.5


@pytest.mark.parametrize("schema", [CLASSES, TAGS, REVIEWS], ids=lambda schema: schema.task)
@pytest.mark.parametrize("rows", [(), ("",)])
def test_nothing_to_score_gives_plain_json(schema, rows):
    result = score(schema, examples(*rows), *rows)
    assert json.loads(json.dumps(result, allow_nan=False))["rows"] == len(rows)


def test_a_row_with_no_confirmed_cell_is_no_exact_match():
    truth = [*examples("a", "b"), *examples("", unknown=TAGS.labels)]
    metrics = score_labels(TAGS, truth, [labels("a")] * 3)
    assert (metrics.rows, metrics.accuracy) == (2, 0.5)
