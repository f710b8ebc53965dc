"""Insights as plain records: the output of --json, and the sheets of the workbook.

`count`, `total` and `share` are of the texts that were counted. An `estimate` allows for the model's mistakes.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

from sayso.analysis.collection.quotes import for_passing_on
from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.emerging import NewIssue
from sayso.analysis.comparisons.trends import Trend
from sayso.analysis.insights import MOST_TOPICS, Insights
from sayso.analysis.problems.issues import CountedIssue
from sayso.analysis.problems.phrases import PhraseFinder
from sayso.analysis.problems.ranking import Problem
from sayso.analysis.shares.basis import Method
from sayso.analysis.shares.intervals import counted_net
from sayso.analysis.shares.reliability import Reliability
from sayso.analysis.shares.topics import TopicShares
from sayso.analysis.summary import summarise
from sayso.analysis.wording import SIDE_NAMES, basis_sentence, contrast_sentence, time_notes
from sayso.errors import Naming, as_keyword
from sayso.groups.checks import Kind
from sayso.groups.group import Quote
from sayso.text.sentiment_words import Tone

Record = dict[str, Any]
_LISTS = {Kind.COMPLAINT: "issues", Kind.REQUEST: "requests", Kind.PRAISE: "praise"}


def to_dict(insights: Insights, naming: Naming = as_keyword) -> dict[str, Any]:
    corpus, basis, sheets = insights.corpus, insights.basis, tables(insights)
    # JSON can hold what a sheet cannot: lists of rows, and a table within a row.
    del sheets["themes"]
    for kind, key in _LISTS.items():
        sheets[key] = [
            record | issue_record(insights, one) for record, one in zip(sheets[key], insights.ranked(kind), strict=True)
        ]
    for record, problem in zip(sheets["problems"], insights.problems, strict=True):
        record["themes"] = [
            _theme(one, _as_written) | _rows_and_trend(insights, one) for one in insights.themes_of(problem)
        ]
    for record, issue in zip(sheets["emerging"], insights.new_issues, strict=True):
        record["rows"] = _rows(insights, issue.texts)
    return {
        "task": corpus.schema.task.value,
        **reading_record(insights, naming),
        "polarities": {label: tone.value for label, tone in corpus.tones.items()},
        "correction": {
            "method": basis.method.value,
            "audit_rows": basis.audit_rows,
            "held_out_rows": basis.held_out_rows,
            "confirmed_rows": int(corpus.text_counted.sum()) if corpus.is_all_confirmed else len(corpus.confirmed),
            "probabilities": basis.has_probabilities,
            "message": basis_sentence(insights),
        },
        **sheets,
    }


def reading_record(insights: Insights, naming: Naming) -> Record:
    """What was read, and the time that the counts are of."""
    corpus = insights.corpus
    start, end = (day.isoformat() for day in insights.days) if insights.days else (None, None)
    return {
        "rows": insights.texts.count,
        "text_columns": list(insights.text_columns),
        "date_column": corpus.date_column,
        "by": corpus.by,
        "rating_column": corpus.rating_column,
        "period": insights.period.name if insights.period else None,
        "window": {"start": start, "end": end, "notes": time_notes(insights)},
        "findings": [finding.to_dict(naming) for finding in insights.findings],
    }


def issue_record(insights: Insights, counted: CountedIssue) -> Record:
    predictions = insights.corpus.predictions
    return {
        **issue_cells(counted),
        **_rows_and_trend(insights, counted),
        "quotes": [{**asdict(quote), "row": predictions[quote.row].row} for quote in counted.quotes],
        "check_next": [predictions[quote.row].row for quote in counted.issue.check_next],
    }


def issue_cells(counted: CountedIssue) -> Record:
    return {
        "name": counted.issue.name,
        "count": counted.texts.count,
        "low": counted.low,
        "high": counted.high,
        "share": counted.texts.value,
        "mean_rating": counted.rating,
        "rating_cost": counted.rating_cost,
        **_change(counted.trend),
        "topic": counted.topic,
        "main_segment": counted.segment,
        "checked": counted.issue.checked,
        "model_checked": counted.issue.model_checked,
    }


def tables(insights: Insights, *, to_pass_on: bool = False) -> dict[str, list[Record]]:
    """With `to_pass_on`, the quotes are masked."""
    corpus, scope = insights.corpus, insights.texts.selection

    def quoted(quotes: Iterable[Quote]) -> list[str]:
        return _as_written(for_passing_on(corpus, quote) if to_pass_on else quote for quote in quotes)

    def listed(issues: list[CountedIssue]) -> list[Record]:
        return [
            issue_cells(one) | {"level_with_first": one.is_level_with(issues[0]), "quotes": quoted(one.quotes)}
            for one in issues
        ]

    problems = enumerate(insights.problems, 1)
    points = [point for trend in insights.trends for point in trend.points]
    finder, sides = PhraseFinder(corpus, scope), list(Tone) if corpus.has_sentiment else [None]
    subjects = (corpus.about(topic.name, scope, side) for topic in insights.topics[:MOST_TOPICS] for side in sides)
    phrases = [phrase for subject in subjects for phrase in finder.find(subject, 6)]
    return {
        "summary": [{"sentence": sentence} for sentence in summarise(insights)],
        **{key: listed(insights.ranked(kind)) for kind, key in _LISTS.items()},
        "emerging": [_new_issue(issue) | {"examples": quoted(issue.quotes)} for issue in insights.new_issues],
        "problems": [_problem(at, one) | {"quotes": quoted(insights.quotes_of(one))} for at, one in problems],
        "themes": [_theme(theme, quoted) for problem in insights.problems for theme in insights.themes_of(problem)],
        "shares": list(_shares(insights)),
        "topics": [_topic(topic) for topic in insights.topics],
        "mix": [_mix(topic, label) for topic in insights.topics for label in topic.labels],
        "changes": [_call_out(change) for change in insights.changes],
        "trends": [_counts(share, period=period.name, **_days(share.selection)) for period, share in points],
        "differences": [_call_out(difference) for difference in insights.differences.call_outs],
        "segments": [_counts(share) for row in insights.segments for share in row.topics.values() if share.count],
        "ratings": list(_ratings(insights)),
        "rating_trend": list(_rating_trend(insights)),
        "phrases": [_counts(phrase.texts, phrase=phrase.text) for phrase in phrases],
    }


def _as_written(quotes: Iterable[Quote]) -> list[str]:
    return [quote.text for quote in quotes]


def _counts(share: Share, **details: Any) -> Record:
    chosen = share.selection
    subject = {"topic": chosen.topic, "segment": chosen.segment, "measure": SIDE_NAMES[chosen.tone].lower()}
    counts = {"count": share.count, "total": share.total, "share": share.value}
    return subject | details | counts | ({} if chosen.phrase or chosen.theme else _estimate("estimate", share.estimate))


def _estimate(name: str, estimate: Estimate | None) -> Record:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _shares(insights: Insights) -> Iterator[Record]:
    for topic in insights.topics:
        for share in topic.labels.values() if insights.corpus.is_review else [topic.mentions]:
            estimate, chosen = share.estimate, share.selection
            method = insights.basis.method if estimate.is_corrected else Method.UNCORRECTED
            values = {"share": estimate.value, "low": estimate.low, "high": estimate.high}
            yield {"topic": chosen.category, "label": chosen.label, **values, "method": method.value}


def _mix(topic: TopicShares, label: str) -> Record:
    """Out of the category's mentions."""
    share, mentions = topic.labels[label], topic.mentions.count
    record = _counts(share, label=label) | {"total": mentions, "share": share.count / mentions if mentions else 0.0}
    return {key: value for key, value in record.items() if not key.startswith("estimate")}


