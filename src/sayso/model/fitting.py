"""Fit the engines, and calibrate them on rows that they did not see."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sayso.engines.interface import UNKNOWN, Engine, Ints, Learner, Logits, Reading
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.passages import Passages
from sayso.model.calibration import Calibration
from sayso.model.curve import learning_curve
from sayso.model.fit_calibration import calibrate
from sayso.model.partition import Partition
from sayso.model.predictor import Predictor, decide
from sayso.model.progress import ProgressTracker
from sayso.model.recipe import Recipe
from sayso.schema import Example, Prediction, Progress, Schema
from sayso.text.phrases import Phrases


@dataclass(frozen=True)
class Fitted:
    engines: dict[str, Engine]
    predictor: Predictor
    held_out: list[Example]
    held_out_predictions: list[Prediction]  # each made without its row
    learning_curve: list[tuple[int, float]]


def fit(
    rows: Partition,
    phrases: Phrases,
    targets: Ints,
    recipe: Recipe,
    seed: int,
    progress: Callable[[Progress], None] | None,
) -> Fitted:
    schema, examples = rows.schema, rows.learning
    held_sets = rows.held_out(recipe.fold_count, seed)
    passages = Passages.suiting(phrases.texts)
    linear = NgramTrainer(schema, phrases, targets)
    learners: list[Learner] = [linear, recipe.encoder] if recipe.encoder else [linear]
    pace = ProgressTracker(sum(len(held_sets) * one.fit_work + one.finish_work for one in learners), progress)

    readings: list[tuple[Phrases, list[Reading]]] = []
    for number, held in enumerate(held_sets, 1):
        stage = f"Training, fold {number} of {len(held_sets)}" if len(held_sets) > 1 else "Training"
        kept, unseen = np.setdiff1d(np.arange(len(examples)), held), phrases.take(held)
        readers = (learner.fit(kept, pace.step(stage, learner.fit_work)) for learner in learners)
        readings.append((unseen, [passages.read(reader, unseen) for reader in readers]))
    held = np.concatenate(held_sets)
    logits = [Logits.joined([own[index].logits for _, own in readings]) for index in range(len(learners))]
    calibration = calibrate(schema, logits, targets[held])
    if recipe.encoder:
        alone = calibrate(schema, logits[:1], targets[held])
        if _f1(schema, alone, logits[:1], targets[held]) > _f1(schema, calibration, logits, targets[held]):
            learners, calibration = learners[:1], alone
            readings = [(unseen, own[:1]) for unseen, own in readings]
    predictions = [
        prediction
        for positions, (unseen, own) in zip(held_sets, readings, strict=True)
        for prediction in decide(schema, calibration, unseen, own, positions.tolist())
    ]
    curve = learning_curve(schema, linear, examples, targets, held_sets[0], readings[0][1][0].logits)

    engines = {one.name: one.finish(pace.step("Training on every row", one.finish_work)) for one in learners}
    predictor = Predictor(schema, list(engines.values()), passages, calibration)
    return Fitted(engines, predictor, [examples[row] for row in held], predictions, curve)


def _f1(schema: Schema, calibration: Calibration, logits: list[Logits], targets: Ints) -> float:
    chances = calibration.chances(schema.task, logits)
    answered = calibration.answered(chances) & (targets != UNKNOWN)
    return 2 * (answered & (chances.best == targets)).sum() / max(answered.sum() + (targets >= 0).sum(), 1)
