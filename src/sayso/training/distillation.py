"""Fine-tune an encoder on a model's own answers for unlabelled texts, and give it half the weight.

The encoder reads a phrase in its context and smooths the first model's slips. Nothing is measured on those answers.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sayso.engines.finetuned.examples import PRESENT
from sayso.engines.finetuned.plan import EncoderRequest
from sayso.engines.finetuned.trainer import EncoderTrainer
from sayso.engines.interface import ABSENT, UNKNOWN, Engine, Trainer
from sayso.model.calibration import Probabilities
from sayso.model.predictor import Predictor
from sayso.numerics import Ints
from sayso.progress import ProgressCallback
from sayso.schema import Task
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate

_SHARE = 0.5
_LABEL_REPEATS = 4  # a person's label counts for more than the model's guess
_TEXTS_TO_CALIBRATE = 200
_DRAWS = 10


def distil(
    teacher: Predictor,
    labelled: Sequence[str],
    targets: Ints,
    unlabelled: Sequence[str],
    request: EncoderRequest,
    report: ProgressCallback,
) -> tuple[Trainer, Engine, Predictor]:
    schema, calibration = teacher.schema, teacher.calibration
    unseen, learnt = unlabelled[:_TEXTS_TO_CALIBRATE], unlabelled[_TEXTS_TO_CALIBRATE:]
    guesses = _sure_targets(schema.task, teacher.probabilities([*labelled, *learnt]))
    own = np.where(targets == UNKNOWN, guesses[: len(labelled)], targets)
    texts, everything = (
        [*labelled] * _LABEL_REPEATS + [*learnt],
        np.r_[*[own] * _LABEL_REPEATS, guesses[len(labelled) :]],
    )
    usable = np.flatnonzero((everything != UNKNOWN).any(axis=1))
    if not len(usable):
        usable = np.arange(len(texts))
    trainer = EncoderTrainer(schema, [texts[row] for row in usable], everything[usable], request)
    student = trainer.refit(report)

    # It learnt from hard answers and is too sure, so it is calibrated on answers drawn from the teacher's odds.
    logits = teacher.passages.predict_logits(student, Phrases.of(unseen)).logits
    probabilities, random = teacher.probabilities(unseen), np.random.default_rng(request.seed)
    drawn = np.concatenate([_drawn(probabilities, random) for _ in range(_DRAWS)])
    scale = calibrate(schema, [logits.joined([logits] * _DRAWS)], drawn)
    blend = replace(
        calibration,
        presence_weights=np.r_[(1 - _SHARE) * calibration.presence_weights, _SHARE * scale.presence_weights],
        presence_bias=(1 - _SHARE) * calibration.presence_bias + _SHARE * scale.presence_bias,
        choice_weights=np.r_[(1 - _SHARE) * calibration.choice_weights, _SHARE * scale.choice_weights],
    )
    return trainer, student, replace(teacher, engines=[*teacher.engines, student], calibration=blend)


def _sure_targets(task: Task, probabilities: Probabilities) -> Ints:
    """The teacher's answers, without those that it doubts."""
    is_sure = probabilities.choice.max(axis=2) > 0.55
    answers = np.where(is_sure, probabilities.best, UNKNOWN if task is Task.MULTI_CLASS else PRESENT)
    return np.select([probabilities.presence > 0.5, probabilities.presence < 0.25], [answers, ABSENT], UNKNOWN)


def _drawn(probabilities: Probabilities, random: np.random.Generator) -> Ints:
    choices = (np.log(probabilities.choice + 1e-12) + random.gumbel(size=probabilities.choice.shape)).argmax(axis=2)
    return np.where(random.random(choices.shape) < probabilities.presence, choices, ABSENT)
