"""How far two shares may lie apart by chance."""

import math

import numpy as np
from scipy.special import xlogy
from scipy.stats import hypergeom

# How often a list of call-outs may hold a false one, however many comparisons were made for it.
FALSE_ALARMS = 0.05
# Fewer texts than this can hardly show anything, and testing them would raise the bar for the rest.
FEWEST_TEXTS = 5
_Z95 = 1.96

Array = np.ndarray


def p_value(hits: Array, total: Array, other_hits: Array, other_total: Array) -> Array:
    """Fisher's exact test, two-sided, in its mid-p form. It is 1 where a side has no texts."""
    margins = (np.maximum(total + other_total, 1), hits + other_hits, total)
    half = hypergeom.pmf(hits, *margins) / 2
    tail = np.minimum(hypergeom.sf(hits, *margins), hypergeom.cdf(hits - 1, *margins)) + half
    return np.where((total > 0) & (other_total > 0), np.minimum(2 * tail, 1), 1.0)


def log_likelihood_ratio(hits: Array, total: Array, other_hits: Array, other_total: Array) -> Array:
    """In favour of "the shares differ": a cheap guide to where `p_value` is small."""
    return _fit(hits, total) + _fit(other_hits, other_total) - _fit(hits + other_hits, total + other_total)


def _fit(hits: Array, total: Array) -> Array:
    return xlogy(hits, hits) + xlogy(total - hits, total - hits) - xlogy(total, total)


def net_interval(good: int, bad: int, mentions: int) -> tuple[float, float]:
    """A 95% interval for (good - bad) / mentions. Adding one to each side keeps it honest on few mentions."""
    count = mentions + 2
    good_share, bad_share = (good + 1) / count, (bad + 1) / count
    centre = good_share - bad_share
    margin = _Z95 * math.sqrt((good_share + bad_share - centre**2) / count)
    return max(centre - margin, -1.0), min(centre + margin, 1.0)
