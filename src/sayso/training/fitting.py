"""Fit the engines, and calibrate them on rows that they did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.engines.interface import Engine, EngineOutput, Logits, Trainer, choice_count
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.passages import Passages
from sayso.model.calibration import Calibration
from sayso.model.novelty import NoveltyDetector
from sayso.model.predictor import Predictor, decide
from sayso.model.untaught import untaught_topics, with_zero_shot_answers
from sayso.numerics import Ints
from sayso.progress import ProgressTracker
from sayso.schema import Example, Prediction, Progress, Schema
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate
from sayso.training.curve import learning_curve
from sayso.training.partition import Partition
from sayso.training.recipe import Recipe

_STUDENT_SECONDS_A_CHARACTER = 5e-4


@dataclass(frozen=True)
class Fitted:
    trainers: list[Trainer]  # those that the model keeps
    engines: list[Engine]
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
    schema, examples, trainers = rows.schema, rows.learning, list(recipe.trainers)
    held_sets = rows.held_out(recipe.fold_count, seed)
    passages = Passages.suiting([*phrases.texts, *rows.unlabelled])
    untaught = untaught_topics(schema, targets) if recipe.starts_from_names else ()
    work = sum(one.prepare_work + len(held_sets) * one.fit_work + one.refit_work for one in trainers)
    student_work = _STUDENT_SECONDS_A_CHARACTER * sum(map(len, recipe.student_texts))
    tracker = ProgressTracker(work + student_work, progress)
    for trainer in trainers:
        if trainer.prepare_work:
            trainer.prepare(tracker.step("Reading the texts", trainer.prepare_work))

    folds: list[Sequence[EngineOutput]] = []
    for number, held in enumerate(held_sets, 1):
        stage = f"Training, fold {number} of {len(held_sets)}" if len(held_sets) > 1 else "Training"
        kept, unseen = np.setdiff1d(np.arange(len(examples)), held), phrases.take(held)
        sources = (trainer.fit(kept, tracker.step(stage, trainer.fit_work)) for trainer in trainers)
        logits = [passages.predict_logits(one, unseen) for one in sources]
        folds.append(with_zero_shot_answers(schema.task, logits, untaught, -1))
    held = np.concatenate([np.zeros(0, dtype=int), *held_sets])
    chosen, calibration = _best_blend(schema, recipe, folds, targets[held], len(examples))
    if recipe.starts_from_names:
        # Its topics share one way of matching, which was calibrated on other texts, so a rare one needs little caution.
        calibration = replace(calibration, caution=np.array(0.1))
    predictions, answers = [], []
    for positions, outputs in zip(held_sets, folds, strict=True):
        own = [outputs[engine] for engine in chosen]
        predictions += decide(schema, calibration, phrases.take(positions), own, positions.tolist(), scores=True)
        answers.append((own, calibration.probabilities(schema.task, [output.logits for output in own])))
    # Distillation changes the logits, so the stored reference vectors would no longer match.
    novelty = NoveltyDetector.fit(schema.task, answers, may_use_references=not recipe.student)
    curve = []
    # The curve is that of the n-grams, which says nothing of a model that leans on the names.
    if folds and isinstance(trainers[0], NgramTrainer) and (recipe.fine_tunes or not recipe.starts_from_names):
        curve = learning_curve(schema, trainers[0], targets, held_sets[0], folds[0][0].logits)

    trainers = [trainers[engine] for engine in chosen]
    engines = [one.refit(tracker.step("Training on every row", one.refit_work)) for one in trainers]
    predictor = Predictor(schema, engines, passages, calibration, untaught, len(engines) - 1, novelty)
    if recipe.student:
        from sayso.training.distillation import distil

        report = tracker.step("Learning from the unlabelled texts", student_work)
        trainer, engine, predictor = distil(
            predictor, phrases.texts, targets, recipe.student_texts, recipe.student, report
        )
        trainers, engines = [*trainers, trainer], [*engines, engine]
    return Fitted(trainers, engines, predictor, [examples[row] for row in held], predictions, curve)


def _best_blend(
    schema: Schema, recipe: Recipe, folds: Sequence[Sequence[EngineOutput]], targets: Ints, rows: int
) -> tuple[list[int], Calibration]:
    """Which engines to keep, and their calibration. The encoder is large and slow, so it must earn its place."""
    questions, everything = len(schema.questions), list(range(len(recipe.trainers)))
    no_rows = Logits(np.zeros((0, questions)), np.zeros((0, questions, choice_count(schema))))
    logits = [Logits.joined([fold[engine].logits for fold in folds] or [no_rows]) for engine in everything]
    cheaper = [engine for engine in everything if not recipe.trainers[engine].name.endswith("encoder")]
    blends = []
    for chosen in [everything] if cheaper == everything else [everything, cheaper]:
        own = [logits[engine] for engine in chosen]
        calibration = calibrate(schema, own, targets, recipe.prior_weights(len(chosen), rows))
        blends.append((calibration.f1(schema.task, own, targets), chosen, calibration))
    return max(blends, key=lambda blend: blend[0])[1:]
