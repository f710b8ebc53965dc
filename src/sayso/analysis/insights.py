"""Everything that the insights page shows, as values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period, read_period
from sayso.analysis.collection.selection import Selection, Share, Tone
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.segments import Differences, SegmentRow, find_differences, segment_rows
from sayso.analysis.comparisons.trends import Timeline, Trend, days_of
from sayso.analysis.problems.phrases import Phrase, PhraseFinder
from sayso.analysis.problems.ranking import Problem, rank_problems
from sayso.analysis.problems.ratings import Ratings, rating_gaps
from sayso.analysis.shares.topics import TopicCounts, count_topics
from sayso.errors import SaysoError

# Trends, segments and phrases are drawn up for this many topics. Call-outs are looked for in all of them.
MOST_TOPICS = 30


@dataclass(frozen=True)
class Insights:
    corpus: Corpus
    texts: Share
    days: tuple[date, date] | None
    period: Period | None
    problems: list[Problem]
    topics: list[TopicCounts]
    trends: list[Trend]
    changes: list[Contrast]
    changes_tested: int
    segments: list[SegmentRow]
    differences: Differences
    ratings: Ratings | None
    phrases: dict[str, dict[Tone | None, list[Phrase]]]


def find_insights(
    corpus: Corpus,
    *,
    within: Selection | None = None,
    period: str | None = None,
    metrics: Mapping[str, Any] | None = None,
) -> Insights:
    """`within` narrows to a topic, a segment or days. `period` narrows to one, and sets it against earlier ones.

    `metrics` are those of the model that made the predictions, as `Evaluation.to_dict()` gives them.
    """
    chosen = read_period(period) if period else None
    timeline = Timeline(corpus, _filters(corpus, within or Selection()), chosen)
    scope = timeline.scope.between(chosen.start, chosen.end) if chosen else timeline.scope
    texts = corpus.share(scope.base)
    if not texts.count:
        raise SaysoError("no-texts", "No text meets these filters. Take one of them off.")

    topics = count_topics(corpus, scope, metrics)
    split = corpus.is_split(scope)
    changes = timeline.changes.call_outs()
    differences = find_differences(corpus, scope) if split else Differences([], 0)
    leading = _leading(topics, [*changes, *differences.call_outs])
    changed = {change.subject.topic for change in changes}
    changed_first = sorted(leading, key=lambda topic: topic not in changed)
    side = Tone.BAD if corpus.has_sentiment else None
    trends = (timeline.trend(corpus.about(topic, timeline.scope, side)) for topic in changed_first)
    finder = PhraseFinder(corpus, scope)
    sides: Sequence[Tone | None] = list(Tone) if corpus.has_sentiment else [None]
    days = days_of(corpus, scope)
    return Insights(
        corpus=corpus,
        texts=texts,
        days=(days[0], days[-1]) if days else None,
        period=chosen,
        problems=rank_problems(corpus, scope, timeline, finder, metrics),
        topics=topics,
        trends=[trend for trend in trends if trend],
        changes=changes,
        changes_tested=timeline.changes.tested,
        segments=segment_rows(corpus, scope, leading, side) if split else [],
        differences=differences,
        ratings=rating_gaps(corpus, scope),
        phrases={topic: {one: finder.find(corpus.about(topic, scope, one), 6) for one in sides} for topic in leading},
    )


def _leading(topics: Sequence[TopicCounts], call_outs: Sequence[Contrast]) -> list[str]:
    """The topics that are called out, and the commonest of the rest, in their order."""
    called = {contrast.subject.topic for contrast in call_outs}
    names = [topic.name for topic in topics if topic.mentions.count or topic.name in called]
    kept = set(sorted(names, key=lambda name: name not in called)[:MOST_TOPICS])
    return [name for name in names if name in kept]


def _filters(corpus: Corpus, within: Selection) -> Selection:
    place = Selection(segment=within.segment, start=within.start, end=within.end)
    topic = within.category if corpus.is_review else within.label
    return corpus.about(topic, place) if topic else place
