"""The body of the insights page, which the stand-alone page and the workspace share. It has no script or style."""

import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from markupsafe import Markup

from sayso.analysis import wording
from sayso.analysis.collection.periods import day_name
from sayso.analysis.collection.selection import Share
from sayso.analysis.comparisons.emerging import NewIssue
from sayso.analysis.insights import Insights
from sayso.analysis.shares.basis import Method
from sayso.analysis.summary import summarise
from sayso.errors import Naming, as_keyword
from sayso.errors import render as worded
from sayso.report.insights.charts import COLOURS, TextsLink, axis_top, rating_chart, share_tip, sparkline, trend_chart
from sayso.report.rendering import render
from sayso.text.sentiment_words import Tone

ASSETS = Path(__file__).parents[1] / "templates" / "insights"
_LONGEST_UNBROKEN = 28


class _Grid:
    """The part of the table of segments by topics that fits a page: what stands out, and then the largest."""

    MOST_ROWS, MOST_COLUMNS, HEATS = 25, 8, 4

    def __init__(self, insights: Insights) -> None:
        self.standing_out = {difference.subject for difference in insights.differences.call_outs}
        self.marked = {one.subject: one for one in insights.differences.call_outs if not one.of_mentions}
        segments = {subject.segment for subject in self.standing_out}
        topics = {subject.topic for subject in self.standing_out}
        all_topics = list(insights.segments[0].topics) if insights.segments else []
        kept_rows = sorted(insights.segments, key=lambda row: row.name not in segments)[: self.MOST_ROWS]
        kept_topics = sorted(all_topics, key=lambda topic: topic not in topics)[: self.MOST_COLUMNS]
        self.rows = sorted(kept_rows, key=lambda row: -row.texts.count)
        self.topics = [topic for topic in all_topics if topic in kept_topics]
        self.is_cut = len(self.rows) < len(insights.segments) or len(self.topics) < len(all_topics)
        self._hottest = max((_damped(row.topics[topic]) for row in self.rows for topic in self.topics), default=0)

    def heat(self, share: Share) -> int:
        return math.floor(self.HEATS * _damped(share) / self._hottest + 0.75) if self._hottest else 0


def _damped(share: Share) -> float:
    """One complaint in two texts should not outshine fifty in two hundred."""
    return share.estimate.value * share.total / (share.total + 10)


def _breakable(name: str) -> Markup:
    """Only a name too long for a line, such as card_payment_wrong_exchange_rate, may wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[_#/])", name) if len(name) > _LONGEST_UNBROKEN else [name])


@cache
def insights_stylesheet() -> Markup:
    """What the fragment needs beyond the shared stylesheet."""
    return Markup((ASSETS / "insights.css").read_text(encoding="utf-8"))


def insights_fragment(
    insights: Insights,
    texts_link: TextsLink,
    download_link: Callable[[str], str],
    *,
    naming: Naming = as_keyword,
    category_control: Callable[[NewIssue], Markup] | None = None,
    audit_control: Markup | None = None,
) -> Markup:
    """`texts_link` gives the URL of a selection's texts, and `download_link` that of a file which `export` makes.

    A workspace gives its own buttons: `category_control` makes a new issue a category, and `audit_control` starts the
    checking of random texts. Without them, the page says how to do each with files.
    """
    return render(
        "insights/body.html",
        insights=insights,
        corpus=insights.corpus,
        link=texts_link,
        download_link=download_link,
        grid=_Grid(insights),
        summary=summarise(insights),
        is_corrected=insights.basis.method is not Method.UNCORRECTED,
        findings=[(finding.level, worded(finding.message, naming)) for finding in insights.findings],
        category_control=category_control,
        audit_control=audit_control,
        share_tip=share_tip,
        sparkline=sparkline,
        rating_chart=rating_chart,
        problems_top=axis_top([problem.trend for problem in insights.problems if problem.trend]),
        trends_top=axis_top(insights.trends[:6]),
        rated_model=any(topic.reliability for topic in insights.topics),
        any_neutral=any(by_side.get(Tone.NEUTRAL) for by_side in insights.phrases.values()),
        sides=list(Tone),
        colours=COLOURS,
        trend_chart=trend_chart,
        breakable=_breakable,
        day_name=day_name,
        words=wording,
    )
