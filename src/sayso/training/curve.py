"""Would more data help? The linear engine's headline figure with less and less of it."""

import numpy as np

from sayso.engines.interface import Logits
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.numerics import Ints
from sayso.schema import Schema
from sayso.training.calibration import calibrate

_FEWEST_ROWS = 20


def learning_curve(
    schema: Schema, trainer: NgramTrainer, targets: Ints, held_out: Ints, full_logits: Logits
) -> list[tuple[int, float]]:
    """(training rows, figure) pairs. `full_logits` are those for `held_out` after learning from all other rows."""
    rows = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(targets)), held_out))
    features = trainer.features.take(held_out)
    sizes = [size for size in (len(rows) // 8, len(rows) // 4, len(rows) // 2) if size >= _FEWEST_ROWS]
    if not sizes or len(held_out) < _FEWEST_ROWS:
        return []
    logits = {size: trainer.fit(rows[:size], lambda _: None).logits_of_features(features).logits for size in sizes}
    logits[len(rows)] = full_logits
    truth = targets[held_out]
    return [(size, calibrate(schema, [one], truth).f1(schema.task, [one], truth)) for size, one in logits.items()]
