"""The body of the insights page, which the stand-alone page and the workspace share. It has no script or style."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from sayso.analysis import wording
from sayso.analysis.collection.quotes import for_passing_on
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.emerging import NewIssue
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import CountedIssue
from sayso.analysis.shares.basis import Method
from sayso.analysis.summary import summarise
from sayso.errors import Naming, as_keyword
from sayso.errors import render as worded
from sayso.groups.checks import Kind
from sayso.groups.group import Quote
from sayso.report.insights import charts
from sayso.report.insights.charts import TextsLink
from sayso.report.rendering import environment
from sayso.text.masking import masked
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
    name = masked(name)
    return Markup("<wbr>").join(re.split(r"(?<=[_#/])", name) if len(name) > _LONGEST_UNBROKEN else [name])


@cache
def insights_stylesheet() -> Markup:
    """What the fragment needs beyond the shared stylesheet."""
    return Markup((ASSETS / "insights.css").read_text(encoding="utf-8"))


def insights_fragment(
    insights: Insights,
    texts_link: TextsLink,
    download_link: Callable[[str], str] | None = None,
    *,
    naming: Naming = as_keyword,
    ask_control: Markup | None = None,
    issue_control: Callable[[CountedIssue], Markup] | None = None,
    category_control: Callable[[NewIssue], Markup] | None = None,
    audit_control: Markup | None = None,
    may_quote: Callable[[int], bool] = lambda _: True,
) -> Markup:
    """`texts_link` gives the URL of a selection's texts, and `download_link` that of a file which `export` makes.

    A workspace gives its own controls: a box to ask in, buttons under each issue and each new issue, and one that
    starts the checking of random texts. `may_quote` is asked of each text, by its position, before it is quoted.
    """
    return Markup(
        _environment()
        .get_template("insights/body.html")
        .render(
            _values(insights, texts_link, issue_control, may_quote),
            download_link=download_link,
            grid=_Grid(insights),
            summary=summarise(insights),
            lists={kind.value: insights.ranked(kind) for kind in Kind},
            is_corrected=insights.basis.method is not Method.UNCORRECTED,
            findings=[(one.level, one.code, worded(one.message, naming)) for one in insights.findings],
            ask_control=ask_control,
            category_control=category_control,
            audit_control=audit_control,
        )
    )


def issue_fragment(
    insights: Insights,
    issue: CountedIssue,
    texts_link: TextsLink,
    *,
    issue_control: Callable[[CountedIssue], Markup] | None = None,
) -> Markup:
    """One issue, or one answered question, alone and open."""
    values = _values(insights, texts_link, issue_control, lambda _: True)
    return Markup(_environment().get_template("insights/answer.html").render(values, one=issue))


def _values(
    insights: Insights,
    texts_link: TextsLink,
    issue_control: Callable[[CountedIssue], Markup] | None,
    may_quote: Callable[[int], bool],
) -> dict[str, Any]:
    def link(selection: Selection) -> Markup | None:
        return Markup.escape(url) if (url := texts_link(selection)) else None  # as markup, so that it is not masked

    def quoted(quotes: Iterable[Quote]) -> list[str]:
        return [for_passing_on(insights.corpus, quote).text for quote in quotes if may_quote(quote.row)]

    return {
        "insights": insights,
        "corpus": insights.corpus,
        "link": link,
        "quoted": quoted,
        "issue_control": issue_control,
        "share_tip": charts.share_tip,
        "outline": partial(charts.outline, insights),
        "rating_chart": partial(charts.rating_chart, insights, link),
        "trend_chart": partial(charts.trend_chart, insights, link=link),
        "sides": list(Tone),
        "colours": charts.COLOURS,
        "breakable": _breakable,
        "words": wording,
    }


@cache
def _environment() -> Environment:
    """Masks every plain string that a template prints, so that no name or sentence can be forgotten."""
    return environment().overlay(
        finalize=lambda value: masked(value) if isinstance(value, str) and not isinstance(value, Markup) else value
    )
