"""The body of the insights page, which the stand-alone page and the workspace share. It has no script or style."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path

from markupsafe import Markup

from sayso.analysis import wording
from sayso.analysis.collection.periods import day_name
from sayso.analysis.collection.selection import Share, Tone
from sayso.analysis.insights import Insights
from sayso.report.insights.charts import COLOURS, TextsLink, axis_top, trend_chart
from sayso.report.rendering import render

ASSETS = Path(__file__).parents[1] / "templates" / "insights"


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
        return math.floor(self.HEATS * _damped(share) / self._hottest + 0.75) if share.count else 0


def _damped(share: Share) -> float:
    """One complaint in two texts should not outshine fifty in two hundred."""
    return share.count / (share.total + 10)


def _breakable(name: str) -> Markup:
    """Lets a long name such as card_payment_fee wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[_#/])", name))


@cache
def insights_stylesheet() -> Markup:
    """What the fragment needs beyond the shared stylesheet."""
    return Markup((ASSETS / "insights.css").read_text(encoding="utf-8"))


def insights_fragment(insights: Insights, texts_link: TextsLink, download_link: Callable[[str], str]) -> Markup:
    """`texts_link` gives the URL of a selection's texts, and `download_link` that of a file which `export` makes."""
    return render(
        "insights/body.html",
        insights=insights,
        corpus=insights.corpus,
        link=texts_link,
        download_link=download_link,
        grid=_Grid(insights),
        last_day=insights.days[1] if insights.days else date.max,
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
