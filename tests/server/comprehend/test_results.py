from sayso.metrics.scores import score_labels
from sayso.schema import Answer, Example, Prediction, Schema, Task
from sayso.server.comprehend.results import confusion_matrix, evaluation_metrics, ranked_labels

SCORES = {"a": 0.1, "b": 0.9, "c": 0.45, "d": 0.6, "e": 0.2, "f": 0.7}


def names(task, chosen):
    prediction = Prediction(0, "text", tuple(Answer(None, name, SCORES[name]) for name in chosen), SCORES)
    return {member: "".join(row["Name"] for row in rows) for member, rows in ranked_labels(task, prediction).items()}


def test_a_reply_has_three_labels_or_all_that_the_model_chose():
    assert names(Task.MULTI_CLASS, "b") == {"Classes": "bfd"}
    assert names(Task.MULTI_LABEL, "") == {"Labels": "bfd"}
    assert names(Task.MULTI_LABEL, "bcdf") == {"Labels": "bfdc"}


def test_a_label_past_a_low_threshold_outranks_the_filling():
    assert names(Task.MULTI_LABEL, "be") == {"Labels": "bfe"}


def test_the_eight_figures_and_the_matrix():
    schema = Schema(Task.MULTI_CLASS, ("a", "b", "untested"))
    truth = [Example("text", frozenset({(None, label)})) for label in "aaaab"]
    metrics = score_labels(schema, truth, [frozenset({(None, label)}) for label in "aabbb"]).to_dict()
    assert evaluation_metrics(metrics) == {
        "Accuracy": 0.6,
        "Precision": 0.6667,  # 1 and 1/3
        "Recall": 0.75,  # 1/2 and 1
        "F1Score": 0.5833,  # 2/3 and 1/2
        "MicroPrecision": 0.6,
        "MicroRecall": 0.6,
        "MicroF1Score": 0.6,
        "HammingLoss": 0.4,
    }
    assert confusion_matrix(schema, metrics) == {
        "confusion_matrix": [[2, 2], [0, 1]],
        "labels": ["a", "b"],
        "type": "multi_class",
        "all_labels": ["a", "b", "untested"],
    }
