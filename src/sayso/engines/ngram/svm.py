"""Linear support vector machines. Weights come back on the scale of logits, with the bias last."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from sayso.numerics import Floats, Ints

_LOGITS_PER_MARGIN = 4.0
_CERTAIN = 8.0  # the logit of an answer that no training row contradicts


def fit_choices(rows: csr_array, chosen: Ints, count: int) -> Floats:
    """One column of weights for each of `count` choices, each against the rest."""
    weights = np.zeros((rows.shape[1] + 1, count), dtype=np.float32)
    weights[-1] = -_CERTAIN
    seen = np.unique(chosen)
    if len(seen) < 2:
        weights[-1, seen] = 0
    elif len(seen) == 2:
        weights[:, seen] = _fit(rows, chosen, cost=1.0) * [-1, 1]
    else:
        weights[:, seen] = _fit(rows, chosen, cost=1.0)
    return weights


def fit_steps(rows: csr_array, chosen: Ints, count: int) -> Floats:
    """Weights for an ordered scale. Every row teaches every step: is the label above this point or not?"""
    weights = np.zeros((rows.shape[1] + 1, count), dtype=np.float32)
    for step in range(1, count):
        below, above = fit_choices(rows, (chosen >= step).astype(np.int8), 2).T
        weights[:, step] = weights[:, step - 1] + (above - below) / 2
    return weights


def fit_presence(rows: csr_array, present: NDArray[np.bool_]) -> Floats:
    """Weights for one yes-or-no question, which usually turns on a few telling words."""
    if present.all() or not present.any():
        return np.r_[np.zeros(rows.shape[1]), _CERTAIN if present.any() else -_CERTAIN]
    odds = present.sum() / (~present).sum()
    # Stretch each n-gram by how unevenly it falls between the two sides, so that telling ones are cheap to use.
    with_answer = np.bincount(rows[present].indices, minlength=rows.shape[1])
    without = np.bincount(rows.indices, minlength=rows.shape[1]) - with_answer
    unevenness = np.abs(np.log((with_answer / odds + 2 / (1 + odds)) / (without + 2 / (1 + odds))))
    stretch = (unevenness + 0.25) ** 0.75
    values = rows.data * stretch[rows.indices]
    length = np.sqrt(max(values @ values / rows.shape[0], 1e-9))
    stretched = csr_array((values / length, rows.indices, rows.indptr), shape=rows.shape)
    # The more rows, the more of them are noisy, and the less each one should bend the line.
    cost = 0.4 * min(1.0, (2500 / rows.shape[0]) ** 0.75)
    weights = _fit(stretched, present.astype(np.int8), cost, class_weight={0: 1.0, 1: odds**-0.5})[:, 0]
    weights[:-1] *= stretch / length
    return weights


def _fit(rows: csr_array, classes: Ints, cost: float, class_weight: dict[int, float] | None = None) -> Floats:
    # liblinear's own tolerance. scikit-learn's default is a thousand times finer and no more accurate.
    svm = LinearSVC(C=cost, tol=0.1, dual=True, class_weight=class_weight, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm.fit(rows, classes)
    return _LOGITS_PER_MARGIN * np.vstack([svm.coef_.T, svm.intercept_])
