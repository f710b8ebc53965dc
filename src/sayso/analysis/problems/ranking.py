"""The categories to fix first: those whose complaints touch the most people, and lower their ratings most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.quotes import evidence_for, fit_to_show
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.contrast import Contrast, compare
from sayso.analysis.comparisons.trends import Timeline, Trend
from sayso.analysis.problems.ratings import RatingGap, Ratings
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.reliability import Reliability, reliability
from sayso.analysis.shares.topics import TopicShares
from sayso.groups.group import Quote
from sayso.metrics.intervals import Z_95

MOST_PROBLEMS = 12
# A problem is told as one segment's when that segment stands out and has this much of the complaints.
_MAIN_PART = 1 / 3


@dataclass(frozen=True)
class Problem:
    topic: str
    overall: Share  # in every segment
    rating_gap: RatingGap | None
    gain: float | None  # the points of the average rating that go with it. None unless ratings rank the problems
    worst: Contrast | None  # the segment whose rate is higher beyond chance, against the rest
    # The rest are of `segment` if the problem is mainly one segment's.
    segment: str | None
    texts: Share
    trend: Trend | None
    quotes: list[Quote]
    reliability: Reliability | None
    is_level_with_first: bool  # the first problem's lead over it is within their ranges


def rank_problems(
    topics: Sequence[TopicShares], timeline: Timeline, call_outs: Sequence[Contrast], ratings: Ratings | None
) -> list[Problem]:
    """`call_outs` are the changes and the differences between segments that are beyond chance."""
    estimator, corpus = timeline.estimator, timeline.corpus
    candidates = [
        topic.problem
        for topic in topics
        if topic.mentions.count
        and corpus.problem_tone in (None, corpus.side_of(topic.problem.selection))
        and (topic.problem.count or topic.problem.estimate.low * topic.problem.total >= 1)
    ]
    shares = {one.selection: one for one in candidates}
    gaps = {gap.topic: gap for gap in ratings.gaps} if ratings else {}
    losses = _rating_losses(gaps, [one.topic or "" for one in shares]) if corpus.problem_tone else {}

    def priority(selection: Selection) -> tuple[float, float]:
        share = shares[selection].estimate.value
        return share * losses.get(selection.topic or "", 0), share

    def is_level(first: Selection, other: Selection) -> bool:
        (high, by_high), (low, by_low) = (
            (shares[one].estimate, losses.get(one.topic or "", 1)) for one in (first, other)
        )
        doubt = np.hypot(by_high * (high.value - high.low), by_low * (low.high - low.value))
        return first != other and bool(by_high * high.value - by_low * low.value <= doubt)

    problems, ranked = [], sorted(shares, key=priority, reverse=True)[:MOST_PROBLEMS]
    for whole in ranked:
        topic, overall = whole.topic or "", shares[whole]
        # Labels that are neither good nor bad have nothing to fix in any one product.
        worst = _worst_segment(estimator, whole, call_outs) if corpus.problem_tone else None
        selection = whole
        if worst and worst.share.count >= _MAIN_PART * overall.count:
            selection = replace(whole, segment=worst.subject.segment)
        problem = Problem(
            topic=topic,
            overall=overall,
            rating_gap=gaps.get(topic),
            gain=priority(whole)[0] if losses else None,
            worst=worst,
            segment=selection.segment,
            texts=estimator.share(selection),
            trend=timeline.trend(selection),
            quotes=fit_to_show(corpus, selection, evidence_for(corpus, selection), complain=bool(corpus.problem_tone)),
            reliability=reliability(corpus, selection, estimator.model),
            is_level_with_first=is_level(ranked[0], whole),
        )
        problems.append(problem)
    return problems


def _rating_losses(gaps: Mapping[str, RatingGap], topics: Sequence[str]) -> dict[str, float]:
    """The points that a complaint costs. An unsure gap is drawn towards the usual one, or luck would rank it."""
    if not any(gap.beyond_chance and gap.gap.value < 0 for gap in gaps.values()):
        return {}
    losses = np.array([-gap.gap.value for gap in gaps.values()])
    noise = np.array([((gap.gap.high - gap.gap.low) / 2 / Z_95) ** 2 for gap in gaps.values()]) + 1e-9
    usual = np.average(losses, weights=1 / noise)
    spread = max(np.average((losses - usual) ** 2 - noise, weights=1 / noise), (usual / 4) ** 2)
    own = dict(zip(gaps, (usual + (losses - usual) * spread / (spread + noise)).tolist(), strict=True))
    return {topic: max(own.get(topic, float(usual)), 0) for topic in topics}


def _worst_segment(estimator: Estimator, whole: Selection, call_outs: Sequence[Contrast]) -> Contrast | None:
    """Of the segments that were called out and are worse than the rest, that with the most extra complaints."""
    worse = []
    for found in call_outs:
        subject = found.subject
        if whole.segment or not (subject.segment and found.is_higher) or subject.whatever_place != whole.whatever_place:
            continue
        here = replace(whole, segment=subject.segment)
        apart = compare(estimator, here, here, here.elsewhere)
        apart = replace(apart, adjusted_p=max(found.adjusted_p, apart.p_value))
        if apart.is_higher and apart.beyond_chance:
            worse.append(apart)
    return max(worse, key=lambda one: one.difference.value * one.share.total, default=None)
