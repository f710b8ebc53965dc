"""The few sentences that sum the insights up."""

from collections.abc import Iterator

from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import CountedIssue
from sayso.analysis.wording import change_words, contrast_sentence, new_issue_sentence, rating_sentence, with_range
from sayso.groups.checks import Kind
from sayso.text.sentiment_words import Tone
from sayso.text.wording import counted, listed

_MOST = 5


def summarise(insights: Insights) -> list[str]:
    """The most useful first. Categories stand in for issues where there are none."""
    new = [f"Something new has come up: {new_issue_sentence(issue)}" for issue in insights.new_issues[:1]]
    # A change that is over is no news.
    change = [contrast_sentence(one) for one in insights.changes if not one.is_over][:1]
    rating = []
    if insights.ratings:
        rating = [
            f"The average rating is {insights.ratings.overall.mean.value:.2f}. {rating_sentence(insights)}".strip()
        ]
    if not (issues := insights.ranked(Kind.COMPLAINT)):
        return [*_first_problem(insights), *new, *change, *rating, *_praise_and_complaints(insights)][:_MOST]
    rising = [
        f"“{one.issue.name}” is {change_words(one.change)}." for one in issues if one.change and one.change.is_higher
    ]
    request = _commonest(insights.ranked(Kind.REQUEST), "request", "requests")
    praise = _commonest(insights.ranked(Kind.PRAISE), "praise", "kinds of praise")
    return [*_commonest(issues, "issue", "issues"), *rising[:1], *new, *rating, *change, *request, *praise][:_MOST]


def _commonest(ranked: list[CountedIssue], noun: str, plural: str) -> Iterator[str]:
    for first in ranked[:1]:
        name, texts = first.issue.name, first.texts
        level = [one for one in ranked if one.is_level_with(first)]
        # A loose group gathers many doubtful texts, and must not make the headline for that.
        if (surest := max([first, *level], key=lambda one: one.low)) is not first:
            size = counted(surest.texts.count, "text")
            yield f"The top {plural} are about level. The surest is “{surest.issue.name}” ({size})."
        elif level:
            second = f"“{level[0].issue.name}” ({level[0].texts.count:,})"
            leaders = f"“{name}” ({counted(texts.count, 'text')}) and {second}"
            yield f"The top {plural} are about level{', led by' if level[1:] else ':'} {leaders}."
        else:
            yield f"The commonest {noun} is “{name}”, in about {texts.count:,} of {counted(texts.total, 'text')}."


def _first_problem(insights: Insights) -> Iterator[str]:
    level = [one.topic for one in insights.problems if one.is_level_with_first]
    for problem in insights.problems[:1]:
        share = with_range(problem.overall.estimate)
        text = f"The commonest subject is {problem.topic}, in {share} of texts."
        if insights.corpus.problem_tone:
            text = f"Start with {problem.topic}: {share} of texts complain of it."
        yield text + f" It is about level with {listed(level, 3)}." * bool(level)
        if worst := problem.worst:
            here, there = with_range(worst.share.estimate), with_range(worst.other.estimate)
            yield f"It is worst for {worst.subject.segment}: {here}, against {there} elsewhere."


def _praise_and_complaints(insights: Insights) -> Iterator[str]:
    praised = [topic.sides[Tone.GOOD] for topic in insights.topics if topic.sides]
    praised.sort(key=lambda share: -share.estimate.value)
    if praised and (best := praised[0]).count:
        text = f"The most praised is {best.selection.topic}, in {with_range(best.estimate)} of all texts"
        # A lead within the range may well be the other way round.
        rivals = [one.selection.topic for one in praised[1:2] if one.count and one.estimate.value >= best.estimate.low]
        yield f"{text}, with {rivals[0]} about level." if rivals else f"{text}."
    if insights.complaints:
        yield f"{with_range(insights.complaints.estimate)} of all texts complain of something."
