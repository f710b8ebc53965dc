"""How unlike the training texts a text is: the share of held-out texts that are less unusual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.interface import EngineOutput
from sayso.model.calibration import Probabilities
from sayso.numerics import Floats, log_odds
from sayso.schema import Task

# With fewer, the share would be too rough to mean the same for every model.
_FEWEST_HELD_OUT = 50
_QUANTILES = np.linspace(0, 1, 201)
# From here on, a text needs a person's eye whatever the confidence of its answers.
UNFAMILIAR = 0.95
# Unknown words give away another subject or language, but say little of a new class on the same subject.
_WORDING_WEIGHT = 0.2
# Beside the likeness to a landmark and the confidence, an engine's own highest logit adds little.
_LIKENESS_WEIGHT, _CONFIDENCE_WEIGHT, _LOGIT_WEIGHT = 2.0, 2.0, 0.3
# The odds of a few classes are too coarse a description of a text.
_FEWEST_CLASSES_FOR_LANDMARKS = 10
_FEWEST_LANDMARKS_A_CLASS = 3
_MOST_LANDMARKS = 2_000


@dataclass(frozen=True)
class NoveltyScale:
    weights: tuple[float, ...]  # one for each sign of familiarity, over its spread
    quantiles: tuple[float, ...]  # of the held-out texts' weighted signs, ascending


@dataclass(frozen=True)
class Novelty:
    scale: NoveltyScale
    # Held-out texts' log-odds of every class. A text of a new class leans toward the old ones as none of them does.
    landmarks: Floats | None

    @classmethod
    def fit(
        cls, task: Task, folds: Sequence[tuple[Sequence[EngineOutput], Probabilities]], may_use_landmarks: bool
    ) -> Self | None:
        """`folds` hold the answers for held-out texts."""
        if sum(len(probabilities.presence) for _, probabilities in folds) < _FEWEST_HELD_OUT:
            return None
        if any(outputs[0].familiarity is None for outputs, _ in folds):
            return None
        signs = np.concatenate([_signs_of_familiarity(task, *fold) for fold in folds])
        weights, landmarks = np.r_[_WORDING_WEIGHT, np.ones(signs.shape[1] - 1)], None
        classes = folds[0][1].choice.shape[2]
        is_enough = (
            _FEWEST_CLASSES_FOR_LANDMARKS <= classes <= min(len(signs), _MOST_LANDMARKS) / _FEWEST_LANDMARKS_A_CLASS
        )
        if task is Task.MULTI_CLASS and may_use_landmarks and is_enough:
            kept = np.random.default_rng(0).permutation(len(signs))[:_MOST_LANDMARKS]
            leanings = np.concatenate([_leanings(probabilities) for _, probabilities in folds])[kept]
            landmarks = leanings.astype(np.float16)
            cosines = leanings @ landmarks.T
            np.fill_diagonal(cosines, -1)
            signs = np.c_[_likeness(cosines), signs[kept]]
            weights = np.r_[_LIKENESS_WEIGHT, _WORDING_WEIGHT, _CONFIDENCE_WEIGHT, _LOGIT_WEIGHT * weights[2:]]
        weights /= np.maximum(signs.std(axis=0), 1e-3)
        quantiles = np.quantile(signs @ weights, _QUANTILES)
        return cls(NoveltyScale(tuple(weights.tolist()), tuple(quantiles.tolist())), landmarks)

    def of(self, task: Task, outputs: Sequence[EngineOutput], probabilities: Probabilities) -> Floats:
        signs, weights = _signs_of_familiarity(task, outputs, probabilities), np.array(self.scale.weights)
        if self.landmarks is not None:
            signs = np.c_[_likeness(_leanings(probabilities) @ self.landmarks.T), signs]
        # A model that was fine-tuned after it was measured has one more engine than the scale knows.
        return 1 - np.interp(signs[:, : len(weights)] @ weights, self.scale.quantiles, _QUANTILES)


def _signs_of_familiarity(task: Task, outputs: Sequence[EngineOutput], probabilities: Probabilities) -> Floats:
    """How well the text's wording is known. In multi-class, also how strongly its best class claims it."""
    assert outputs[0].familiarity is not None
    signs = [outputs[0].familiarity]
    if task is Task.MULTI_CLASS:
        signs += [log_odds(probabilities.of_best[:, 0]), *(one.logits.choice[:, 0].max(axis=1) for one in outputs)]
    return np.stack(signs, axis=1)


def _leanings(probabilities: Probabilities) -> Floats:
    logits = np.log(probabilities.choice[:, 0] + 1e-30)
    logits -= logits.mean(axis=1, keepdims=True)
    return logits / np.maximum(np.linalg.norm(logits, axis=1, keepdims=True), 1e-9)


def _likeness(cosines: Floats) -> Floats:
    return -np.log(1.02 - cosines.max(axis=1))
