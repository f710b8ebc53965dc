"""The true shares of a collection, from the model's outputs and a labelled sample of like texts.

As in prediction-powered inference, the sample measures the model's errors and the collection gives the rest. Whether a
category is mentioned, and with which label, are each recalibrated on the sample, and then averaged over the collection.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.analysis.shares.answers import UNKNOWN, LabelledSample, Outputs
from sayso.analysis.shares.regression import Prior, fit_regression, sensitivity

# A question with fewer labelled rows than this is left uncorrected.
FEWEST_LABELLED = 20
# The fit trusts a model that is sure of itself, though a few rows cannot show what it misses. So this many rows leave
# a share as unsure as they would with no model, and the model's help counts for more as the rows grow.
_ROWS_TO_TRUST = 25


@dataclass(frozen=True)
class Recalibration:
    """One question's corrected probabilities, and its answers' shares among the texts that nobody has confirmed."""

    outputs: Outputs
    shares: np.ndarray  # (answers,)
    covariance: np.ndarray  # of `shares`
    sample_probabilities: np.ndarray  # (labelled rows, answers)
    sample_truth: np.ndarray


def correct(
    outputs: Sequence[Outputs], confirmed: np.ndarray, sample: LabelledSample, *, plain: bool, always_answered: bool
) -> list[Recalibration | None]:
    """`confirmed` is (texts, questions), and UNKNOWN where only the model has spoken.

    `plain` outputs are answers without probabilities. In a multi-class task the question is `always_answered`.
    """
    # A plain answer's weight is wholly the sample's to find. Probabilities are expected to be a little too sure.
    floor, slope, slope_spread = (0.15, 1.0, 1.0) if plain else (0.001, 0.8, 0.25)
    weights = [one.weights(known == UNKNOWN) for one, known in zip(outputs, confirmed.T, strict=True)]
    # Centring leaves the level of each share to the sample, which is the only fair witness of it.
    centres = [_centres(one.vectors + floor, own) for one, own in zip(outputs, weights, strict=True)]
    presence_centre, choice_centre = (np.stack(part) for part in zip(*centres, strict=True))
    presence, choice = _features(sample.probabilities + floor)
    mentioned = np.minimum(sample.truth, 1)
    presence_fit = fit_regression(presence - presence_centre, mentioned, Prior(slope, slope_spread, 3.0))
    choice_fit = fit_regression(choice - choice_centre, sample.truth - 1, Prior(slope, slope_spread, 0.6))

    def recalibrated(question: int, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        presence, choice = _features(vectors + floor)
        present = presence_fit.probabilities(question, presence - presence_centre[question])[:, 1]
        chosen = choice_fit.probabilities(question, choice - choice_centre[question])
        return np.ones_like(present) if always_answered else present, chosen

    corrections: list[Recalibration | None] = []
    for question, (one, own) in enumerate(zip(outputs, weights, strict=True)):
        labelled = sample.truth[:, question] != UNKNOWN
        if labelled.sum() < FEWEST_LABELLED:
            corrections.append(None)
            continue
        present, chosen = recalibrated(question, one.vectors)
        joint = _joint(present, chosen)
        by_presence = np.outer((own * present * (1 - present)) @ np.c_[-np.ones(len(chosen)), chosen], [-1, 1])
        by_choice = np.pad(sensitivity(chosen, own * present), ((1, 0), (0, 0)))
        covariance = by_presence @ presence_fit.covariance[question] @ by_presence.T
        covariance += by_choice @ choice_fit.covariance[question] @ by_choice.T
        # Even with exact probabilities, the texts' own labels would vary.
        covariance += sensitivity(joint, own) / max((confirmed[:, question] == UNKNOWN).sum(), 1)
        covariance = _no_surer_than_the_rows(covariance, own @ joint, int(labelled.sum()))
        checked = _joint(*recalibrated(question, sample.probabilities[labelled, question]))
        truth = sample.truth[labelled, question]
        corrections.append(Recalibration(Outputs(joint, one.index), own @ joint, covariance, checked, truth))
    return corrections


def _no_surer_than_the_rows(covariance: np.ndarray, shares: np.ndarray, rows: int) -> np.ndarray:
    least = shares * (1 - shares) / rows * min(_ROWS_TO_TRUST / rows, 1)
    lacking = np.maximum(least - np.diag(covariance), 0)[1:]
    from_none = np.r_[-np.ones((1, len(lacking))), np.eye(len(lacking))]
    return covariance + (from_none * lacking) @ from_none.T


def _features(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The logs of the probabilities of (absent, present), and of each label given presence."""
    present = vectors[..., 1:].sum(axis=-1, keepdims=True)
    return np.log(np.concatenate([vectors[..., :1], present], axis=-1)), np.log(vectors[..., 1:] / present)


def _centres(vectors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    presence, choice = _features(vectors)
    mentions = weights * vectors[:, 1:].sum(axis=1)
    return weights @ presence, mentions @ choice / max(mentions.sum(), 1e-12)


def _joint(present: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.c_[1 - present, present[:, None] * chosen]
