"""How unlike the training texts a text is: the share of held-out texts that are less unusual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.interface import EngineOutput
from sayso.model.calibration import Calibration, Probabilities
from sayso.numerics import Floats, log_odds, unit
from sayso.schema import Task

# With fewer, the share would be too rough to mean the same for every model.
_FEWEST_HELD_OUT = 50
_QUANTILES = np.linspace(0, 1, 201)
# From here on, a text needs a person's eye whatever the confidence of its answers.
UNFAMILIAR = 0.95
# Unknown words give away another subject or language, but say little of a new class on the same subject.
_WORDING_WEIGHT = 0.2
# Beside the similarity to the nearest reference and the confidence, an engine's own highest logit adds little.
_SIMILARITY_WEIGHT, _CONFIDENCE_WEIGHT, _LOGIT_WEIGHT = 2.0, 2.0, 0.3
# The odds of a few classes are too coarse to serve as references.
_FEWEST_CLASSES = 10
_FEWEST_REFERENCES_A_CLASS = 3
_MOST_REFERENCES = 2_000


@dataclass(frozen=True)
class NoveltyScale:
    weights: tuple[float, ...]  # one for each feature, over its spread
    quantiles: tuple[float, ...]  # of the held-out texts' weighted features, ascending


@dataclass(frozen=True)
class NoveltyDetector:
    scale: NoveltyScale
    # The centred logits of held-out texts. Those of a text from a new class are far from all of them.
    references: Floats | None

    @classmethod
    def fit(cls, task: Task, held_out: Sequence[Sequence[EngineOutput]], calibration: Calibration) -> Self | None:
        """`held_out` has each engine's output, for each fold of held-out texts."""
        folds = [(own, calibration.probabilities(task, [output.logits for output in own])) for own in held_out]
        if sum(len(probabilities.presence) for _, probabilities in folds) < _FEWEST_HELD_OUT:
            return None
        if any(outputs[0].familiarity is None for outputs, _ in folds):
            return None
        features = np.concatenate([_familiarity_features(task, *fold) for fold in folds])
        weights, references = np.r_[_WORDING_WEIGHT, np.ones(features.shape[1] - 1)], None
        classes = folds[0][1].choice.shape[2]
        is_enough = _FEWEST_CLASSES <= classes <= min(len(features), _MOST_REFERENCES) / _FEWEST_REFERENCES_A_CLASS
        if task is Task.MULTI_CLASS and is_enough:
            kept = np.random.default_rng(0).permutation(len(features))[:_MOST_REFERENCES]
            vectors = np.concatenate([_centred_logits(probabilities) for _, probabilities in folds])[kept]
            references = vectors.astype(np.float16)
            cosines = vectors @ references.T
            np.fill_diagonal(cosines, -1)
            features = np.c_[_similarity(cosines), features[kept]]
            weights = np.r_[_SIMILARITY_WEIGHT, _WORDING_WEIGHT, _CONFIDENCE_WEIGHT, _LOGIT_WEIGHT * weights[2:]]
        weights /= np.maximum(features.std(axis=0), 1e-3)
        quantiles = np.quantile(features @ weights, _QUANTILES)
        return cls(NoveltyScale(tuple(weights.tolist()), tuple(quantiles.tolist())), references)

    def of(self, task: Task, outputs: Sequence[EngineOutput], probabilities: Probabilities) -> Floats:
        features, weights = _familiarity_features(task, outputs, probabilities), np.array(self.scale.weights)
        if self.references is not None:
            features = np.c_[_similarity(_centred_logits(probabilities) @ self.references.T), features]
        # Format 2 has models with one more engine than their scale knows.
        return 1 - np.interp(features[:, : len(weights)] @ weights, self.scale.quantiles, _QUANTILES)


def _familiarity_features(task: Task, outputs: Sequence[EngineOutput], probabilities: Probabilities) -> Floats:
    """How well the text's wording is known. In multi-class, also how strongly its best class claims it."""
    assert outputs[0].familiarity is not None
    features = [outputs[0].familiarity]
    if task is Task.MULTI_CLASS:
        features += [log_odds(probabilities.of_best[:, 0]), *(one.logits.choice[:, 0].max(axis=1) for one in outputs)]
    return np.stack(features, axis=1)


def _centred_logits(probabilities: Probabilities) -> Floats:
    logits = np.log(probabilities.choice[:, 0] + 1e-30)
    return unit(logits - logits.mean(axis=1, keepdims=True))


def _similarity(cosines: Floats) -> Floats:
    return -np.log(1.02 - cosines.max(axis=1))
