"""What the other rows say each row's answers should be."""

from collections.abc import Callable, Sequence

import numpy as np

from sayso.engines.interface import Logits
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.zero_shot.trainer import ZeroShotTrainer
from sayso.errors import Message, SaysoError
from sayso.labelling.vector_models import embed, vector_logits
from sayso.model.calibration import Probabilities
from sayso.numerics import Ints
from sayso.progress import ProgressCallback, ProgressTracker
from sayso.schema import Example, Progress, Schema, Task
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate
from sayso.training.split import folds

_FOLDS = 5
# Learns from the first rows, and answers for the second.
_FitPredict = Callable[[Ints, Ints], Logits]


def out_of_fold_probabilities(
    schema: Schema,
    examples: Sequence[Example],
    targets: Ints,
    *,
    encoder: bool,
    progress: Callable[[Progress], None] | None,
    notify: Callable[[str], None] | None,
) -> Probabilities:
    """From n-grams and, with `encoder`, from a pretrained model too if one can be had."""
    phrases, tracker = Phrases.of([example.text for example in examples]), ProgressTracker(1 + encoder, progress)
    ngrams = NgramTrainer(schema, phrases, targets)
    models: list[_FitPredict] = [
        lambda kept, held: ngrams.fit(kept, _quietly).logits_of_features(ngrams.features.take(held)).logits
    ]
    if encoder:
        try:
            models.append(_pretrained_model(schema, phrases, targets, tracker.step("Reading the texts", 1)))
        except SaysoError as error:
            if notify:
                notify(Message("Using n-grams alone, which find fewer mistakes. {reason}", reason=error.message))

    numbers = np.array(folds(examples, _FOLDS, seed=0))
    held_sets = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    report, by_fold = tracker.step("Checking each row against the others", 1), []
    for done, held in enumerate(held_sets, 1):
        by_fold.append([model(np.setdiff1d(np.arange(len(examples)), held), held) for model in models])
        report(done / len(held_sets))
    order = np.argsort(np.concatenate(held_sets))
    logits = [Logits(one.presence[order], one.choice[order]) for one in map(Logits.joined, zip(*by_fold, strict=True))]
    return calibrate(schema, logits, targets).probabilities(schema.task, logits)


def _pretrained_model(schema: Schema, phrases: Phrases, targets: Ints, report: ProgressCallback) -> _FitPredict:
    if schema.task is not Task.REVIEW:
        vectors = embed(phrases.texts, report)
        return lambda kept, held: vector_logits(schema, vectors[kept], targets[kept], vectors[held])
    # One vector for a whole review cannot say which category a complaint is about.
    trainer = ZeroShotTrainer(schema, (), phrases.texts, targets, seed=0)
    trainer.prepare(report)
    return lambda kept, held: trainer.fit(kept, _quietly).predict_logits(phrases.take(held)).logits


def _quietly(done: float) -> None:
    """A single fit is too short a step to report."""
