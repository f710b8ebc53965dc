"""Logistic regression from what the model said to what is true, for many questions at once.

Each question has its own intercepts, which are drawn towards those that all questions share. So a category with few
labelled mentions borrows strength from the others, and less so the more the categories turn out to differ.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

# How far a question's intercept is expected to lie from the shared one, and how many questions that guess is worth.
_USUAL_SPREAD = 0.55
_SPREAD_WEIGHT = 3
_ROUNDS = 5


@dataclass(frozen=True)
class Prior:
    slope: float
    slope_spread: float
    shared_spread: float


@dataclass(frozen=True)
class Regression:
    slope: float
    intercepts: np.ndarray  # (questions, options)
    covariance: np.ndarray  # of the intercepts: (questions, options, options)

    def probabilities(self, question: int, features: np.ndarray) -> np.ndarray:
        return softmax(self.slope * features + self.intercepts[question], axis=-1)


def fit_regression(features: np.ndarray, chosen: np.ndarray, prior: Prior) -> Regression:
    """`features` is (rows, questions, options). `chosen` is (rows, questions), and negative for a row left out."""
    _, questions, options = features.shape
    outcomes = chosen[..., None] == np.arange(options)
    counted = chosen >= 0
    centre = np.r_[prior.slope, np.zeros((1 + questions) * options)]

    # The spreads are meant for shares. The surer the model, the further an intercept must move to change a share.
    relative = (features - features.mean(axis=-1, keepdims=True))[counted]
    scale = np.sqrt(1 + 0.35 * prior.slope**2 * np.mean(relative**2)) if relative.size else 1.0
    usual, shared_spread = scale * _USUAL_SPREAD, scale * prior.shared_spread

    def logits(parameters: np.ndarray) -> np.ndarray:
        intercepts = parameters[1:].reshape(-1, options)
        return parameters[0] * features + intercepts[0] + intercepts[1:]

    def loss(parameters: np.ndarray, precision: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(logits(parameters), axis=-1)
        errors = np.exp(logs) * counted[..., None] - outcomes
        gradient = np.r_[(errors * features).sum(), errors.sum(axis=(0, 1)), errors.sum(axis=0).ravel()]
        pull = (parameters - centre) * precision
        return pull @ (parameters - centre) / 2 - logs[outcomes].sum(), gradient + pull

    parameters, spread = centre, np.full(options, usual)
    for _ in range(_ROUNDS):
        spreads = np.r_[prior.slope_spread, np.full(options, shared_spread), np.tile(spread, questions)]
        parameters = minimize(loss, parameters, (spreads**-2,), "L-BFGS-B", jac=True, options={"ftol": 1e-7}).x
        shared, own = parameters[1 : 1 + options], parameters[1 + options :].reshape(questions, options)
        fitted = softmax(logits(parameters), axis=-1)
        information = np.stack([sensitivity(fitted[:, at], counted[:, at]) for at in range(questions)])
        covariance, own_variance = _covariances(information, spread, shared_spread)
        spread = _likeliest_spread(own, 1 - own_variance / spread**2, usual)
    return Regression(float(parameters[0]), shared + own, covariance)


def sensitivity(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How the weighted sum of the rows' probabilities moves with each intercept: (options, options)."""
    weighted = probabilities * weights[:, None]
    return np.diag(weighted.sum(axis=0)) - weighted.T @ probabilities


def _covariances(information: np.ndarray, spread: np.ndarray, shared_spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Laplace's approximation: the covariance of each question's intercepts, and the variance of their own part."""
    identity, precision = np.eye(len(spread)), spread**-2
    given_shared = np.linalg.inv(information + np.diag(precision))
    borrowed = given_shared * precision
    kept = identity - borrowed
    shared = np.linalg.inv(identity / shared_spread**2 + (precision[:, None] * kept).sum(axis=0))
    own = given_shared + kept @ shared @ kept.mT
    return given_shared + borrowed @ shared @ borrowed.mT, np.diagonal(own, axis1=1, axis2=2)


def _likeliest_spread(own: np.ndarray, determined: np.ndarray, usual: float) -> np.ndarray:
    """MacKay's update, for each option. `determined` is how much of each intercept the rows settle, from 0 to 1."""
    across = 0 if len(own) > 1 else None  # a lone question can only learn from its other options
    squares = _SPREAD_WEIGHT * usual**2 + (own**2).sum(axis=across)
    return np.broadcast_to(np.sqrt(squares / (_SPREAD_WEIGHT + determined.sum(axis=across))), own.shape[1])
