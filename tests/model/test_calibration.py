import numpy as np
import pytest

from sayso.engines.interface import ABSENT, Logits
from sayso.model.calibration import Calibration
from sayso.numerics import sigmoid
from sayso.schema import Schema, Task
from sayso.training.calibration import calibrate

SCHEMAS = [
    Schema(Task.MULTI_CLASS, tuple("abcd")),
    Schema(Task.MULTI_LABEL, tuple("abcd")),
    Schema(Task.REVIEW, tuple("abc"), tuple("wxyz")),
]


def simulated(schema, rows, exaggeration, seed):
    """Targets drawn from known logits, and those logits as a too bold or too timid engine would give them."""
    random = np.random.default_rng(seed)
    presence = random.normal(-1, 2.5, (rows, len(schema.questions)))
    choice = random.normal(0, 2, (*presence.shape, 1 if schema.task is Task.MULTI_LABEL else len(schema.labels)))
    targets = (choice + random.gumbel(size=choice.shape)).argmax(axis=2)
    if schema.task is not Task.MULTI_CLASS:
        targets[random.random(presence.shape) > sigmoid(presence)] = ABSENT
    return [Logits(exaggeration * presence, exaggeration * choice)], targets


@pytest.mark.parametrize("exaggeration", [0.4, 3])
@pytest.mark.parametrize("schema", SCHEMAS, ids=lambda schema: schema.task)
def test_answers_on_new_rows_are_right_as_often_as_their_confidence_says(schema, exaggeration):
    calibration = calibrate(schema, *simulated(schema, 1500, exaggeration, seed=0))
    logits, targets = simulated(schema, 10_000, exaggeration, seed=1)
    probabilities = calibration.probabilities(schema.task, logits)
    answered = calibration.answered(probabilities)
    confidence = calibration.confidence(schema.task, probabilities)[answered]
    gaps = np.bincount((confidence * 10).astype(int), confidence - (probabilities.best == targets)[answered])
    assert np.abs(gaps).sum() / len(confidence) < 0.03


def answers_after_calibrating(schema, logits, targets, new):
    calibration = calibrate(schema, [logits], targets)
    stored = Calibration.from_dict(calibration.to_dict())
    probabilities = stored.probabilities(schema.task, [new])
    return np.where(stored.answered(probabilities), probabilities.best, ABSENT)[0].tolist()


@pytest.mark.parametrize(("agree", "expected"), [(True, [0, 0]), (False, [0, 1])])
def test_a_doubtful_sentiment_follows_or_opposes_a_sure_one_as_the_held_out_rows_do(agree, expected):
    random = np.random.default_rng(0)
    first = random.integers(2, size=400)
    targets = np.c_[first, first if agree else 1 - first]
    choice = 2 * np.eye(2)[targets] + random.normal(size=(400, 2, 2))
    new = Logits(np.full((1, 2), 5.0), np.array([[[4.0, 0], [0, 0]]]))
    schema = Schema(Task.REVIEW, ("bad", "good"), ("fit", "price"))
    assert answers_after_calibrating(schema, Logits(np.full((400, 2), 5.0), choice), targets, new) == expected


def test_a_faint_label_is_given_only_where_no_other_is_if_each_held_out_row_has_just_one():
    random = np.random.default_rng(0)
    present = np.eye(4)[random.integers(4, size=1000)]
    logits = Logits(4 * present - 3 + random.normal(0, 1.5, (1000, 4)), np.zeros((1000, 4, 1)))
    given = [
        answers_after_calibrating(
            SCHEMAS[1], logits, present.astype(int) - 1, Logits(np.array([row]), logits.choice[:1])
        )
        for row in ([-1.0, -5, -5, -5], [-1.0, 4, -5, -5])
    ]
    assert given == [[0, ABSENT, ABSENT, ABSENT], [ABSENT, 0, ABSENT, ABSENT]]
