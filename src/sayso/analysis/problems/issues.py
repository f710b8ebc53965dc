"""Issues with their trends, and the categories that they fall under."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.significance import p_value
from sayso.analysis.comparisons.trends import Trend
from sayso.groups.checks import Issue, Kind
from sayso.text.sentiment_words import Tone

if TYPE_CHECKING:
    from sayso.analysis.insights import Insights

MOST_THEMES = 5


@dataclass(frozen=True)
class CountedIssue:
    issue: Issue  # over the whole collection
    texts: Share  # those within the insights' filters
    trend: Trend | None
    topic: str | None  # the category or label that most of its texts have, if there is one


def with_issues(insights: "Insights", issues: Sequence[Issue]) -> "Insights":
    """An issue's `rows` are positions in the corpus. Under a category, the issues are its problem's themes."""
    counted = [_count(insights, issue, len(issues)) for issue in issues]
    themes = [one for one in counted if one.issue.kind is not Kind.PRAISE and one.texts.count]
    problems = [
        replace(problem, themes=[one for one in themes if one.topic == problem.topic][:MOST_THEMES])
        for problem in insights.problems
    ]
    return replace(insights, issues=counted, problems=problems)


def usual_topic(corpus: Corpus, texts: Selection) -> str | None:
    counts = np.bincount(corpus.answer_topic[corpus.answer_mask(texts)], minlength=len(corpus.topics))
    everywhere = np.bincount(
        corpus.answer_topic[corpus.answer_mask(replace(texts.base, tone=texts.tone))], minlength=len(counts)
    )
    # Of the topics that most of the texts have, the rarest says most of them.
    usual = np.flatnonzero(2 * counts > corpus.text_mask(replace(texts, tone=None)).sum())
    return corpus.topics[usual[np.argmax(counts[usual] / everywhere[usual] ** 0.5)]] if len(usual) else None


def _count(insights: "Insights", issue: Issue, comparisons: int) -> CountedIssue:
    corpus, timeline = insights.corpus, insights.timeline
    texts = timeline.estimator.share(replace(insights.texts.selection, theme=issue.name, rows=issue.rows))
    tone = (Tone.GOOD if issue.kind is Kind.PRAISE else Tone.BAD) if corpus.has_sentiment else None
    topic = usual_topic(corpus, replace(texts.selection, tone=tone))
    return CountedIssue(issue, texts, _tested(timeline.trend(texts.selection), comparisons), topic)


def _tested(trend: Trend | None, comparisons: int) -> Trend | None:
    """The search for changes does not know of issues, so the latest stretch of each is tested here."""
    if not trend or not (change := trend.change):
        return trend
    chance = p_value(*np.array([change.share.count, change.share.total, change.other.count, change.other.total]))
    return replace(trend, change=replace(change, adjusted_p=min(float(chance) * comparisons, 1)))
