"""How far two shares may lie apart by chance."""

from enum import StrEnum

import numpy as np
from scipy.special import xlogy
from scipy.stats import hypergeom

# How often a list of call-outs may hold a false one, however many comparisons were made for it.
FALSE_ALARMS = 0.05
# Fewer texts than this can hardly show anything, and testing them would raise the bar for the rest.
FEWEST_TEXTS = 5

Array = np.ndarray


class Outcome(StrEnum):
    """What a comparison shows, in the words that the user reads."""

    CHANGED = "a clear change"
    STEADY = "no clear change"
    TOO_FEW = "too few to tell"
    MIX = "a change in the mix"  # of the segments, and none that is clear within them
    NOT_COMPARABLE = "not comparable"  # people labelled one side, and a model the other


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
