"""95% intervals for shares."""

import math

import numpy as np
from scipy.special import betaincinv

from sayso.analysis.collection.selection import Estimate

Z95 = 1.96


def counted_share(count: int, total: int) -> Estimate:
    """Wilson's interval, which allows for the number of texts and for nothing else."""
    if not total:
        return Estimate(0, 0, 1)
    centre = (count + Z95**2 / 2) / (total + Z95**2)
    margin = Z95 * math.sqrt(count * (total - count) / total + Z95**2 / 4) / (total + Z95**2)
    share = count / total
    return Estimate(share, min(max(centre - margin, 0), share), max(min(centre + margin, 1), share))


def counted_net(good: int, bad: int, mentions: int) -> Estimate:
    """(good - bad) / mentions. Adding one to each side keeps the interval honest on few mentions."""
    count = mentions + 2
    good_share, bad_share = (good + 1) / count, (bad + 1) / count
    centre = good_share - bad_share
    margin = Z95 * math.sqrt((good_share + bad_share - centre**2) / count)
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
