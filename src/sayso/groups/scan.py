"""Find the places among the vectors where recent texts crowd together beyond chance.

Around each phrase lie circles of several sizes, each scored by how unlikely its number of recent texts is. The
dates are then shuffled many times. A circle counts only if the best of all the circles of a shuffle is hardly ever as
good. That controls false alarms over the whole list, however much the circles overlap.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from scipy.stats import hypergeom

from sayso.embedding.neighbours import centre_of, nearest
from sayso.numerics import Flags, Floats, Ints, unit

FALSE_ALARMS = 0.02
TIMES_COMMONER = 3
FEWEST_TEXTS = 5

_MOST_CROWDS = 10
_MOST_CENTRES = 6_000
_SIZES = (5, 8, 12, 18, 27, 40, 60, 90, 135, 200)  # of the circles, in phrases
_SHUFFLES = 999
_LENGTH_BANDS = 5
_LEAST_SIMILARITY = 0.3
_SAME_CROWD = 0.6
_AS_GOOD_A_FIT = 2  # in log-likelihood


@dataclass(frozen=True)
class Crowd:
    """The phrases that are at least this similar to the centre."""

    centre: Floats
    least_similarity: float
    p_value: float


def find_crowds(vectors: Floats, owners: Ints, is_recent: Flags) -> list[Crowd]:
    """Strongest first. `vectors` and `owners` have a row for each phrase, and `is_recent` one for each text."""
    random = np.random.default_rng(0)
    # Nothing that places a circle may look at the dates, or shuffling them would prove nothing.
    # That goes for the order too, which settles ties between phrases that say the same.
    order = random.permutation(len(vectors))
    vectors, owners = vectors[order], owners[order]
    centres = unit(vectors[nearest(vectors[:_MOST_CENTRES], vectors, _SIZES[0])].sum(axis=1))
    circles = nearest(centres, vectors, min(_SIZES[-1], len(vectors)))
    scores, sizes, by_chance = _score(owners[circles], is_recent, _shuffled(is_recent, np.bincount(owners), random))
    p_values = (1 + (by_chance >= scores[:, None]).sum(axis=1)) / (1 + _SHUFFLES)

    crowds: list[Crowd] = []
    reported = np.zeros(len(vectors), dtype=bool)
    for circle in np.argsort(-scores, kind="stable"):
        if p_values[circle] > FALSE_ALARMS or len(crowds) == _MOST_CROWDS:
            break
        inside = circles[circle, : sizes[circle]]
        inside = inside[is_recent[owners[inside]]]
        centre = centre_of(vectors[inside])
        is_new = reported[inside].mean() < 0.25 and all(centre @ crowd.centre < _SAME_CROWD for crowd in crowds)
        if is_new and (edge := _edge(vectors @ centre, owners, is_recent)):
            crowds.append(Crowd(centre, edge, float(p_values[circle])))
            # Its texts' other phrases would otherwise come back as groups of their own.
            reported |= np.isin(owners, owners[vectors @ centre >= edge])
    return crowds


def _shuffled(is_recent: Flags, lengths: Ints, random: np.random.Generator) -> Flags:
    """A column for each shuffle. Texts trade dates with texts about as long, since a long text is in more circles."""
    bands = np.searchsorted(np.quantile(lengths, np.arange(1, _LENGTH_BANDS) / _LENGTH_BANDS), lengths)
    shuffled = np.tile(is_recent[:, None], _SHUFFLES)
    for band in np.unique(bands):
        shuffled[bands == band] = random.permuted(shuffled[bands == band], axis=0)
    return shuffled


def _score(owners: Ints, is_recent: Flags, shuffled: Flags) -> tuple[Floats, Ints, Floats]:
    """The best score around each centre and its circle's size, and the best score of each shuffle."""
    dates = np.column_stack([is_recent, shuffled]).astype(np.int16)
    table = _score_table(owners.shape[1], int(is_recent.sum()), len(is_recent))
    # A text counts once in a circle, however many of its phrases are there.
    is_first = np.zeros(owners.shape, dtype=np.int16)
    for place, row in enumerate(owners):
        is_first[place, np.unique(row, return_index=True)[1]] = 1

    hits = np.zeros((len(owners), dates.shape[1]), dtype=np.int16)
    scores, sizes, by_chance = np.zeros(len(owners)), np.ones(len(owners), dtype=np.intp), np.zeros(_SHUFFLES)
    inner = 0
    for size in (size for size in _SIZES if size <= owners.shape[1]):
        starts = np.arange(len(owners) + 1) * (size - inner)
        ring = (is_first[:, inner:size].ravel(), owners[:, inner:size].ravel(), starts)
        hits += sparse.csr_array(ring, (len(owners), len(dates))) @ dates
        found = table[is_first[:, :size].sum(axis=1)[:, None], hits]
        sizes[found[:, 0] > scores] = size
        scores, by_chance = np.maximum(scores, found[:, 0]), np.maximum(by_chance, found[:, 1:].max(axis=0))
        inner = size
    return scores, sizes, by_chance


def _score_table(largest: int, recent: int, total: int) -> Floats:
    """Minus the log of the chance that so many texts (row) have at least so many recent ones (column)."""
    texts, hits = np.ogrid[: largest + 1, : largest + 1]
    chances = np.exp(hypergeom.logpmf(hits, total, recent, np.minimum(texts, total)))
    tails = np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    return np.where(_is_far_commoner(hits, texts, recent, total), -np.log(tails + 1e-300), 0).astype(np.float32)


def _is_far_commoner(hits: Ints, texts: Ints, recent: int, total: int) -> Flags:
    return (hits >= FEWEST_TEXTS) & (hits / recent >= TIMES_COMMONER * (texts - hits) / (total - recent))


def _edge(similarity: Floats, owners: Ints, is_recent: Flags) -> float | None:
    """The similarity that best parts the recent texts from the rest, with no limit on the group's size."""
    best = np.full(len(is_recent), -1.0)
    np.maximum.at(best, owners, similarity)
    order = np.argsort(-best, kind="stable")
    ranked, recent, total = best[order], int(is_recent.sum()), len(is_recent)
    texts, hits = np.arange(1, total + 1), np.cumsum(is_recent[order].astype(np.intp))
    # Texts that say the same must fall on the same side.
    is_gap = -np.diff(ranked, append=-1) > 1e-5
    allowed = is_gap & (ranked >= _LEAST_SIMILARITY) & (hits * total > texts * recent)
    fit = _log_likelihood(hits, texts) + _log_likelihood(recent - hits, total - texts)
    fit = np.where(allowed, fit, -np.inf)
    # Of the edges that part them about equally well, the widest leaves out the fewest of the group's texts.
    last = np.flatnonzero((fit >= fit.max() - _AS_GOOD_A_FIT) & (is_recent[order] | (fit == fit.max())))[-1]
    # A slight rise of a large subject has steep corners by chance, so it is the whole group that must be far commoner.
    is_crowd = allowed[last] and _is_far_commoner(hits, texts, recent, total)[last]
    return float(ranked[last]) - 5e-6 if is_crowd else None


def _log_likelihood(hits: Ints, total: Ints) -> Floats:
    return xlogy(hits, hits) + xlogy(total - hits, total - hits) - xlogy(total, total)
