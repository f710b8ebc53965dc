"""Fit the engines, and calibrate them on rows that they did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.engines.interface import Engine, EngineOutput, Logits, Trainer, choice_count
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.passages import Passages
from sayso.model.novelty import NoveltyDetector
from sayso.model.predictor import Predictor, decide
from sayso.model.untaught import untaught_topics, with_zero_shot_answers
from sayso.numerics import Ints
from sayso.progress import ProgressTracker
from sayso.schema import Example, Prediction, Preset, Progress
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate
from sayso.training.curve import learning_curve
from sayso.training.partition import Partition
from sayso.training.recipe import Recipe

_STUDENT_SECONDS_A_CHARACTER = 5e-4


@dataclass(frozen=True)
class Fitted:
    trainers: Sequence[Trainer]  # those of the predictor's engines
    predictor: Predictor
    held_out: list[Example]  # empty if there are too few labels to measure with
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
    schema, trainers, everything = rows.schema, recipe.trainers, np.arange(len(targets))
    held_sets = rows.held_out(recipe.fold_count, seed)
    # An encoder gains nothing from a further pass over validation rows, so the very one that was calibrated is saved.
    refits = not (recipe.fine_tunes and recipe.fold_count == 1 and held_sets)
    passages = Passages.suiting([*phrases.texts, *rows.unlabelled])
    untaught = untaught_topics(schema, targets) if recipe.starts_from_names else ()
    work = sum(one.prepare_work + (len(held_sets) + refits) * one.fit_work for one in trainers)
    student_work = _STUDENT_SECONDS_A_CHARACTER * sum(map(len, recipe.student_texts))
    tracker = ProgressTracker(work + student_work, progress)
    for trainer in trainers:
        if trainer.prepare_work:
            trainer.prepare(tracker.step("Reading the texts", trainer.prepare_work))

    def fitted_to(kept: Ints, stage: str) -> list[Engine]:
        return [trainer.fit(kept, tracker.step(stage, trainer.fit_work)) for trainer in trainers]

    folds: list[Sequence[EngineOutput]] = []
    for number, held in enumerate(held_sets, 1):
        stage = f"Training, fold {number} of {len(held_sets)}" if len(held_sets) > 1 else "Training"
        engines, unseen = fitted_to(np.setdiff1d(everything, held), stage), phrases.take(held)
        outputs = [passages.predict_logits(engine, unseen) for engine in engines]
        folds.append(with_zero_shot_answers(schema.task, outputs, untaught, -1))
    held, questions = np.concatenate([everything[:0], *held_sets]), len(schema.questions)
    no_rows = Logits(np.zeros((0, questions)), np.zeros((0, questions, choice_count(schema))))
    logits = [Logits.joined([fold[at].logits for fold in folds] or [no_rows]) for at in range(len(trainers))]
    calibration = calibrate(schema, logits, targets[held], recipe.prior_weights(len(targets)))
    if recipe.preset is not Preset.FAST:
        # A pretrained encoder reads every topic in one way, so what holds for the others nearly holds for a rare one.
        calibration = replace(calibration, caution=np.array(0.1))
    predictions = [
        prediction
        for own, fold in zip(held_sets, folds, strict=True)
        for prediction in decide(schema, calibration, phrases.take(own), fold, own.tolist(), scores=True)
    ]
    curve = []
    # The curve is that of the n-grams, which says nothing of a model that leans on the names.
    if folds and isinstance(trainers[0], NgramTrainer) and (recipe.fine_tunes or not recipe.starts_from_names):
        curve = learning_curve(schema, trainers[0], targets, held_sets[0], folds[0][0].logits)

    if refits:
        engines = fitted_to(everything, "Training on every row")
    novelty = NoveltyDetector.fit(schema.task, folds, calibration)
    predictor = Predictor(schema, engines, passages, calibration, untaught, -1, novelty)
    if recipe.student:
        from sayso.training.distillation import distil

        report = tracker.step("Learning from the unlabelled texts", student_work)
        student, predictor = distil(predictor, phrases.texts, targets, recipe.student_texts, recipe.student, report)
        trainers = *trainers[:-1], student
    examples = rows.learning
    return Fitted(trainers, predictor, [examples[row] for row in held], predictions, curve)
