"""What the other rows say each row's answers should be."""

from collections.abc import Callable, Sequence

import numpy as np

from sayso.datasets.split import folds
from sayso.engines.encoder.embedding import embed, vector_logits
from sayso.engines.interface import Ints, Logits
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.errors import Message, SaysoError
from sayso.model.calibration import Probabilities
from sayso.model.fit_calibration import calibrate
from sayso.model.progress import ProgressTracker
from sayso.schema import Example, Progress, Schema
from sayso.text.phrases import Phrases

_FOLDS = 5


def out_of_fold_probabilities(
    schema: Schema,
    examples: Sequence[Example],
    targets: Ints,
    *,
    encoder: bool,
    progress: Callable[[Progress], None] | None,
    notify: Callable[[str], None] | None,
) -> Probabilities:
    """From n-grams and, with `encoder`, from a frozen encoder too if one can be had."""
    texts, tracker, vectors = (
        [example.text for example in examples],
        ProgressTracker(_FOLDS * (1 + encoder), progress),
        None,
    )
    if encoder:
        try:
            vectors = embed(schema, texts, tracker.step("Reading the texts", _FOLDS))
        except SaysoError as error:
            if notify:
                notify(Message("Using n-grams alone, which find fewer mistakes. {reason}", reason=error.message))

    numbers = np.array(folds(schema, examples, _FOLDS, seed=0))
    trainer = NgramTrainer(schema, Phrases.of(texts), targets)
    held_sets = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    by_fold = []
    for held in held_sets:
        kept = np.setdiff1d(np.arange(len(examples)), held)
        engine = trainer.fit(kept, tracker.step("Checking each row against the others", 1))
        by_fold.append([engine.logits_of_features(trainer.features.take(held)).logits])
        if vectors is not None:
            by_fold[-1].append(vector_logits(schema, vectors[kept], targets[kept], vectors[held]))
    order = np.argsort(np.concatenate(held_sets))
    logits = [Logits(one.presence[order], one.choice[order]) for one in map(Logits.joined, zip(*by_fold, strict=True))]
    return calibrate(schema, logits, targets).probabilities(schema.task, logits)
