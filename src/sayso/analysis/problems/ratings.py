"""Ratings over time, and which complaints go with lower ones. That is an association: nothing here shows a cause."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.stats import t as student

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.comparisons.mix import is_due_to_mix
from sayso.analysis.comparisons.significance import FALSE_ALARMS, FEWEST_TEXTS, Outcome
from sayso.analysis.comparisons.trends import Timeline
from sayso.analysis.shares.estimator import Estimator
from sayso.schema import Task
from sayso.text.sentiment_words import Tone

_MOST_TOPICS = 50
_STEADY = 1 / 16  # of the scale: a quarter of a star in five


@dataclass(frozen=True)
class RatingGap:
    topic: str
    texts: Share
    mean: float
    # The rating of a text with this complaint less that of one without, whatever else they say being equal.
    gap: Estimate
    beyond_chance: bool

    @property
    def pull(self) -> float:
        """The gap spread over all rated texts: how much of the average rating goes with this complaint."""
        return self.gap.value * self.texts.estimate.value


@dataclass(frozen=True)
class MeanRating:
    count: int
    mean: Estimate
    selection: Selection
    texts: int  # the rated rows that have a text to read


@dataclass(frozen=True)
class RatingChange:
    """The latest texts against all earlier ones."""

    earlier: MeanRating
    later: MeanRating
    when: str
    outcome: Outcome


@dataclass(frozen=True)
class Ratings:
    overall: MeanRating
    gaps: list[RatingGap]  # the strongest pull downwards first
    trend: list[tuple[Period, MeanRating | None]]
    change: RatingChange | None


def mean_rating(corpus: Corpus, selection: Selection) -> MeanRating | None:
    rated = replace(selection.base, rated=True)
    ratings = corpus.ratings_of(rated)
    if not len(ratings):
        return None
    # A handful of equal ratings would otherwise claim to be exact.
    spread = ratings.std(ddof=1) if len(ratings) >= 30 else np.nanstd(corpus.text_rating)
    margin = student.isf(0.025, max(len(ratings) - 1, 29)) * spread / len(ratings) ** 0.5
    low, high = np.clip(ratings.mean() + np.array([-margin, margin]), *corpus.rating_range).tolist()
    mean = Estimate(float(ratings.mean()), low, high)
    return MeanRating(len(ratings), mean, rated, int(corpus.text_mask(rated).sum()))


def find_ratings(timeline: Timeline, scope: Selection) -> Ratings | None:
    estimator, corpus = timeline.estimator, timeline.corpus
    mean_of = partial(mean_rating, corpus)
    if not (overall := mean_of(scope)):
        return None
    gaps = sorted(
        (gap for gap in _gaps(estimator, overall) if scope.topic in (None, gap.topic)), key=lambda gap: gap.pull
    )
    if len(timeline.periods) < 2:
        return Ratings(overall, gaps, [], None)
    trend = [(period, mean_of(timeline.scope.between(period.start, period.end))) for period in timeline.periods]
    if len(timeline.compared) < 2:
        return Ratings(overall, gaps, trend, None)
    later, earlier = map(mean_of, timeline.changes.latest_and_earlier(timeline.scope))
    if not (earlier and later):
        return Ratings(overall, gaps, trend, None)
    margin = np.hypot(earlier.mean.high - earlier.mean.low, later.mean.high - later.mean.low) / 2
    moved = abs(later.mean.value - earlier.mean.value)
    is_steady = moved + margin <= _STEADY * np.ptp(corpus.rating_range) + 1e-9
    outcome = Outcome.CHANGED if moved > margin + 1e-9 else Outcome.STEADY if is_steady else Outcome.TOO_FEW
    sides = (corpus.rated_mask(one.selection) for one in (later, earlier))
    outcome = Outcome.MIX if is_due_to_mix(corpus.text_rating, corpus.text_segment, *sides) else outcome
    return Ratings(overall, gaps, trend, RatingChange(earlier, later, timeline.changes.latest_words, outcome))


def _gaps(estimator: Estimator, overall: MeanRating) -> list[RatingGap]:
    corpus, rated = estimator.corpus, overall.selection
    chosen = corpus.text_mask(rated)
    ratings = corpus.text_rating[chosen]
    counts = corpus.topic_counts(rated)
    commonest = [corpus.topics[topic] for topic in np.argsort(-counts, kind="stable")[:_MOST_TOPICS]]

    def testable(side: Tone | None) -> list[Selection]:
        subjects = [corpus.about(topic, rated, side) for topic in commonest]
        return [one for one in subjects if FEWEST_TEXTS <= corpus.text_mask(one).sum() <= len(ratings) - FEWEST_TEXTS]

    subjects = testable(corpus.problem_tone)
    # Without praise held equal, a complaint would also be charged for the praise that such texts lack.
    praise = testable(Tone.GOOD) if corpus.has_sentiment else []
    # Classes rule each other out, so there is nothing to hold equal: each is set against the rest.
    groups = [[one] for one in subjects] if corpus.schema.task is Task.MULTI_CLASS else [subjects]
    if not subjects:
        return []
    gaps, widest = [], float(np.ptp(corpus.rating_range))
    for group in groups:
        slopes, errors, freedom = _regress([estimator.probabilities(one)[chosen] for one in group + praise], ratings)
        for subject, slope, error in zip(group, slopes.tolist(), errors.tolist(), strict=False):
            texts = estimator.share(subject)
            # If the corrected probabilities are all too high by some factor, the slope is too low by it.
            share = texts.estimate
            scaling = (share.high - share.low) / 2 / share.value if share.is_corrected and share.value else 0
            margin = math.hypot(float(student.isf(0.025, freedom)) * error, slope * scaling)
            bar = float(student.isf(FALSE_ALARMS / 2 / len(subjects), freedom)) * error
            sure = abs(slope) > max(bar, margin, 1e-9)
            gap = Estimate(*np.clip([slope, slope - margin, slope + margin], -widest, widest).tolist())
            mean = float(corpus.text_rating[corpus.text_mask(subject)].mean())
            gaps.append(RatingGap(subject.topic or "", texts, mean, gap, sure))
    return gaps


def _regress(columns: Sequence[np.ndarray], ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Least squares: each column's slope and standard error, and the degrees of freedom."""
    design = np.column_stack([np.ones(len(ratings)), *columns])
    inverse = np.linalg.pinv(design.T @ design, hermitian=True)
    slopes = inverse @ (design.T @ ratings)
    squares = (ratings - design @ slopes) ** 2
    freedom = max(len(ratings) - design.shape[1], 1)
    # Ratings vary more among complaints, which calls for White's errors; on a few texts those come out too small.
    classical = np.diag(inverse) * squares.sum() / freedom
    white = np.diag(inverse @ (design.T * squares) @ design @ inverse) * len(ratings) / freedom
    return slopes[1:], np.sqrt(np.maximum(classical, white))[1:], freedom
