"""The few sentences that the page opens with. Each has its number, its range, and the texts behind it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.significance import Outcome
from sayso.analysis.insights import Insights
from sayso.analysis.wording import contrast_sentence, new_issue_sentence, with_range
from sayso.text.sentiment_words import Tone
from sayso.text.wording import listed

_MOST = 5


@dataclass(frozen=True)
class Statement:
    text: str
    selection: Selection
    count: int  # of the selection's texts


def summarise(insights: Insights) -> list[Statement]:
    """The most useful first."""
    kinds = (_first_problem, _new_issue, _change, _rating, _next_problem, _praise, _complaints, _third_problem)
    return list(islice((statement for kind in kinds for statement in kind(insights)), _MOST))


def _latest_texts(insights: Insights) -> str:
    return f"texts {insights.now}".rstrip()


def _first_problem(insights: Insights) -> Iterator[Statement]:
    level = [one for one in insights.problems if one.is_level_with_first]
    for problem in insights.problems[:1]:
        now, gap, share = problem.now, problem.rating_gap, with_range(problem.now.estimate)
        if not insights.corpus.problem_tone:
            text = f"The commonest subject is {problem.topic}, in {share} of {_latest_texts(insights)}."
        else:
            text = f"Start with {problem.topic}: {share} of {_latest_texts(insights)} complain of it"
            if gap and gap.beyond_chance and gap.gap.value < 0:
                lower = f"{-gap.gap.value:.1f} lower ({-gap.gap.high:.1f} to {-gap.gap.low:.1f})"
                text += f", and such texts are rated {lower}, other things being equal"
            text += "."
        if level:
            others = listed((f"{one.topic} at {with_range(one.now.estimate)}" for one in level), 3)
            text += f" It is about level with {others}."
        yield Statement(text, now.selection, now.count)
        if worst := problem.worst:
            here, there = with_range(worst.share.estimate), with_range(worst.other.estimate)
            when = f" {insights.now}" if worst.share.selection.start == now.selection.start and insights.now else ""
            text = f"It is worst for {worst.subject.segment}: {here} of its texts{when}, against {there} elsewhere."
            yield Statement(text, worst.share.selection, worst.share.count)


def _new_issue(insights: Insights) -> Iterator[Statement]:
    for issue in insights.new_issues[:1]:
        yield Statement(
            f"Something new has come up: {new_issue_sentence(issue)}", issue.texts.selection, issue.texts.count
        )


def _change(insights: Insights) -> Iterator[Statement]:
    """A change that is over is no news."""
    for change in [change for change in insights.changes if not change.is_over][:1]:
        yield Statement(contrast_sentence(change), change.share.selection, change.share.count)


def _rating(insights: Insights) -> Iterator[Statement]:
    if not insights.ratings:
        return
    change = insights.ratings.change
    rating = change.later if change else insights.ratings.overall
    text = f"The average rating is {rating.mean.value:.2f} ({rating.mean.low:.2f} to {rating.mean.high:.2f})"
    if change:
        way = "up from" if change.later.mean.value > change.earlier.mean.value else "down from"
        way = {Outcome.CHANGED: way, Outcome.STEADY: "no clear change from"}.get(change.outcome, "against")
        text += f" {change.when}, {way} {change.earlier.mean.value:.2f} before"
        text += ": too few ratings to tell whether it changed" * (change.outcome is Outcome.TOO_FEW)
    yield Statement(f"{text}.", rating.selection, rating.texts)


def _next_problem(insights: Insights, place: int = 1, opening: str = "Next to fix is") -> Iterator[Statement]:
    for problem in insights.problems[place : place + 1]:
        if any(one.is_level_with_first for one in insights.problems[place:]):
            return  # no order among them is known
        share = f"{with_range(problem.now.estimate)} of {_latest_texts(insights)}"
        text = f"{opening} {problem.topic}: {share} complain of it."
        if not insights.corpus.problem_tone:
            text = f"The {'second' if place == 1 else 'third'} commonest is {problem.topic}, in {share}."
        yield Statement(text, problem.now.selection, problem.now.count)


def _third_problem(insights: Insights) -> Iterator[Statement]:
    return _next_problem(insights, 2, "Third to fix is")


def _praise(insights: Insights) -> Iterator[Statement]:
    praised = [topic.sides[Tone.GOOD] for topic in insights.topics if topic.sides]
    praised.sort(key=lambda share: -share.estimate.value)
    if praised and (best := praised[0]).count:
        text = f"The most praised is {best.selection.topic}, in {with_range(best.estimate)} of all texts"
        # A lead within the range may well be the other way round.
        rivals = [one.selection.topic for one in praised[1:2] if one.count and one.estimate.value >= best.estimate.low]
        yield Statement(f"{text}, with {rivals[0]} about level." if rivals else f"{text}.", best.selection, best.count)


def _complaints(insights: Insights) -> Iterator[Statement]:
    if share := insights.complaints:
        yield Statement(
            f"{with_range(share.estimate)} of all texts complain of something.", share.selection, share.count
        )
