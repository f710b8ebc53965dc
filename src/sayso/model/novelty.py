"""How unlike the training texts a text is: the share of held-out texts that are less unusual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.interface import EngineOutput, Floats
from sayso.engines.logmath import log_odds
from sayso.model.calibration import Probabilities
from sayso.schema import Task

# With fewer, the share would be too rough to mean the same for every model.
_FEWEST_HELD_OUT = 50
_QUANTILES = np.linspace(0, 1, 201)
# From here on, a text needs a person's eye whatever the confidence of its answers.
UNFAMILIAR = 0.95
# Unknown words give away another subject or language, but say little of a new class on the same subject.
_WORDING_WEIGHT = 0.2


@dataclass(frozen=True)
class NoveltyScale:
    weights: tuple[float, ...]  # one for each sign of familiarity, over its spread
    quantiles: tuple[float, ...]  # of the held-out texts' weighted signs, ascending

    @classmethod
    def of(cls, signs: Floats) -> Self | None:
        if len(signs) < _FEWEST_HELD_OUT:
            return None
        weights = np.r_[_WORDING_WEIGHT, np.ones(signs.shape[1] - 1)] / np.maximum(signs.std(axis=0), 1e-3)
        return cls(tuple(weights.tolist()), tuple(np.quantile(signs @ weights, _QUANTILES).tolist()))

    def novelty(self, signs: Floats) -> Floats:
        # A model that was fine-tuned after it was measured has one more engine than the scale knows.
        familiarity = signs[:, : len(self.weights)] @ np.array(self.weights)
        return 1 - np.interp(familiarity, self.quantiles, _QUANTILES)


def signs_of_familiarity(task: Task, outputs: Sequence[EngineOutput], probabilities: Probabilities) -> Floats:
    """How well the text's wording is known. In multi-class, also how strongly its best class claims it."""
    assert outputs[0].familiarity is not None
    signs = [outputs[0].familiarity]
    if task is Task.MULTI_CLASS:
        signs += [log_odds(probabilities.of_best[:, 0]), *(one.logits.choice[:, 0].max(axis=1) for one in outputs)]
    return np.stack(signs, axis=1)
