"""The few sentences that sum the insights up. Each has its number, and the texts behind it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.insights import Insights
from sayso.analysis.wording import change_words, contrast_sentence, new_issue_sentence, rating_sentence, with_range
from sayso.groups.checks import Kind
from sayso.text.sentiment_words import Tone
from sayso.text.wording import counted, listed

_MOST = 5


@dataclass(frozen=True)
class Statement:
    text: str
    selection: Selection
    count: int  # of the selection's texts


def summarise(insights: Insights) -> list[Statement]:
    """The most useful first. Categories stand in for issues where there are none."""
    kinds = (
        (_first_issue, _rising_issue, _new_issue, _rating, _change, _request_and_praise)
        if insights.ranked(Kind.COMPLAINT)
        else (_first_problem, _new_issue, _change, _rating, _praised_topic, _complaints)
    )
    return list(islice((statement for kind in kinds for statement in kind(insights)), _MOST))


def _of(texts: Share, text: str) -> Statement:
    return Statement(text, texts.selection, texts.count)


def _commonest(insights: Insights, kind: Kind, noun: str, plural: str) -> Iterator[Statement]:
    ranked = insights.ranked(kind)
    for first in ranked[:1]:
        level = [one for one in ranked if one.is_level_with(first)]
        name, texts = first.issue.name, first.texts
        text = f"The commonest {noun} is “{name}”, in about {texts.count:,} of {counted(texts.total, 'text')}."
        if level:
            leaders = (
                f"“{name}” ({counted(texts.count, 'text')}) and “{level[0].issue.name}” ({level[0].texts.count:,})"
            )
            text = f"The top {plural} are about level{', led by' if level[1:] else ':'} {leaders}."
        yield _of(first.texts, text)


def _first_issue(insights: Insights) -> Iterator[Statement]:
    return _commonest(insights, Kind.COMPLAINT, "issue", "issues")


def _request_and_praise(insights: Insights) -> Iterator[Statement]:
    yield from _commonest(insights, Kind.REQUEST, "request", "requests")
    yield from _commonest(insights, Kind.PRAISE, "praise", "kinds of praise")


def _rising_issue(insights: Insights) -> Iterator[Statement]:
    for one in insights.ranked(Kind.COMPLAINT):
        if one.change and one.change.is_higher:
            yield _of(one.change.share, f"“{one.issue.name}” is {change_words(one.change)}.")
            return


def _first_problem(insights: Insights) -> Iterator[Statement]:
    level = [one.topic for one in insights.problems if one.is_level_with_first]
    for problem in insights.problems[:1]:
        share = with_range(problem.overall.estimate)
        text = f"The commonest subject is {problem.topic}, in {share} of texts."
        if insights.corpus.problem_tone:
            text = f"Start with {problem.topic}: {share} of texts complain of it."
        yield _of(problem.overall, text + f" It is about level with {listed(level, 3)}." * bool(level))
        if worst := problem.worst:
            here, there = with_range(worst.share.estimate), with_range(worst.other.estimate)
            yield _of(worst.share, f"It is worst for {worst.subject.segment}: {here}, against {there} elsewhere.")


def _new_issue(insights: Insights) -> Iterator[Statement]:
    for issue in insights.new_issues[:1]:
        yield _of(issue.texts, f"Something new has come up: {new_issue_sentence(issue)}")


def _change(insights: Insights) -> Iterator[Statement]:
    """A change that is over is no news."""
    for change in [change for change in insights.changes if not change.is_over][:1]:
        yield _of(change.share, contrast_sentence(change))


def _rating(insights: Insights) -> Iterator[Statement]:
    if ratings := insights.ratings:
        text = f"The average rating is {ratings.overall.mean.value:.2f}. {rating_sentence(insights)}"
        yield Statement(text.rstrip(), ratings.overall.selection, ratings.overall.texts)


def _praised_topic(insights: Insights) -> Iterator[Statement]:
    praised = [topic.sides[Tone.GOOD] for topic in insights.topics if topic.sides]
    praised.sort(key=lambda share: -share.estimate.value)
    if praised and (best := praised[0]).count:
        text = f"The most praised is {best.selection.topic}, in {with_range(best.estimate)} of all texts"
        # A lead within the range may well be the other way round.
        rivals = [one.selection.topic for one in praised[1:2] if one.count and one.estimate.value >= best.estimate.low]
        yield _of(best, f"{text}, with {rivals[0]} about level." if rivals else f"{text}.")


def _complaints(insights: Insights) -> Iterator[Statement]:
    if share := insights.complaints:
        yield _of(share, f"{with_range(share.estimate)} of all texts complain of something.")
