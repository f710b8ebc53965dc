"""The true shares within a month or a product.

A model that makes mistakes flattens every difference: if it finds half of the complaints, a rise of ten points shows as
five. The labelled sample says how far the model's outputs move when the truth does, and that is undone here. The weaker
the model, the more of what it shows is taken for noise, and the wider the interval.

Each group is judged on its own, so the groups would not average to the whole. `reconciled` makes them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from sayso.analysis.shares.answers import UNKNOWN
from sayso.analysis.shares.correction import Recalibration

# How far a group may lie from the whole, in standard deviations of one text's answer, and how often. Most lie close.
_DISTANCES = np.array([0.03, 0.12, 0.35, 0.9])
_FREQUENCIES = np.array([0.3, 0.3, 0.25, 0.15])
# Groups also differ in their wording, which moves the model's errors by about this many standard deviations.
_WORDING = 0.08
# What the corrected probabilities imply of the model's errors counts for this many labelled rows of each class.
_IMPLIED_ROWS = 10
_TINY = 1e-9
_RAKING_ROUNDS = 30


@dataclass(frozen=True)
class GroupShares:
    """Each group's share of each class. Covariances are (groups, classes, classes)."""

    shares: np.ndarray
    own_covariance: np.ndarray  # from how the group differs from the whole
    common_covariance: np.ndarray  # from the level of the whole, which moves all groups together
    parts: np.ndarray  # each group's part of the unconfirmed texts


def group_shares(
    correction: Recalibration, confirmed: np.ndarray, classes: np.ndarray, groups: np.ndarray, count: int
) -> GroupShares:
    """`classes` is (answers, classes), and joins answers into a few classes. A text of no group has the group -1."""
    unconfirmed = confirmed == UNKNOWN
    vectors = correction.outputs.vectors @ classes
    guessed, certain = unconfirmed & (groups >= 0), ~unconfirmed & (groups >= 0)
    sums = _sums(vectors[correction.outputs.index[guessed]], groups[guessed], count)
    known = _sums(classes[confirmed[certain]], groups[certain], count)
    sizes = np.bincount(groups[guessed], minlength=count)
    parts = sizes / max(unconfirmed.sum(), 1)

    whole = correction.shares @ classes
    means, scatters, rows = _outputs_by_class(correction, classes, vectors, correction.outputs.weights(unconfirmed))
    seen = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None] - whole, 0)
    shifts, covariance = _true_shifts(seen, np.maximum(sizes, 1), parts, whole, means, scatters, rows)
    shares = np.maximum(whole + shifts, _TINY)
    shares /= shares.sum(axis=1, keepdims=True)

    totals = np.maximum(sizes + known.sum(axis=1), 1)
    weights = ((sizes / totals) ** 2)[:, None, None]
    common = classes.T @ correction.covariance @ classes
    return GroupShares(
        (known + sizes[:, None] * shares) / totals[:, None], weights * covariance, weights * common, parts
    )


@dataclass(frozen=True)
class Grid:
    """The texts by segment and period. A cell is a pair of them that has texts."""

    cells: np.ndarray  # each text's
    margins: np.ndarray  # (2, cells): each cell's segment and period

    @classmethod
    def of(cls, segments: np.ndarray, periods: np.ndarray) -> "Grid":
        margins, cells = np.unique(np.stack([segments, periods]), axis=1, return_inverse=True)
        return cls(cells.ravel(), margins)


