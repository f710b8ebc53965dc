"""Tell a change from a change in the mix of products: an export may hold one product's spring and another's summer."""

import numpy as np
from scipy.stats import chi2

from sayso.metrics.intervals import Z_95

# A difference that cannot be shown within the segments still stands if this much of it is left there.
_MOSTLY = 0.75
_SHIFTED = 0.2  # Cramér's V of segment and period
_SLIGHT = 0.25


def is_due_to_mix(values: np.ndarray, segments: np.ndarray, later: np.ndarray, earlier: np.ndarray) -> bool:
    """Whether the mean differs between two masks of the texts, and does not within the same segments."""
    size = segments.max() + 1
    if size == 1 or not (later.any() and earlier.any()):
        return False
    plain, spread = values[later].mean() - values[earlier].mean(), values[later | earlier].std()
    if abs(plain) <= Z_95 * spread * np.sqrt(1 / later.sum() + 1 / earlier.sum()):
        return False
    counts = np.array([np.bincount(segments[side], minlength=size) for side in (later, earlier)])
    means = np.array([np.bincount(segments[side], values[side], size) for side in (later, earlier)]) / counts.clip(1)
    weights = counts.prod(axis=0) / counts.sum(axis=0).clip(1)  # Cochran's
    if not weights.any():
        return True
    within = np.sign(plain) * np.average(means[0] - means[1], weights=weights)
    return bool(within < min(_MOSTLY * abs(plain), Z_95 * spread / np.sqrt(weights.sum())))


def mix_shifts(segments: np.ndarray, periods: np.ndarray) -> bool:
    """Whether the segments' parts of the texts differ from period to period, widely and beyond chance."""
    rows, columns = (np.unique(one, return_inverse=True)[1] for one in (segments, periods))
    if not (rows.any() and columns.any()):
        return False
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(rows)
    excess = ((table - expected) ** 2 / expected).sum() - chi2.isf(0.01, rows.max() * columns.max())
    return bool(excess > _SHIFTED**2 * len(rows) * (min(table.shape) - 1))


def levelled(values: np.ndarray, segments: np.ndarray, periods: np.ndarray, count: int) -> list[float | None]:
    """Each period's share, scaled to the whole's mix of segments. None where its own mix could hardly show any."""
    usual = np.bincount(segments, values) / np.bincount(segments).clip(1)
    found, expected = np.bincount(periods, values, count), np.bincount(periods, usual[segments], count)
    least = _SLIGHT * values.mean() * np.bincount(periods, minlength=count)
    return [
        float(values.mean() * found[at] / expected[at]) if expected[at] > least[at] else None for at in range(count)
    ]
