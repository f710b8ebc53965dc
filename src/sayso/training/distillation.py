"""Fine-tune an encoder on a model's own answers for unlabelled texts, to take the place of the one that taught it."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from sayso.engines.finetuned.examples import PRESENT
from sayso.engines.finetuned.plan import EncoderRequest
from sayso.engines.finetuned.trainer import EncoderTrainer
from sayso.engines.interface import ABSENT, UNKNOWN, EngineOutput, Logits, Trainer
from sayso.model.calibration import Blend, Probabilities
from sayso.model.novelty import NoveltyDetector
from sayso.model.predictor import Predictor
from sayso.model.untaught import with_zero_shot_answers
from sayso.numerics import Ints
from sayso.progress import ProgressCallback
from sayso.schema import Task
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate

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
) -> tuple[Trainer, Predictor]:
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
    engines = [*teacher.engines[:-1], trainer.fit(np.arange(len(usable)), report)]

    # It learnt from hard answers and is too sure, so it is calibrated on answers drawn from the teacher's odds.
    outputs: Sequence[EngineOutput] = [teacher.passages.predict_logits(one, Phrases.of(unseen)) for one in engines]
    outputs = with_zero_shot_answers(schema.task, outputs, teacher.untaught, -1)
    probabilities, random = teacher.probabilities(unseen), np.random.default_rng(request.seed)
    drawn = np.concatenate([_drawn(probabilities, random) for _ in range(_DRAWS)])
    scale = calibrate(schema, [Logits.joined([one.logits] * _DRAWS) for one in outputs], drawn)
    calibration = replace(calibration, **{field.name: getattr(scale, field.name) for field in fields(Blend)})
    novelty = NoveltyDetector.fit(schema.task, [outputs], calibration)
    return trainer, replace(teacher, engines=engines, calibration=calibration, novelty=novelty)


def _sure_targets(task: Task, probabilities: Probabilities) -> Ints:
    """The teacher's answers, without those that it doubts."""
    is_sure = probabilities.choice.max(axis=2) > 0.55
    answers = np.where(is_sure, probabilities.best, UNKNOWN if task is Task.MULTI_CLASS else PRESENT)
    return np.select([probabilities.presence > 0.5, probabilities.presence < 0.25], [answers, ABSENT], UNKNOWN)


def _drawn(probabilities: Probabilities, random: np.random.Generator) -> Ints:
    choices = (np.log(probabilities.choice + 1e-12) + random.gumbel(size=probabilities.choice.shape)).argmax(axis=2)
    return np.where(random.random(choices.shape) < probabilities.presence, choices, ABSENT)
