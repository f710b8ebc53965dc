"""Which complaints go with lower ratings. That is an association: nothing here shows a cause."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import t as student

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.significance import FALSE_ALARMS, FEWEST_TEXTS
from sayso.analysis.shares.topics import count_topics
from sayso.schema import Task

_MOST_TOPICS = 50


@dataclass(frozen=True)
class RatingGap:
    topic: str
    texts: Share
    mean: float
    # These texts' rating less that of texts without this complaint, the other complaints being equal.
    gap: float
    interval: tuple[float, float]
    beyond_chance: bool

    @property
    def pull(self) -> float:
        """The gap spread over all rated texts: how much of the average rating goes with this complaint."""
        return self.gap * self.texts.value


@dataclass(frozen=True)
class Ratings:
    texts: Share
    mean: float
    gaps: list[RatingGap]  # the strongest pull downwards first


def rating_gaps(corpus: Corpus, scope: Selection) -> Ratings | None:
    """Each topic is weighed beside the others, even where the scope names one."""
    rated = replace(scope.base, rated=True)
    chosen = corpus.text_mask(rated)
    if not chosen.any():
        return None
    ratings = corpus.text_rating[chosen]
    columns = {}
    for topic in [topic.name for topic in count_topics(corpus, scope.base, None)[:_MOST_TOPICS]]:
        column = corpus.text_mask(corpus.about(topic, rated, corpus.trouble))[chosen]
        if FEWEST_TEXTS <= column.sum() <= len(column) - FEWEST_TEXTS:
            columns[topic] = column
    # Classes rule each other out, so there is nothing to hold equal: each is set against the rest.
    groups = [[topic] for topic in columns] if corpus.schema.task is Task.MULTI_CLASS else [list(columns)]
    gaps = []
    for group in groups:
        slopes, errors, freedom = _regress([columns[topic] for topic in group], ratings)
        for topic, slope, error in zip(group, slopes.tolist(), errors.tolist(), strict=True):
            margin = float(student.isf(0.025, freedom)) * error
            sure = abs(slope) > max(float(student.isf(FALSE_ALARMS / 2 / len(columns), freedom)) * error, 1e-9)
            texts = Share(int(columns[topic].sum()), len(ratings), corpus.about(topic, rated, corpus.trouble))
            mean = float(ratings[columns[topic]].mean())
            gaps.append(RatingGap(topic, texts, mean, slope, (slope - margin, slope + margin), sure))
    shown = sorted((gap for gap in gaps if scope.topic in (None, gap.topic)), key=lambda gap: gap.pull)
    return Ratings(Share(len(ratings), len(ratings), rated), float(ratings.mean()), shown)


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
