"""Issues within the insights' time and filters: their counts, trends, ratings and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.stats import binom

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.quotes import fit_to_show, quote_at
from sayso.analysis.collection.selection import Share
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.significance import FALSE_ALARMS, FEWEST_TEXTS, p_value
from sayso.analysis.comparisons.trends import Timeline, Trend
from sayso.groups.checks import Issue, Kind
from sayso.groups.group import Quote
from sayso.text.sentiment_words import Tone

_MOSTLY = 2 / 3


@dataclass(frozen=True)
class CountedIssue:
    issue: Issue  # over the whole collection. The rest is within the insights' time and filters
    texts: Share
    low: int
    high: int
    trend: Trend | None
    topic: str | None  # the category or label that most of its texts have, if there is one
    segment: str | None  # the one that has most of its texts, and more than its share beyond chance
    quotes: Sequence[Quote]
    rating: float | None  # the mean of its texts'
    rating_cost: float | None  # how much higher the average rating is without its texts

    @property
    def change(self) -> Contrast | None:
        """A rise or fall that is beyond chance."""
        change = self.trend.change if self.trend else None
        return change if change and change.beyond_chance else None

    def is_level_with(self, first: "CountedIssue") -> bool:
        """Whether the other's lead is within their ranges."""
        doubt = np.hypot(first.texts.count - first.low, self.high - self.texts.count)
        return self is not first and bool(first.texts.count - self.texts.count <= doubt)


@dataclass(frozen=True, kw_only=True)
class IssueList:
    """The part of the insights that lists the issues."""

    timeline: Timeline
    issues: Sequence[CountedIssue] = ()  # of every kind, also those with no text here

    def ranked(self, *kinds: Kind) -> list[CountedIssue]:
        """The issues of these kinds that have texts here, largest first."""
        topic = self.timeline.scope.topic
        shown = (one for one in self.issues if one.issue.kind in kinds and one.texts.count)
        return sorted((one for one in shown if topic in (None, one.topic)), key=lambda one: -one.texts.count)


Whole = TypeVar("Whole", bound=IssueList)


def with_issues(insights: Whole, issues: Sequence[Issue]) -> Whole:
    """An issue's `rows` are positions in the corpus."""
    return replace(insights, issues=[count_issue(insights, issue, len(issues)) for issue in issues])


def count_issue(insights: IssueList, issue: Issue, comparisons: int = 1) -> CountedIssue:
    """`comparisons` is the number of issues among which a change is looked for."""
    corpus, timeline = insights.timeline.corpus, insights.timeline
    chosen = replace(timeline.counted.base, theme=issue.name, rows=issue.rows)
    texts, mask = timeline.estimator.share(chosen), corpus.text_mask(chosen)
    tone = (Tone.GOOD if issue.kind is Kind.PRAISE else Tone.BAD) if corpus.has_sentiment else None
    members = (quote_at(corpus, row, *span) for row, span in zip(issue.rows, issue.spans, strict=True) if mask[row])
    own, ratings = corpus.text_rating[mask & ~np.isnan(corpus.text_rating)], corpus.ratings_of(chosen)
    others = corpus.rated_mask(chosen) & ~mask
    is_rated = FEWEST_TEXTS <= len(own) < len(ratings)
    return CountedIssue(
        issue,
        texts,
        *_range(issue, texts, int(corpus.text_counted.sum())),
        trend=_tested(timeline.trend(chosen), comparisons) if texts.count else None,
        topic=corpus.usual_topic(replace(chosen, tone=tone)),
        segment=_usual_segment(corpus, texts, comparisons),
        quotes=fit_to_show(corpus, chosen, chain(issue.quotes, members), complain=issue.kind is Kind.COMPLAINT),
        rating=float(own.mean()) if is_rated else None,
        rating_cost=float(corpus.text_rating[others].mean() - ratings.mean()) if is_rated else None,
    )


def _usual_segment(corpus: Corpus, texts: Share, comparisons: int) -> str | None:
    if not (corpus.is_split(texts.selection) and texts.count):
        return None
    hits = np.bincount(corpus.text_segment[corpus.text_mask(texts.selection)])
    name, own = corpus.segments[hits.argmax()], hits.max()
    total = corpus.text_mask(replace(texts.selection.base, segment=name)).sum()
    chance = p_value(own, total, texts.count - own, texts.total - total) * comparisons * len(corpus.segments)
    return name if own / texts.count >= max(_MOSTLY, total / texts.total) and chance < FALSE_ALARMS else None


def _range(issue: Issue, texts: Share, everything: int) -> tuple[int, int]:
    """A part of the collection may get more than its share of the wrong matches, or of the missed ones."""
    part = texts.count / max(issue.size, 1)
    wrong = binom.ppf(0.975, issue.size - issue.low, part)
    missed = binom.ppf(0.975, issue.high - issue.size, max(part, texts.total / everything))
    return max(texts.count - int(wrong), 0), min(texts.count + int(missed), texts.total)


def _tested(trend: Trend | None, comparisons: int) -> Trend | None:
    """The search for changes does not know of issues, so the latest stretch of each is tested here."""
    if not trend or not (change := trend.change):
        return trend
    return replace(trend, change=replace(change, adjusted_p=min(change.p_value * comparisons, 1)))
