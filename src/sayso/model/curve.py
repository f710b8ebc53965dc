"""Would more data help? The linear engine's headline figure with less and less of it."""

from collections.abc import Sequence

import numpy as np

from sayso.engines.interface import Ints, Logits, label_at
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.metrics.outcomes import headline_ratio, outcomes_of
from sayso.model.fit_calibration import calibrate
from sayso.schema import Example, Label, Schema

_FEWEST_ROWS = 20


def learning_curve(
    schema: Schema,
    trainer: NgramTrainer,
    examples: Sequence[Example],
    targets: Ints,
    held_out: Ints,
    full_logits: Logits,
) -> list[tuple[int, float]]:
    """(training rows, figure) pairs. `full_logits` are those for `held_out` after learning from all other rows."""
    rows = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(examples)), held_out))
    features, truth = trainer.features.take(held_out), [examples[row] for row in held_out]
    sizes = [size for size in (len(rows) // 8, len(rows) // 4, len(rows) // 2) if size >= _FEWEST_ROWS]
    if not sizes or len(held_out) < _FEWEST_ROWS:
        return []
    logits = {size: trainer.fit(rows[:size], lambda _: None).logits_of_features(features).logits for size in sizes}
    logits[len(rows)] = full_logits
    return [(size, _headline(schema, one, targets[held_out], truth)) for size, one in logits.items()]


def _headline(schema: Schema, logits: Logits, targets: Ints, truth: Sequence[Example]) -> float:
    calibration = calibrate(schema, [logits], targets)
    probabilities = calibration.probabilities(schema.task, [logits])
    best = probabilities.best
    predicted: list[set[Label]] = [set() for _ in truth]
    for text, question in zip(*np.nonzero(calibration.answered(probabilities)), strict=True):
        predicted[text].add(label_at(schema, question, best[text, question]))
    return headline_ratio(schema.task, outcomes_of(truth, [frozenset(labels) for labels in predicted])).value
