"""Intervals for figures that are a ratio of two sums over rows, as accuracy and F1 are.

The row is the unit of chance, because the answers about one text tend to be right or wrong together.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Z_95 = 1.959964
_SHUFFLES = (1_000, 20_000)  # the second only where the first leaves the p-value small

Interval = tuple[float, float]


def wilson(share: float, count: float) -> Interval:
    """The 95% interval of a share of `count` independent trials."""
    if count <= 0:
        return 0.0, 1.0
    pull = Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = Z_95 * math.sqrt(share * (1 - share) / count + pull / (4 * count)) / (1 + pull)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


@dataclass(frozen=True, eq=False)
class Ratio:
    """What each row earned, and what it could have earned."""

    earned: np.ndarray
    possible: np.ndarray

    @cached_property
    def total(self) -> float:
        return float(self.possible.sum())

    @cached_property
    def value(self) -> float:
        return float(self.earned.sum()) / self.total if self.total else 0.0

    @cached_property
    def influence(self) -> np.ndarray:
        """How far each row pulls the value. The sum of their squares is its variance."""
        return (self.earned - self.value * self.possible) / (self.total or 1.0)

    @property
    def interval(self) -> Interval:
        """Wilson's interval, at the number of independent trials that would vary as much as these rows do."""
        variance = float(np.square(self.influence).sum())
        if math.isclose(variance, 0, abs_tol=1e-24):
            return wilson(self.value, int(np.count_nonzero(self.possible)))
        return wilson(self.value, min(self.value * (1 - self.value) / variance, 2 * self.total))


def paired_difference(a: Ratio, b: Ratio) -> tuple[float, Interval, float]:
    """b minus a, its interval and its p-value, where both were measured on the same rows."""
    variance = float(np.square(b.influence - a.influence).sum())
    # One imagined answer in favour of each side, so that a handful of lucky rows proves nothing.
    one_answer = 1 / max((a.total + b.total) / 2, 1.0)
    value, error, p_value = b.value - a.value, math.sqrt(variance + 2 * one_answer**2), _permutation_p(a, b)
    # On few rows the normal interval is too narrow, and must not claim what the test does not.
    reach = Z_95 * (max(error, abs(value) / Z_95 * 1.001) if p_value >= 0.05 else error)
    return value, (max(-1.0, value - reach), min(1.0, value + reach)), p_value


def _permutation_p(a: Ratio, b: Ratio) -> float:
    """How often the gap is as large when each row's two results are swapped at the toss of a coin."""
    gaps = np.c_[b.earned - a.earned, b.possible - a.possible].astype(float)
    kinds, counts = np.unique(gaps[gaps.any(axis=1)], axis=0, return_counts=True)
    # Rows with the same gap are alike, so only the number of them that is swapped matters.
    for shuffles in _SHUFFLES:
        earned, possible = (np.random.default_rng(0).binomial(counts, 0.5, (shuffles, len(counts))) @ kinds).T
        of_a = (a.earned.sum() + earned) / np.maximum(a.total + possible, 1e-12)
        of_b = (b.earned.sum() - earned) / np.maximum(b.total - possible, 1e-12)
        p_value = (1 + int((abs(of_b - of_a) >= abs(b.value - a.value) - 1e-12).sum())) / (1 + shuffles)
        if p_value > 0.1:
            break
    return p_value