def cell_offsets(correction: Recalibration, confirmed: np.ndarray, classes: np.ndarray, grid: Grid) -> np.ndarray:
    """What to add to the probabilities of each cell's unconfirmed texts: (cells, classes).

    The cells' own estimates are raked to those of the segments and periods, and these to the whole.
    """
    guessed, count = confirmed == UNKNOWN, grid.margins.shape[1]
    whole = correction.shares @ classes * guessed.sum()

    def texts_by_class(groups: np.ndarray) -> np.ndarray:
        own = np.where(guessed, groups[grid.cells], -1)
        sizes = np.bincount(own[guessed], minlength=groups.max() + 1)[:, None]
        table = sizes * group_shares(correction, confirmed, classes, own, len(sizes)).shares
        for _ in range(_RAKING_ROUNDS):
            table *= whole / (table.sum(axis=0) + _TINY)
            table *= sizes / (table.sum(axis=1, keepdims=True) + _TINY)
        return table

    table, sizes = texts_by_class(np.arange(count)), np.bincount(grid.cells[guessed], minlength=count)[:, None]
    targets = [(groups, texts_by_class(groups)) for groups in grid.margins]
    for groups, target in targets * _RAKING_ROUNDS:
        table *= (target / (_sums(table, groups, len(target)) + _TINY))[groups]
        table *= sizes / (table.sum(axis=1, keepdims=True) + _TINY)
    table += sizes * (whole - table.sum(axis=0)) / max(guessed.sum(), 1)
    return (table - _sums(correction.outputs.of(guessed) @ classes, grid.cells[guessed], count)) / np.maximum(sizes, 1)


def reconciled(
    correction: Recalibration,
    confirmed: np.ndarray,
    classes: np.ndarray,
    offsets: np.ndarray,
    groups: np.ndarray,
    count: int,
) -> np.ndarray:
    """Each group's share of each class, as a mean over its texts. `offsets` has a row for each text."""
    guessed = (correction.outputs.vectors @ classes)[correction.outputs.index] + offsets
    texts, inside = np.where((confirmed == UNKNOWN)[:, None], guessed, classes[confirmed]), groups >= 0
    sizes = np.bincount(groups[inside], minlength=count)[:, None]
    return (_sums(texts[inside], groups[inside], count) / np.maximum(sizes, 1)).clip(0, 1)


def _sums(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def _outputs_by_class(
    correction: Recalibration, classes: np.ndarray, vectors: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the texts that truly are of each class: the outputs' mean and covariance, and the rows that those rest on."""
    implied = vectors * weights[:, None]
    implied *= _IMPLIED_ROWS / (implied.sum(axis=0) + _TINY)
    belonging = np.r_[implied, classes[correction.sample_truth]]
    vectors = np.r_[vectors, correction.sample_probabilities @ classes]
    rows = np.maximum(belonging.sum(axis=0), _TINY)
    means = belonging.T @ vectors / rows[:, None]
    squares = np.stack([(vectors.T * column) @ vectors for column in (belonging / rows).T])
    return means, squares - means[:, :, None] * means[:, None], np.maximum(rows, 1)


def _true_shifts(
    seen: np.ndarray,
    sizes: np.ndarray,
    parts: np.ndarray,
    whole: np.ndarray,
    means: np.ndarray,
    scatters: np.ndarray,
    rows: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """How far each group truly lies from the whole, given how far its outputs do: a mixture of normal posteriors.

    Arrays are (distances, groups, ...). The last output is left out, since the others fix it.
    """
    seen, means, scatters = seen[:, :-1], means[:, :-1], scatters[:, :-1, :-1]
    rest, of_one_text = 1 - parts, np.diag(whole) - np.outer(whole, whole)
    prior = ((_DISTANCES[:, None] * rest) ** 2 + rest / sizes)[..., None, None] * of_one_text
    noise = ((_WORDING * rest) ** 2 + rest / sizes)[:, None, None] * np.tensordot(whole, scatters, 1)
    expected = means.T @ prior @ means + noise + _TINY * np.eye(seen.shape[1])
    inverse = np.linalg.inv(expected)
    gain = prior @ means @ inverse
    shifts = np.einsum("dgco,go->dgc", gain, seen)
    doubt_of_means = np.einsum("dgc,cop->dgop", shifts**2 / rows, scatters)
    covariances = prior - gain @ means.T @ prior + gain @ doubt_of_means @ gain.mT

    misfit = np.einsum("go,dgop,gp->dg", seen, inverse, seen) + np.linalg.slogdet(expected).logabsdet
    belief = softmax(np.log(_FREQUENCIES)[:, None] - misfit / 2, axis=0)
    shift = np.einsum("dg,dgc->gc", belief, shifts)
    apart = shifts - shift
    return shift, np.einsum("dg,dgce->gce", belief, covariances + apart[..., None] * apart[..., None, :])
