"""What the other rows say each row's answers should be."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sayso.embedding.embedder import Embedder
from sayso.engines.interface import UNKNOWN, Logits
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.engines.zero_shot.trainer import ZeroShotTrainer
from sayso.errors import Message, SaysoError
from sayso.model.calibration import Probabilities
from sayso.numerics import Floats, Ints, unit
from sayso.progress import ProgressCallback, ProgressTracker
from sayso.schema import Example, Progress, Schema, Task
from sayso.text.phrases import Phrases
from sayso.training.calibration import calibrate
from sayso.training.split import folds

_FOLDS = 5
_INVERSE_PENALTY = 10
_NEVER = -8.0  # the logit of an answer that no row gives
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
        # The encoder has not seen the labels, so all the folds can share its vectors.
        vectors = Embedder.for_texts(phrases.texts).embed(phrases.texts, report)
        vectors = unit(vectors - vectors.mean(axis=0))
        return lambda kept, held: _vector_logits(schema, vectors[kept], targets[kept], vectors[held])
    # One vector for a whole review cannot say which category a complaint is about.
    trainer = ZeroShotTrainer(schema, (), phrases.texts, targets, seed=0)
    trainer.prepare(report)
    return lambda kept, held: trainer.fit(kept, _quietly).predict_logits(phrases.take(held)).logits


def _vector_logits(schema: Schema, vectors: Floats, targets: Ints, unseen: Floats) -> Logits:
    """Learn from `vectors` and their targets, and answer for `unseen`."""
    if schema.task is Task.MULTI_CLASS:
        known = targets[:, 0] >= 0
        choice = _logits(vectors[known], targets[known, 0], unseen, len(schema.labels))
        return Logits(np.zeros((len(unseen), 1)), choice[:, None])
    presence = np.zeros((len(unseen), targets.shape[1]))
    for question, answers in enumerate(targets.T):
        known = answers != UNKNOWN
        presence[:, question] = np.diff(_logits(vectors[known], (answers[known] >= 0).astype(int), unseen, 2))[:, 0]
    return Logits(presence, np.zeros((*presence.shape, 1)))


def _logits(vectors: Floats, chosen: Ints, unseen: Floats, count: int) -> Floats:
    logits, given = np.full((len(unseen), count), _NEVER), np.unique(chosen)
    if len(given) < 2:
        logits[:, given] = 0
    else:
        fitted = LogisticRegression(C=_INVERSE_PENALTY, tol=1e-3, max_iter=1000).fit(vectors, chosen)
        logits[:, given] = np.log(fitted.predict_proba(unseen) + 1e-9)
    return logits


def _quietly(done: float) -> None:
    """A single fit is too short a step to report."""
