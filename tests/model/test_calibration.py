import numpy as np
import pytest

from sayso.engines.interface import ABSENT, Logits
from sayso.engines.logmath import sigmoid
from sayso.model.fit_calibration import calibrate
from sayso.schema import Schema, Task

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
