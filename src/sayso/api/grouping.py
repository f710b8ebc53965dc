"""The steps of the pipeline that work on an index. The workspace, which keeps its index, calls them too."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sayso.analysis.collection.corpus import Corpus
from sayso.api.notices import log
from sayso.embedding.index import PhraseIndex
from sayso.embedding.ratings import with_ratings
from sayso.errors import Message, SaysoError
from sayso.groups.checks import Check, Issue, settle
from sayso.groups.issues import find_issues
from sayso.groups.probes import read_as_reviews
from sayso.groups.questions import guess_by_question
from sayso.labelling.llm.client import LanguageModel
from sayso.labelling.llm.issues import Reviewer
from sayso.schema import Category, Finding, Task, text_key
from sayso.text.wording import listed, quoted

MOST_QUESTIONS, LONGEST_QUESTION = 200, 200


@dataclass(frozen=True)
class Guidance:
    """What a person has said of the issues."""

    listed: Sequence[Category] | None = None  # the issues to count, in place of those that would be found
    answers: Sequence[tuple[str, Check]] = ()  # each with the name of its issue. Their rows are found here
    llm: LanguageModel | None = None  # names and merges the issues, and answers doubtful checks
    notify: Callable[[str], None] = log.warning  # hears what is sent to it, and what fails

    def checks(self, texts: Sequence[str]) -> dict[str, list[Check]]:
        """By the key of the issue's name. An answer holds for every copy of its text."""
        rows, checks = defaultdict[str, list[Any]](list), defaultdict[str, list[Check]](list)
        for row, text in enumerate(texts if self.answers else ()):
            rows[text_key(text)].append(row)
        for name, check in self.answers:
            checks[text_key(name)] += [replace(check, row=row) for row in rows.get(text_key(check.text), [None])]
        return checks

    def unused(self, issues: Sequence[Issue]) -> list[Finding]:
        names = {text_key(issue.name) for issue in issues}
        if not (unknown := list(dict.fromkeys(name for name, _ in self.answers if text_key(name) not in names))):
            return []
        template = "The answers for {names} were not used, since no issue or question has that name."
        return [Finding("answers-unused", "warning", Message(template, names=listed(map(quoted, unknown))))]


def learn_tones(index: PhraseIndex, corpus: Corpus) -> PhraseIndex:
    return with_ratings(index, corpus.text_rating)


def are_reviews(index: PhraseIndex, corpus: Corpus) -> bool:
    """Stars, or a review's labels, are a surer sign than the wording is."""
    return bool(corpus.rating_column) or corpus.schema.task is Task.REVIEW or read_as_reviews(index)


def issues_in(index: PhraseIndex, corpus: Corpus, guidance: Guidance) -> list[Issue]:
    """The index has the corpus's texts, in their order."""
    checks = guidance.checks([one.text for one in corpus.predictions])
    find = partial(find_issues, index, are_reviews=are_reviews(index, corpus), brands=corpus.segments)
    issues = find(listed=guidance.listed, checks=lambda name: checks.get(text_key(name), ()))
    if not (guidance.llm and issues):
        return issues
    reviewer, named = Reviewer(guidance.llm, index.texts, guidance.notify), guidance.listed
    parts = {one.name: [one] for one in issues}
    if named is None:
        merged = reviewer.merge(issues, keep=list(dict.fromkeys(name for name, _ in guidance.answers)))
        named, parts = [one for one, _ in merged], {one.name: own for one, own in merged}
    # The texts in doubt are those of the parts, so that one more count takes in both the names and the answers.
    more = reviewer.check(parts)
    issues = find(listed=named, checks=lambda name: [*checks.get(text_key(name), ()), *more.get(text_key(name), ())])
    return [one for one in issues if guidance.listed is not None or one.size or text_key(one.name) in checks]


def answer_questions(index: PhraseIndex, corpus: Corpus, questions: Sequence[str], guidance: Guidance) -> list[Issue]:
    check_questions(questions)
    checks = guidance.checks([one.text for one in corpus.predictions])
    units = index if are_reviews(index, corpus) else index.whole_texts

    def answer(question: str, more: Sequence[Check] = ()) -> Issue:
        return settle(guess_by_question(question, units), index, units, [*checks.get(text_key(question), ()), *more])

    issues = list(map(answer, questions))
    if not guidance.llm:
        return issues
    by_model = Reviewer(guidance.llm, index.texts, guidance.notify).check({one.name: [one] for one in issues})
    return [answer(one.name, more) if (more := by_model.get(text_key(one.name))) else one for one in issues]


def check_questions(questions: Sequence[str]) -> None:
    if not 0 < len(questions) <= MOST_QUESTIONS:
        template = "There are {count:,} questions. Ask from 1 to {most} at a time."
        raise SaysoError("bad-question", template, count=len(questions), most=MOST_QUESTIONS)
    for question in questions:
        if not isinstance(question, str) or not any(map(str.isalpha, question)) or len(question) > LONGEST_QUESTION:
            template = 'Cannot look for {question}. Write up to {most} characters as a customer would: "it came late".'
            raise SaysoError("bad-question", template, question=quoted(str(question)), most=LONGEST_QUESTION)