def _days(selection: Selection) -> Record:
    return {name: day.isoformat() if (day := getattr(selection, name)) else None for name in ("start", "end")}


def _reliability(reliability: Reliability | None) -> Record:
    return {
        "reliability": reliability and reliability.value,
        "reliability_source": reliability and reliability.source,
        "reliability_answers": reliability and reliability.answers,
    }


def _change(trend: Trend | None) -> Record:
    change = trend and trend.change
    return {
        "earlier_share": change and change.other.value,
        "later_share": change and change.share.value,
        "out_of": change and change.whole,
        "when": change and change.when,
        "beyond_chance": change and change.beyond_chance,
        "outcome": change and change.outcome.value,
    }


def _problem(rank: int, problem: Problem) -> Record:
    change = problem.trend and problem.trend.change
    return {
        "rank": rank,
        "level_with_first": problem.is_level_with_first,
        **_counts(problem.texts),
        **_estimate("now_estimate", problem.overall.estimate),
        "gain": problem.gain,
        "worst_segment": problem.worst and problem.worst.subject.segment,
        **_change(problem.trend),
        **_estimate("difference", change.difference if change else None),
        **_reliability(problem.reliability),
    }


def _theme(theme: CountedIssue, quoted: Callable[[Iterable[Quote]], list[str]]) -> Record:
    chosen = theme.texts.selection
    return {
        "topic": theme.topic,
        "segment": chosen.segment,
        "name": theme.issue.name,
        "keywords": list(theme.issue.keywords),
        "size": theme.texts.count,
        **_change(theme.trend),
        "examples": quoted(theme.quotes),
    }


