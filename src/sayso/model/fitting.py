"""Fit the engines, and calibrate them on rows that they did not see."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sayso.engines.interface import Engine, EngineOutput, Ints, Logits, Trainer
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.passages import Passages
from sayso.model.curve import learning_curve
from sayso.model.fit_calibration import calibrate
from sayso.model.partition import Partition
from sayso.model.predictor import Predictor, decide
from sayso.model.progress import ProgressTracker
from sayso.model.recipe import Recipe
from sayso.schema import Example, Prediction, Progress
from sayso.text.phrases import Phrases


@dataclass(frozen=True)
class Fitted:
    trainers: list[Trainer]  # those that the model keeps
    engines: list[Engine]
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
    trainers: list[Trainer] = [linear, *recipe.trainers]
    tracker = ProgressTracker(sum(len(held_sets) * one.fit_work + one.refit_work for one in trainers), progress)

    outputs: list[tuple[Phrases, list[EngineOutput]]] = []
    for number, held in enumerate(held_sets, 1):
        stage = f"Training, fold {number} of {len(held_sets)}" if len(held_sets) > 1 else "Training"
        kept, unseen = np.setdiff1d(np.arange(len(examples)), held), phrases.take(held)
        sources = (trainer.fit(kept, tracker.step(stage, trainer.fit_work)) for trainer in trainers)
        outputs.append((unseen, [passages.predict_logits(engine, unseen) for engine in sources]))
    held = np.concatenate(held_sets)
    logits = [Logits.joined([own[index].logits for _, own in outputs]) for index in range(len(trainers))]
    calibration = calibrate(schema, logits, targets[held])
    if recipe.trainers:
        alone = calibrate(schema, logits[:1], targets[held])
        if alone.f1(schema.task, logits[:1], targets[held]) > calibration.f1(schema.task, logits, targets[held]):
            trainers, calibration = trainers[:1], alone
            outputs = [(unseen, own[:1]) for unseen, own in outputs]
    predictions = [
        prediction
        for positions, (unseen, own) in zip(held_sets, outputs, strict=True)
        for prediction in decide(schema, calibration, unseen, own, positions.tolist())
    ]
    curve = learning_curve(schema, linear, targets, held_sets[0], outputs[0][1][0].logits)

    engines = [one.refit(tracker.step("Training on every row", one.refit_work)) for one in trainers]
    predictor = Predictor(schema, engines, passages, calibration)
    return Fitted(trainers, engines, predictor, [examples[row] for row in held], predictions, curve)
