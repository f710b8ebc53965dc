"""Groups of similar texts that have appeared or surged, whether or not a category exists for them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TypeVar

import numpy as np

from sayso.analysis.collection.periods import Period, latest_month
from sayso.analysis.collection.quotes import fit_to_show, placed
from sayso.analysis.collection.selection import Share
from sayso.analysis.comparisons.significance import FEWEST_TEXTS
from sayso.analysis.comparisons.trends import Timeline, days_of
from sayso.groups.emerging import EmergingGroup
from sayso.groups.group import Quote

_NEARLY_ALL = 0.8
_GROWN = 2  # times its earlier part of the texts


@dataclass(frozen=True)
class NewIssue:
    theme: EmergingGroup
    period: Period
    texts: Share  # of the period's texts
    topic: str | None  # the category or label that most of them have, if there is one
    quotes: Sequence[Quote]


@dataclass(frozen=True)
class SearchWindow:
    period: Period
    recent: list[int]  # positions in the corpus
    earlier: list[int]


@dataclass(frozen=True, kw_only=True)
class News:
    """The part of the insights that says what is new."""

    timeline: Timeline
    new_issues: Sequence[NewIssue] = ()
    searched_period: Period | None = None  # where new issues were looked for, if they were


Whole = TypeVar("Whole", bound=News)


def search_window(insights: News) -> SearchWindow | None:
    """The chosen period, or else the latest month, and the texts to set it against. None if nothing is earlier."""
    corpus, scope = insights.timeline.corpus, insights.timeline.scope.base
    days = days_of(corpus, scope)
    period = insights.timeline.chosen or (latest_month(days) if days else None)
    if not period or days[0] >= period.start:
        return None
    # Set against all of the past, something that began years ago would stay new for ever.
    memory = max(timedelta(days=366), 3 * (period.end - period.start))
    parts = (
        scope.between(period.start, period.end),
        scope.between(period.start - memory, period.start - timedelta(days=1)),
    )
    return SearchWindow(period, *(np.flatnonzero(corpus.text_mask(part)).tolist() for part in parts))


def with_new_issues(insights: Whole, period: Period, groups: Sequence[EmergingGroup]) -> Whole:
    """A filter on a topic keeps only that topic's."""
    corpus, timeline, found = insights.timeline.corpus, insights.timeline, []
    now = timeline.scope.base.between(period.start, period.end)
    for group in groups:
        texts = timeline.estimator.share(replace(now, theme=group.name, rows=group.rows))
        quotes = fit_to_show(corpus, texts.selection, placed(corpus, group.examples, group.rows), complain=False)
        found.append(NewIssue(group, period, texts, corpus.usual_topic(texts.selection), quotes))
    kept = [one for one in found if one.texts.count and timeline.scope.topic in (None, one.topic)]
    kept = [one for one in kept if not _came_with_a_segment(timeline, one)]
    return replace(insights, new_issues=kept, searched_period=period)


def _came_with_a_segment(timeline: Timeline, issue: NewIssue) -> bool:
    """Whether it is commoner only because the segments that say it have more of the texts than they had."""
    corpus, before = timeline.corpus, issue.period.start - timedelta(days=1)
    selections = issue.texts.selection, issue.texts.selection.base, timeline.scope.base.between(None, before)
    own, recent, earlier = (
        np.bincount(corpus.text_segment[corpus.text_mask(one)], minlength=len(corpus.segments)) for one in selections
    )
    if own[earlier == 0].sum() > _NEARLY_ALL * own.sum():
        return True  # a segment with no past may always have said it
    # What its share would have been before, had each segment said it as often as it does now.
    expected = (own / recent.clip(1)) @ earlier / max(earlier.sum(), 1)
    is_ruled_out = expected > _GROWN * issue.theme.earlier_share and expected * earlier.sum() >= FEWEST_TEXTS
    return bool(_GROWN * expected < issue.texts.value and not is_ruled_out)