def _rows_and_trend(insights: Insights, theme: CountedIssue) -> Record:
    points = theme.trend.points if theme.trend else []
    trend = [{"period": period.name, "count": share.count, "total": share.total} for period, share in points]
    return {"rows": _rows(insights, theme.texts), "trend": trend}


def _rows(insights: Insights, texts: Share) -> list[int]:
    return [insights.corpus.predictions[position].row for position in insights.corpus.rows_of(texts.selection)]


def _new_issue(issue: NewIssue) -> Record:
    return {
        "name": issue.theme.name,
        "keywords": list(issue.theme.keywords),
        "period": issue.period.name,
        "topic": issue.topic,
        "size": issue.texts.count,
        "share": issue.texts.value,
        "earlier_share": issue.theme.earlier_share,
        "adjusted_p": issue.theme.p_value,
    }


def _topic(topic: TopicShares) -> Record:
    mentions = topic.mentions
    record: Record = {"topic": topic.name, "count": mentions.count, "total": mentions.total, "share": mentions.value}
    record |= _estimate("estimate", mentions.estimate)
    if topic.sides:
        good, bad = topic.sides[Tone.GOOD].count, topic.sides[Tone.BAD].count
        record |= {SIDE_NAMES[side].lower(): topic.sides[side].count for side in Tone}
        record |= _estimate("net", counted_net(good, bad, mentions.count) if mentions.count else None)
        record |= _estimate("complaints_estimate", topic.problem.estimate) | _estimate("net_estimate", topic.net)
    return record | _reliability(topic.reliability)


def _call_out(contrast: Contrast) -> Record:
    other = contrast.other
    return {
        **_counts(contrast.share, **_days(contrast.share.selection)),
        "out_of": contrast.whole,
        "other_count": other.count,
        "other_total": other.total,
        "other_share": other.value,
        **_estimate("other_estimate", other.estimate),
        **_estimate("difference", contrast.difference),
        "adjusted_p": contrast.adjusted_p,
        "message": contrast_sentence(contrast),
    }


def _ratings(insights: Insights) -> Iterator[Record]:
    for gap in insights.ratings.gaps if insights.ratings else []:
        yield {
            **_counts(gap.texts),
            "mean_rating": gap.mean,
            **_estimate("gap", gap.gap),
            "pull": gap.pull,
            "beyond_chance": gap.beyond_chance,
        }


def _rating_trend(insights: Insights) -> Iterator[Record]:
    for period, rating in insights.ratings.trend if insights.ratings else []:
        if rating:
            days = _days(rating.selection)
            yield {"period": period.name, **days, "count": rating.count, **_estimate("mean_rating", rating.mean)}
