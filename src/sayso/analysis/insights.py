"""Everything that the insights page shows, as values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period, read_period
from sayso.analysis.collection.quotes import fit_to_show
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.emerging import News
from sayso.analysis.comparisons.segments import Differences, SegmentRow, find_differences, segment_rows
from sayso.analysis.comparisons.trends import Timeline, Trend, days_of
from sayso.analysis.problems.issues import CountedIssue, IssueList
from sayso.analysis.problems.ranking import Problem, rank_problems
from sayso.analysis.problems.ratings import Ratings, find_ratings
from sayso.analysis.shares.basis import Basis, Method
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.topics import TopicShares, topic_shares
from sayso.errors import Message, SaysoError
from sayso.groups.checks import Kind
from sayso.groups.group import Quote
from sayso.schema import Category, Finding
from sayso.text.sentiment_words import Tone

# Trends and segments are drawn up for this many topics. Call-outs are looked for in all of them.
MOST_TOPICS = 30
_MOST_THEMES = 5


@dataclass(frozen=True, kw_only=True)
class Insights(IssueList, News):
    """`records.to_dict` gives them as JSON, and `summary.summarise` in a few sentences."""

    corpus: Corpus
    basis: Basis
    findings: list[Finding]
    texts: Share
    complaints: Share | None  # the texts that complain of anything
    days: tuple[date, date] | None
    period: Period | None
    problems: list[Problem]
    topics: list[TopicShares]
    trends: list[Trend]
    changes: list[Contrast]
    segments: list[SegmentRow]
    differences: Differences
    ratings: Ratings | None
    text_columns: tuple[str, ...] = ()
    categories: tuple[Category, ...] = ()

    def noting(self, findings: Sequence[Finding]) -> Self:
        return replace(self, findings=[*self.findings, *findings])

    def themes_of(self, problem: Problem) -> list[CountedIssue]:
        """Under a category, the issues are its problem's themes."""
        return [one for one in self.ranked(Kind.COMPLAINT, Kind.REQUEST) if one.topic == problem.topic][:_MOST_THEMES]

    def quotes_of(self, problem: Problem) -> list[Quote]:
        offered = [*(quote for one in self.themes_of(problem) for quote in one.quotes[:1]), *problem.quotes]
        return fit_to_show(self.corpus, problem.texts.selection, offered, complain=False)

    def resolve(self, selection: Selection) -> Selection:
        """A selection that was read from a URL, which names a theme but cannot list its texts."""
        if not selection.theme:
            return selection
        for known in (one.texts.selection for group in (self.issues, self.new_issues) for one in group):
            if known.theme == selection.theme:
                return replace(selection, rows=known.rows)
        raise SaysoError("no-texts", "These insights no longer have the theme '{name}'.", name=selection.theme)


def find_insights(
    corpus: Corpus, *, within: Selection | None = None, period: str | None = None, estimator: Estimator | None = None
) -> Insights:
    """`within` narrows to a topic, a segment or days. `period` narrows to one, and sets it against earlier ones.

    `estimator` knows the model's mistakes. Without one nothing is corrected.
    """
    estimator = estimator or Estimator(corpus)
    chosen = read_period(period) if period else None
    timeline = Timeline(estimator, _filters(corpus, within or Selection()), chosen)
    scope = timeline.counted
    texts = estimator.share(scope.base)
    if not texts.count:
        raise SaysoError("no-texts", "No text meets these filters. Take one of them off.")

    topics = topic_shares(estimator, scope)
    split = corpus.is_split(scope)
    changes = timeline.changes.call_outs()
    differences = find_differences(estimator, scope) if split else Differences([], 0)
    call_outs = [*changes, *differences.call_outs]
    leading = _leading(topics, call_outs)
    changed = {change.subject.topic for change in changes}
    changed_first = sorted(leading, key=lambda topic: topic not in changed)
    side = Tone.BAD if corpus.has_sentiment else None
    trends = (timeline.trend(corpus.about(topic, timeline.scope, side)) for topic in changed_first)
    days, ratings = days_of(corpus, scope), find_ratings(timeline, scope)
    return Insights(
        corpus=corpus,
        timeline=timeline,
        basis=estimator.basis,
        findings=[*corpus.findings, *estimator.basis.findings, *_not_yet_measured(estimator)],
        texts=texts,
        complaints=estimator.share(replace(scope, tone=Tone.BAD)) if side and not scope.topic else None,
        days=(days[0], days[-1]) if days else None,
        period=chosen,
        problems=rank_problems(topics, timeline, call_outs, ratings),
        topics=topics,
        trends=[trend for trend in trends if trend],
        changes=changes,
        segments=segment_rows(estimator, scope, leading, side) if split else [],
        differences=differences,
        ratings=ratings,
    )


def _not_yet_measured(estimator: Estimator) -> list[Finding]:
    corpus, wanted = estimator.corpus, estimator.model.labels_to_measure if estimator.model else 0
    if estimator.basis.method is not Method.UNCORRECTED or corpus.is_all_confirmed:
        return []
    if not wanted and corpus.is_calibrated:
        return []
    template = "The model is not yet measured: nobody has checked its answers. Labelling {remedy} would measure it."
    remedy = f"{wanted:,} more texts, drawn at random," if wanted else "some texts, drawn at random,"
    return [Finding("not-yet-measured", "warning", Message(template, remedy=remedy))]


def _leading(topics: Sequence[TopicShares], call_outs: Sequence[Contrast]) -> list[str]:
    """The topics that are called out, and the commonest of the rest, in their order."""
    called = {contrast.subject.topic for contrast in call_outs}
    names = [topic.name for topic in topics if topic.mentions.count or topic.name in called]
    kept = set(sorted(names, key=lambda name: name not in called)[:MOST_TOPICS])
    return [name for name in names if name in kept]


def _filters(corpus: Corpus, within: Selection) -> Selection:
    place = Selection(segment=within.segment, start=within.start, end=within.end)
    topic = within.category if corpus.is_review else within.label
    return corpus.about(topic, place) if topic else place
