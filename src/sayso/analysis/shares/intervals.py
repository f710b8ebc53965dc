"""95% intervals for shares."""

import math

import numpy as np
from scipy.special import betaincinv

from sayso.analysis.collection.selection import Estimate
from sayso.metrics.intervals import Z_95, wilson

# How far off the counts of a model that nobody has measured usually are. `scripts/fitting/rules.py` measures it.
RELATIVE_ERROR = 0.35  # of a difference between two shares
_ERROR_SPREAD, _LEAST_ERROR = 0.1, 0.035  # of a share: in standard deviations of one text's answer, and of all texts
# Times that, in other languages than English, and for a model that a few labels have moved, by luck, from the names.
LARGER_ERROR = 2


def counted_share(count: int, total: int) -> Estimate:
    """Wilson's interval, which allows for the number of texts and for nothing else."""
    share = count / total if total else 0.0
    return Estimate(share, *wilson(share, total))


def unmeasured_share(count: int, total: int, times: float = 1.0) -> Estimate:
    """Allows also for a model's usual error, so many `times`: less than once, where people labelled some texts."""
    counted = counted_share(count, total)
    error = _ERROR_SPREAD * math.sqrt(counted.value * (1 - counted.value)) + _LEAST_ERROR
    return widened(counted, times * error)


def widened(estimate: Estimate, error: float, lowest: float = 0.0) -> Estimate:
    """With a further, independent error. `error` is the half-width of its own 95% range."""
    value = estimate.value
    below, above = math.hypot(value - estimate.low, error), math.hypot(estimate.high - value, error)
    return Estimate(value, max(value - below, lowest), min(value + above, 1.0))


def counted_difference(first: Estimate, second: Estimate, scaling: float = 0.0) -> Estimate:
    """Newcombe's interval. An error that scales both shares alike stretches it, but never across zero."""
    value = first.value - second.value
    low = value - math.hypot(first.value - first.low, second.high - second.value)
    high = value + math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, max(low - scaling * abs(low), -1.0), min(high + scaling * abs(high), 1.0))


def counted_net(good: int, bad: int, mentions: int) -> Estimate:
    """(good - bad) / mentions. Adding one to each side keeps the interval honest on few mentions."""
    count = mentions + 2
    good_share, bad_share = (good + 1) / count, (bad + 1) / count
    centre = good_share - bad_share
    margin = Z_95 * math.sqrt((good_share + bad_share - centre**2) / count)
    return Estimate((good - bad) / mentions, max(centre - margin, -1.0), min(centre + margin, 1.0))


def corrected_shares(means: np.ndarray, variances: np.ndarray, lowest: float = 0) -> list[Estimate]:
    """For values that lie between `lowest` and 1: the middle of the beta distribution with that mean and variance."""
    span = 1 - lowest
    scaled = np.clip((means - lowest) / span, 1e-9, 1 - 1e-9)
    variance = np.maximum(variances, 1e-18) / span**2
    # Right at an end no beta distribution has that variance, and the nearest would stretch to the other end.
    inside = np.minimum(np.sqrt(variance / 2), 0.5)
    centre = np.clip(scaled, inside, 1 - inside)
    size = np.maximum(centre * (1 - centre) / variance - 1, 1)
    # A share near an end is still given a tail away from it.
    ones, others = np.maximum(scaled * size, 0.5), np.maximum((1 - scaled) * size, 0.5)
    low, high = (
        np.where(
            variances > 1e-12, lowest + span * betaincinv(np.minimum(ones, 1e12), np.minimum(others, 1e12), tail), means
        )
        for tail in (0.025, 0.975)
    )
    columns = means.tolist(), np.minimum(low, means).tolist(), np.maximum(high, means).tolist()
    return [Estimate(*values, is_corrected=True) for values in zip(*columns, strict=True)]
