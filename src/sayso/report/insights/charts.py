"""The charts of the insights page.

Their colours are attributes, not styles, so that a saved chart looks the same in a slide or a drawing program.
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Selection, Share, Tone
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.trends import Trend
from sayso.analysis.insights import MOST_TOPICS, Insights
from sayso.analysis.problems.ratings import Ratings
from sayso.analysis.wording import SIDE_NAMES, change_words, describe, signed, whole_percent
from sayso.report.rendering import render

TextsLink = Callable[[Selection], str]

COLOURS = {Tone.BAD: "#c8503a", Tone.NEUTRAL: "#b6bfcb", Tone.GOOD: "#3d9676", None: "#4f86c0"}
_PALE = {Tone.BAD: "#e8b0a5", Tone.GOOD: "#a5d2c1", None: "#b3cde8"}
_TOPS = (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class BarRow:
    name: str
    parts: Sequence[tuple[float, str]]  # length and colour
    figure: str


def trend_chart(trend: Trend, link: TextsLink | None = None, *, top: float = 0) -> Markup:
    """A column a period, with the stretch of a change picked out. With no link, it is a titled picture."""
    change = trend.change if trend.change and trend.change.beyond_chance else None
    side = trend.subject.tone
    columns = [
        {
            "share": share,
            "tip": f"{period.name}: {_counted(share)}",
            "colour": COLOURS[side] if change and _is_during(period, change) else _PALE[side],
            "link": link(share.selection) if link and share.count else None,
        }
        for period, share in trend.points
    ]
    return render(
        "insights/trend.svg",
        short_title=_cut(describe(trend.subject), 48),
        subtitle=f"Share of texts; {change_words(change)}" if change else "Share of texts",
        is_picture=link is None,
        columns=columns,
        top=max(top, axis_top([trend])),
        ends=[_axis_name(trend.points[index][0]) for index in (0, -1)],
    )


def _counted(share: Share) -> str:
    return f"{share.count:,} of {share.total:,} texts ({whole_percent(share.value)})" if share.total else "no texts"


def axis_top(trends: Sequence[Trend]) -> float:
    highest = max((share.value for trend in trends for _, share in trend.points), default=0)
    return next(top for top in _TOPS if top >= highest)


def _is_during(period: Period, change: Contrast) -> bool:
    days = change.share.selection
    return (days.start or period.start) <= period.end and period.start <= (days.end or period.end)


def _axis_name(period: Period) -> str:
    return period.name.removeprefix("week of ")


def topics_picture(insights: Insights) -> Markup:
    rows = []
    for topic in insights.topics[:MOST_TOPICS]:
        sides: dict[Tone | None, Share] = dict(topic.sides.items()) or {None: topic.mentions}
        parts = [(share.count, COLOURS[side]) for side, share in sides.items()]
        rows.append(BarRow(topic.name, parts, f"{topic.mentions.count:,} ({whole_percent(topic.mentions.value)})"))
    legend = {SIDE_NAMES[side]: COLOURS[side] for side in Tone} if insights.corpus.has_sentiment else {}
    return _bars(f"Texts by {'category' if insights.corpus.is_review else 'label'}", rows, legend)


def problems_picture(insights: Insights) -> Markup:
    colour = COLOURS[insights.corpus.trouble]
    rows = [
        BarRow(" · ".join(filter(None, (one.topic, one.segment))), [(one.texts.count, colour)], f"{one.texts.count:,}")
        for one in insights.problems
    ]
    return _bars("What to fix first: complaints" if insights.corpus.trouble else "What comes up most: texts", rows, {})


def ratings_picture(ratings: Ratings) -> Markup:
    lower = [gap for gap in ratings.gaps if gap.pull < 0]
    colours = {True: COLOURS[Tone.BAD], False: COLOURS[Tone.NEUTRAL]}
    rows = [BarRow(gap.topic, [(-gap.pull, colours[gap.beyond_chance])], signed(gap.pull, 2)) for gap in lower]
    legend = {"Beyond chance": colours[True], "Within chance": colours[False]}
    return _bars("Points of the average rating that go with each (an association)", rows, legend)


def _bars(title: str, rows: Sequence[BarRow], legend: dict[str, str]) -> Markup:
    longest = max((math.fsum(length for length, _ in row.parts) for row in rows), default=0)
    return render("insights/bars.svg", title=title, rows=rows, longest=longest or 1, legend=legend, cut=_cut)


def _cut(name: str, width: int) -> str:
    """A name that fits about so many Latin letters, without the control characters that XML forbids."""
    kept = ""
    for character in filter(str.isprintable, " ".join(name.split())):
        width -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if width < 0:
            return kept + "…"
        kept += character
    return kept
