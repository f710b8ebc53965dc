"""The insights as plain text, for a terminal."""

from collections.abc import Iterator, Sequence

from sayso.analysis import wording
from sayso.analysis.insights import Insights
from sayso.analysis.shares.basis import Method
from sayso.analysis.summary import summarise
from sayso.errors import Message, Option
from sayso.groups.checks import Kind
from sayso.text.wording import counted

_OPTIONS = {"Dates": "date_column", "Compared by": "by", "Rating": "rating_column"}


def how_it_was_read(insights: Insights) -> Iterator[str]:
    corpus = insights.corpus
    yield f"Read {counted(len(corpus.predictions), 'text')}{f' ({corpus.schema.task})' if corpus.topics else ''}."
    for name, value in wording.understood(corpus):
        value = value or Message("none (name a column with {option})", option=Option(_OPTIONS[name]))
        yield Message("  {name}{value}", name=f"{name + ':':<13}", value=value)
    if corpus.topics:
        can_correct = insights.basis.method is Method.UNCORRECTED and not corpus.is_all_confirmed
        advice = Message(" To correct them, add {@audit}, or the {@model} that predicted.") if can_correct else ""
        yield Message("{basis}{advice}", basis=wording.basis_sentence(insights), advice=advice)


def insights_text(insights: Insights) -> str:
    lines = [window_line(insights), *_listed("In short", summarise(insights))]
    lines += issue_lines(insights)
    if insights.searched_period:
        new = [wording.new_issue_sentence(issue) for issue in insights.new_issues]
        lines += _listed(f"New in {insights.searched_period.name}", new or ["Nothing stands out."])
    for heading, kind in (("Requests", Kind.REQUEST), ("Praise", Kind.PRAISE)):
        lines += _listed(heading, [wording.issue_sentence(one) for one in insights.ranked(kind)], 3)
    problems = [f"{rank}. {wording.problem_sentence(one)}" for rank, one in enumerate(insights.problems, 1)]
    lines += _listed("Complaints by category" if insights.corpus.problem_tone else "What comes up most", problems)
    lines += _listed("Changes beyond chance", [wording.contrast_sentence(one) for one in insights.changes])
    lines += _listed("Differences beyond chance", list(map(wording.contrast_sentence, insights.differences.call_outs)))
    return "\n".join(lines)


def issue_lines(insights: Insights) -> list[str]:
    ranked = enumerate(insights.ranked(Kind.COMPLAINT), 1)
    return _listed("Top issues", [f"{rank}. {wording.issue_sentence(one)}" for rank, one in ranked], 10)


def answers_text(insights: Insights) -> str:
    """The issues are questions."""
    lines = [window_line(insights)]
    for one in insights.issues:
        details = [f"“{quote.text}”" for quote in one.quotes]
        if one.trend:
            shares = (f"{period.name} {share.count:,}/{share.total:,}" for period, share in one.trend.points[-6:])
            details.append(", ".join(shares))
        if one.trend and one.trend.change and not one.change:
            details.append(wording.trend_sentence(insights, one.trend.change))
        details.append(wording.checked_sentence(one))
        lines += ["", wording.issue_sentence(one), *(f"  {detail}" for detail in details if detail)]
    return "\n".join(lines)


def window_line(insights: Insights) -> str:
    texts = f"{counted(insights.texts.count, 'text')} {wording.window_words(insights)}".rstrip()
    return " ".join([f"{texts}. Brackets hold 95% ranges.", *wording.time_notes(insights)])


def _listed(heading: str, lines: Sequence[str], most: int = 5) -> list[str]:
    more = [f"… and {len(lines) - most:,} more."] if lines[most:] else []
    return ["", heading, *(f"  {line}" for line in (*lines[:most], *more))] if lines else []
