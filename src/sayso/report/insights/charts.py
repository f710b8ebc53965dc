"""The insights' values, laid out for the charts. A chart that is given no links is a picture, with its title."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from markupsafe import Markup

from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.comparisons.trends import Trend
from sayso.analysis.insights import MOST_TOPICS, Insights
from sayso.analysis.problems.ratings import Ratings, mean_rating
from sayso.analysis.shares.basis import Method
from sayso.analysis.wording import SIDE_NAMES, count_range, describe, signed, window_words, with_range
from sayso.groups.checks import Kind
from sayso.report.charts import Bar, Point, Series, bar_picture, line_chart, sparkline
from sayso.text.sentiment_words import Tone
from sayso.text.wording import counted

TextsLink = Callable[[Selection], str | None]
# Of one period's texts: the value, what to say of it, and whether it has texts to link to.
_Reading = tuple[Estimate, str, bool]

COLOURS = {Tone.BAD: "#c8503a", Tone.NEUTRAL: "#b6bfcb", Tone.GOOD: "#3d9676", None: "#4f86c0"}
_ISSUES_IN_A_PICTURE, _MOST_LINES = 15, 4


def trend_chart(insights: Insights, trend: Trend, link: TextsLink | None = None) -> Markup:
    def readings(subject: Selection) -> list[_Reading | None]:
        own = trend if subject == trend.subject else insights.timeline.trend(subject) or trend
        return [(one.estimate, share_tip(one), bool(one.count)) if one.total else None for _, one in own.points]

    title = f"{describe(trend.subject)}: share of texts{'' if trend.subject.theme else _caveat(insights)}"
    return _over_time(insights, title, trend.subject, readings, link, is_rating=False)


def rating_chart(insights: Insights, link: TextsLink | None = None) -> Markup:
    def readings(subject: Selection) -> list[_Reading | None]:
        means = (mean_rating(insights.corpus, subject.between(one.start, one.end)) for one in insights.timeline.periods)
        return [
            (one.mean, f"{one.mean.value:.2f} from {counted(one.count, 'rating')}", bool(one.texts)) if one else None
            for one in means
        ]

    rated = replace(insights.timeline.scope.base, rated=True)
    return _over_time(insights, "Average rating", rated, readings, link, is_rating=True)


def _over_time(
    insights: Insights,
    title: str,
    subject: Selection,
    readings: Callable[[Selection], Sequence[_Reading | None]],
    link: TextsLink | None,
    *,
    is_rating: bool,
) -> Markup:
    """Where the mix of segments shifts, the largest get a line each, since one line would show the shift."""
    timeline, periods, series = insights.timeline, insights.timeline.periods, []
    is_split = timeline.mix_shifts and not subject.segment
    for segment in insights.corpus.segments[:_MOST_LINES] if is_split else [subject.segment]:
        own, points = replace(subject, segment=segment), []
        for at, (period, reading) in enumerate(zip(periods, readings(own), strict=True)):
            if reading:
                estimate, tip, has_texts = reading
                texts = link(own.between(period.start, period.end)) if link and has_texts else None
                is_slight = bool(timeline.shortfall) and period is periods[-1]
                interval = None if is_split or is_slight else (estimate.low, estimate.high)
                points.append(Point(at, estimate.value, f"{period.name}: {tip}", interval, texts, is_slight))
        series += [Series(segment or title, points)] * bool(points)
    values = [value for one in series for point in one.points for value in (point.y, *(point.interval or ()))] or [0]
    span = (0.0, max(values))
    if is_rating:  # a quarter of the scale at least, so that noise does not look like a swing
        lowest, highest = insights.corpus.rating_range
        spare = max((highest - lowest) / 4 - (max(values) - min(values)), 0) / 2
        span = max(min(values) - spare, lowest), min(max(values) + spare, highest)
    return line_chart(
        series,
        title=title,
        x_ticks={at: periods[at].name.removeprefix("week of ") for at in (0, len(periods) - 1)},
        y_range=span,
        y_format=(lambda value: f"{value:g}") if is_rating else (lambda value: f"{round(100 * value, 1):g}%"),
        y_steps=4,
        width=360 if link else 720,
        height=(140 + 20 * is_split) if link else 340,
        is_picture=not link,
    )


def outline(insights: Insights, trend: Trend) -> Markup:
    return sparkline(insights.timeline.outline(trend), last_is_tentative=bool(insights.timeline.shortfall))


def share_tip(share: Share) -> str:
    """Keeps the estimate apart from the count of texts that a link leads to."""
    count = f"{share.count:,} of {counted(share.total, 'text')}"
    if share.estimate.is_corrected:
        return f"estimated at {with_range(share.estimate)}; {count} are marked so"
    return count if share.selection.theme else f"{count}, {with_range(share.estimate)}"


def issues_picture(insights: Insights) -> Markup:
    bars = [
        Bar(one.issue.name, [(one.texts.count, COLOURS[Tone.BAD])], f"{one.texts.count:,} ({count_range(one)})")
        for one in insights.ranked(Kind.COMPLAINT)[:_ISSUES_IN_A_PICTURE]
    ]
    return bar_picture(f"Top issues in {counted(insights.texts.count, 'text')} {window_words(insights)}", bars, {})


def topics_picture(insights: Insights) -> Markup:
    bars = []
    for topic in insights.topics[:MOST_TOPICS]:
        sides: dict[Tone | None, Share] = dict(topic.sides.items()) or {None: topic.mentions}
        parts = [(share.estimate.value, COLOURS[side]) for side, share in sides.items()]
        bars.append(Bar(topic.name, parts, with_range(topic.mentions.estimate)))
    legend = {SIDE_NAMES[side]: COLOURS[side] for side in Tone} if insights.corpus.has_sentiment else {}
    return bar_picture(f"Share of texts {window_words(insights)}{_caveat(insights)}", bars, legend)


def problems_picture(insights: Insights) -> Markup:
    colour = COLOURS[insights.corpus.problem_tone]
    shares = {problem.topic: problem.overall.estimate for problem in insights.problems}
    bars = [Bar(name, [(share.value, colour)], with_range(share)) for name, share in shares.items()]
    title = "Texts that complain" if insights.corpus.problem_tone else "Share of texts"
    return bar_picture(f"{title} {window_words(insights)}{_caveat(insights)}", bars, {})


def ratings_picture(ratings: Ratings) -> Markup:
    lower = [gap for gap in ratings.gaps if gap.pull < 0]
    colours = {True: COLOURS[Tone.BAD], False: COLOURS[Tone.NEUTRAL]}
    bars = [Bar(gap.topic, [(-gap.pull, colours[gap.beyond_chance])], signed(gap.pull, 2)) for gap in lower]
    legend = {"Beyond chance": colours[True], "Within chance": colours[False]}
    return bar_picture("Points of the average rating that go with each (an association)", bars, legend)


def _caveat(insights: Insights) -> str:
    """A saved chart travels without the page's notes."""
    is_trusted = insights.corpus.is_all_confirmed or insights.basis.method is not Method.UNCORRECTED
    return "" if is_trusted else " (the model's uncorrected counts)"
