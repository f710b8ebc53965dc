"""What the other rows say each row's answers should be."""

from collections.abc import Callable, Sequence

import numpy as np

from sayso.data.split import folds
from sayso.engines.ngram.learner import NgramLearner
from sayso.engines.phrases import Phrases
from sayso.engines.reading import Ints, Logits
from sayso.model.calibrating import calibrate
from sayso.model.calibration import Chances
from sayso.schema import Example, Progress, Schema

_FOLDS = 5


def out_of_fold_chances(
    schema: Schema,
    examples: Sequence[Example],
    targets: Ints,
    *,
    encoder: bool,
    progress: Callable[[Progress], None] | None,
    notify: Callable[[str], None] | None,
) -> Chances:
    numbers = np.array(folds(schema, examples, _FOLDS, seed=0))
    learner = NgramLearner(schema, Phrases.of([example.text for example in examples]), targets)
    held_sets = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    parts = []
    for held in held_sets:
        engine = learner.fit(np.setdiff1d(np.arange(len(examples)), held), lambda _: None)
        parts.append(engine.read_features(learner.features.take(held)).logits)
    joined, order = Logits.joined(parts), np.argsort(np.concatenate(held_sets))
    logits = [Logits(joined.presence[order], joined.choice[order])]
    return calibrate(schema, logits, targets).chances(schema.task, logits)
