"""The charts of the insights page.

Their colours are attributes, not styles, so that a saved chart looks the same in a slide or a drawing program.
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.comparisons.trends import Trend
from sayso.analysis.insights import MOST_TOPICS, Insights
from sayso.analysis.problems.ratings import Ratings
from sayso.analysis.shares.basis import Method
from sayso.analysis.wording import SIDE_NAMES, change_words, describe, signed, with_range
from sayso.report.rendering import render
from sayso.text.sentiment_words import Tone
from sayso.text.wording import counted

TextsLink = Callable[[Selection], str]

COLOURS = {Tone.BAD: "#c8503a", Tone.NEUTRAL: "#b6bfcb", Tone.GOOD: "#3d9676", None: "#4f86c0"}
_PALE = {Tone.BAD: "#e8b0a5", Tone.GOOD: "#a5d2c1", None: "#b3cde8"}
_TOPS = (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class BarRow:
    name: str
    parts: Sequence[tuple[float, str]]  # length and colour
    figure: str


@dataclass(frozen=True)
class ChartColumn:
    estimate: Estimate | None  # None for a period with no texts
    tip: str
    colour: str
    link: str | None


def trend_chart(trend: Trend, link: TextsLink | None = None, *, top: float = 0) -> Markup:
    """A column a period, with its range. A change's two levels are drawn across. With no link, it is a picture."""
    change = trend.change if trend.change and trend.change.beyond_chance else None
    side, periods = trend.subject.tone, [period for period, _ in trend.points]
    columns = [
        ChartColumn(
            share.estimate if share.total else None,
            f"{period.name}: {share_tip(share)}",
            COLOURS[side] if change and _is_during(period, change.share) else _PALE[side],
            link(share.selection) if link and share.count else None,
        )
        for period, share in trend.points
    ]
    levels = [
        (share.estimate.value, [at for at, period in enumerate(periods) if _is_during(period, share)])
        for share in ((change.other, change.share) if change else ())
    ]
    top = max(top, axis_top([trend]))
    measure = "Estimated share of texts" if trend.points[0][1].estimate.is_corrected else "Share of texts, as counted"
    subtitle = f"{measure}; {change_words(change)}" if change else measure
    ticks = ["0%", f"{50 * top:.0f}%", f"{100 * top:.0f}%"]
    return _columns(describe(trend.subject), subtitle, periods, columns, (0, top), ticks, levels, link is None)


def rating_chart(insights: Insights, link: TextsLink | None = None) -> Markup:
    points = insights.ratings.trend if insights.ratings else []
    columns = [
        ChartColumn(
            rating.mean if rating else None,
            f"{period.name}: "
            + (f"{rating.mean.value:.2f} from {counted(rating.count, 'text')}" if rating else "no texts"),
            COLOURS[None],
            link(rating.selection) if link and rating else None,
        )
        for period, rating in points
    ]
    means = [rating.mean.value for _, rating in points if rating] or [0]
    lowest, highest = insights.corpus.rating_range
    low = max(math.floor(2 * min(means) - 0.5) / 2, lowest)
    span = low, max(min(math.ceil(2 * max(means) + 0.5) / 2, highest), low + 1)
    ticks = [f"{tick:g}" for tick in (span[0], sum(span) / 2, span[1])]
    subtitle, periods = insights.corpus.rating_column or "", [period for period, _ in points]
    return _columns("Average rating", subtitle, periods, columns, span, ticks, [], link is None, as_dots=True)


def _columns(
    title: str,
    subtitle: str,
    periods: Sequence[Period],
    columns: Sequence[ChartColumn],
    span: tuple[float, float],
    ticks: Sequence[str],
    levels: Sequence[tuple[float, Sequence[int]]],
    is_picture: bool,
    *,
    as_dots: bool = False,
) -> Markup:
    return render(
        "insights/trend.svg",
        title=_cut(title, 48),
        subtitle=_cut(subtitle, 80),
        ends=[periods[index].name.removeprefix("week of ") for index in (0, -1)],
        columns=columns,
        along=lambda value: min(max((value - span[0]) / (span[1] - span[0]), 0), 1),
        ticks=ticks,
        levels=levels,
        is_picture=is_picture,
        as_dots=as_dots,
    )


def sparkline(trend: Trend) -> Markup:
    shares = [share.value for _, share in trend.points]
    return render("insights/sparkline.svg", shares=shares, top=max(shares) or 1, colour=_PALE[trend.subject.tone])


def share_tip(share: Share) -> str:
    """Keeps the estimate apart from the count of texts that a link leads to."""
    if not share.total:
        return "no texts"
    count = f"{share.count:,} of {counted(share.total, 'text')}"
    if share.estimate.is_corrected:
        return f"estimated at {with_range(share.estimate)}; {count} are marked so"
    return f"{count}, {with_range(share.estimate)}"


def axis_top(trends: Sequence[Trend]) -> float:
    highest = max((share.estimate.value for trend in trends for _, share in trend.points if share.total), default=0)
    return next(top for top in _TOPS if top >= min(1.15 * highest, 1))


def _is_during(period: Period, share: Share) -> bool:
    days = share.selection
    return (days.start or period.start) <= period.end and period.start <= (days.end or period.end)


def topics_picture(insights: Insights) -> Markup:
    rows = []
    for topic in insights.topics[:MOST_TOPICS]:
        sides: dict[Tone | None, Share] = dict(topic.sides.items()) or {None: topic.mentions}
        parts = [(share.estimate.value, COLOURS[side]) for side, share in sides.items()]
        rows.append(BarRow(topic.name, parts, with_range(topic.mentions.estimate)))
    legend = {SIDE_NAMES[side]: COLOURS[side] for side in Tone} if insights.corpus.has_sentiment else {}
    return _bars(
        f"Share of texts by {'category' if insights.corpus.is_review else 'label'}{_caveat(insights)}", rows, legend
    )


def problems_picture(insights: Insights) -> Markup:
    colour = COLOURS[insights.corpus.problem_tone]
    rows = [
        BarRow(problem.topic, [(problem.now.estimate.value, colour)], with_range(problem.now.estimate))
        for problem in insights.problems
    ]
    title = "What to fix first" if insights.corpus.problem_tone else "What comes up most"
    return _bars(f"{title}: share of texts {insights.now}".rstrip() + _caveat(insights), rows, {})


def _caveat(insights: Insights) -> str:
    """A saved chart travels without the page's warnings."""
    is_trusted = insights.corpus.is_all_confirmed or insights.basis.method is not Method.UNCORRECTED
    return "" if is_trusted else " (the model's uncorrected counts)"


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
