"""Insights as plain records: the output of --json, and the sheets of the workbook."""

from collections.abc import Iterator
from typing import Any

from sayso.analysis.collection.selection import Selection, Share, Tone
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.insights import Insights
from sayso.analysis.problems.ranking import Problem
from sayso.analysis.shares.reliability import Reliability
from sayso.analysis.shares.topics import TopicCounts
from sayso.analysis.wording import SIDE_NAMES, contrast_sentence
from sayso.errors import Naming, as_keyword

Record = dict[str, Any]


def to_dict(insights: Insights, naming: Naming = as_keyword) -> dict[str, Any]:
    corpus = insights.corpus
    return {
        "task": corpus.schema.task.value,
        "rows": insights.texts.count,
        "date_column": corpus.date_column,
        "by": corpus.by,
        "rating_column": corpus.rating_column,
        "period": insights.period.name if insights.period else None,
        "polarities": {label: tone.value for label, tone in corpus.tones.items()},
        "findings": [finding.to_dict(naming) for finding in corpus.findings],
        **tables(insights),
    }


def tables(insights: Insights) -> dict[str, list[Record]]:
    points = [point for trend in insights.trends for point in trend.points]
    phrases = [found for by_side in insights.phrases.values() for found in by_side.values()]
    return {
        "problems": [_problem(rank, problem) for rank, problem in enumerate(insights.problems, 1)],
        "topics": [_topic(topic) for topic in insights.topics],
        "mix": [_counts(share, label=label) for topic in insights.topics for label, share in topic.labels.items()],
        "changes": [_call_out(change) for change in insights.changes],
        "trends": [_counts(share, period=period.name, **_days(share.selection)) for period, share in points],
        "differences": [_call_out(difference) for difference in insights.differences.call_outs],
        "segments": [_counts(share) for row in insights.segments for share in row.topics.values() if share.count],
        "ratings": list(_ratings(insights)),
        "phrases": [_counts(phrase.texts, phrase=phrase.text) for found in phrases for phrase in found],
    }


def _counts(share: Share, **details: Any) -> Record:
    chosen = share.selection
    subject = {"topic": chosen.topic, "segment": chosen.segment, "measure": SIDE_NAMES[chosen.tone].lower()}
    return {**subject, **details, "count": share.count, "total": share.total, "share": share.value}


def _days(selection: Selection) -> Record:
    return {name: day.isoformat() if (day := getattr(selection, name)) else None for name in ("start", "end")}


def _reliability(reliability: Reliability | None) -> Record:
    return {
        "reliability": reliability and reliability.value,
        "reliability_source": reliability and reliability.source,
        "reliability_answers": reliability and reliability.answers,
    }


def _problem(rank: int, problem: Problem) -> Record:
    change = problem.trend and problem.trend.change
    return {
        "rank": rank,
        **_counts(problem.texts),
        "earlier_share": change and change.other.value,
        "later_share": change and change.share.value,
        "out_of": change and change.whole,
        "when": change and change.when,
        "beyond_chance": change and change.beyond_chance,
        **_reliability(problem.reliability),
        "phrases": [phrase.text for phrase in problem.phrases],
        "quotes": [quote.before + quote.evidence + quote.after for quote in problem.quotes],
    }


def _topic(topic: TopicCounts) -> Record:
    mentions = topic.mentions
    record: Record = {"topic": topic.name, "count": mentions.count, "total": mentions.total, "share": mentions.value}
    if topic.sides:
        low, high = topic.net_interval or (None, None)
        record |= {SIDE_NAMES[side].lower(): topic.sides[side].count for side in Tone}
        record |= {"net": topic.net, "net_low": low, "net_high": high}
    return record | _reliability(topic.reliability)


def _call_out(contrast: Contrast) -> Record:
    other = contrast.other
    return {
        **_counts(contrast.share, **_days(contrast.share.selection)),
        "out_of": contrast.whole,
        "other_count": other.count,
        "other_total": other.total,
        "other_share": other.value,
        "adjusted_p": contrast.adjusted_p,
        "message": contrast_sentence(contrast),
    }


def _ratings(insights: Insights) -> Iterator[Record]:
    for gap in insights.ratings.gaps if insights.ratings else []:
        yield {
            **_counts(gap.texts),
            "mean_rating": gap.mean,
            "gap": gap.gap,
            "gap_low": gap.interval[0],
            "gap_high": gap.interval[1],
            "pull": gap.pull,
            "beyond_chance": gap.beyond_chance,
        }
