"""One issue or question: its count, people's answers of yes or no, and making it a category."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.insights import Insights
from sayso.api.grouping import Guidance, answer_questions, check_questions
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.checks import Check, Issue, Kind
from sayso.groups.group import Quote
from sayso.schema import NONE, Category, Origin, Task, text_key
from sayso.server.errors import Conflict
from sayso.server.workspace.insights import first_answer, indexing, proposals, stored
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import IssueCheck, ListedIssue, Project
from sayso.server.workspace.rows import editing, undoing
from sayso.server.workspace.storage import storable
from sayso.text.sentiment_words import Tone

ROUND = 10  # texts that are checked in one go


def listed(project: Project, name: str) -> ListedIssue | None:
    return next((one for one in project.issues.order_by("id") if text_key(one.name) == text_key(name)), None)


def guidance(project: Project, *, is_question: bool) -> Guidance:
    checks = checks_of(project).filter(issue__is_question=is_question)
    found = checks.values_list("issue__name", "row__digest", "row__text", "is_yes")
    latest = {(name, digest): (name, Check(text, is_yes)) for name, digest, text, is_yes in found}
    return Guidance(answers=list(latest.values()))


def checks_of(project: Project) -> QuerySet[IssueCheck]:
    return IssueCheck.objects.filter(issue__project=project).order_by("id")


def ask(project: Project, corpus: Corpus, questions: Sequence[str]) -> list[Issue]:
    """A question is counted now. A listed issue's name gives that issue, as the job last counted it."""
    check_questions(questions)
    if not ((analysis := stored.current(project)) and analysis.checks_stamp):
        raise Conflict("not-read", "The texts are still being read. Ask again when that job has ended.")
    counted = {text_key(one.name): one for one in stored.issues_of(analysis, corpus)}
    if others := [one for one in questions if text_key(one) not in counted]:
        found = answer_questions(
            indexing.index_of(project, corpus), corpus, others, guidance(project, is_question=True)
        )
        counted |= {text_key(one.name): one for one in found}
    return [counted[text_key(one)] for one in questions]


def next_to_check(project: Project, corpus: Corpus, issue: Issue, skipped: Sequence[int]) -> Quote | None:
    """Those that have been answered since it was counted are passed over, and so are their copies."""
    answered = checks_of(project).filter(issue=listed(project, issue.name)).values_list("row__folded", flat=True)
    done = set(answered)
    texts = ((one, corpus.predictions[one.row]) for one in issue.check_next)
    return next((one for one, text in texts if text.row not in skipped and text_key(text.text) not in done), None)


def is_tracked(project: Project, name: str) -> bool:
    return bool(project.vocabulary.find(project.vocabulary.question_kind, name))


@transaction.atomic
def answer(project: Project, name: str, answers: Mapping[int, bool]) -> list[IssueCheck]:
    """By the row's id. A name that is not listed is a question, which is kept from now on."""
    issue, checks = _listing(project, name), []
    for row, is_yes in answers.items():
        checks.append(issue.checks.create(row=get_one(project.rows, "row", pk=row), is_yes=is_yes, who=project.actor))
        _label(project, issue, checks[-1])
    return checks


@transaction.atomic
def undo(project: Project, check_id: int) -> None:
    check = get_one(checks_of(project), "answer", pk=check_id)
    if check.action and not check.action.undone:
        undoing.undo(project, check.action.pk)
    check.delete()
    project.issues.filter(pk=check.issue_id, is_question=True, checks=None, category="").delete()


@transaction.atomic
def track(project: Project, insights: Insights, name: str) -> Category:
    """Make an issue, a new issue or a question one of the project's categories. Its answers become labels."""
    new = next((one.theme for one in insights.new_issues if one.theme.name == name), None)
    group = new or ask(project, insights.corpus, [name])[0]
    # The themes that the first answer shows would otherwise give way to this one category.
    themes = () if project.vocabulary.described else first_answer.categories(project)
    proposals.adopt(project, [*themes, group.category()], None if project.task else insights.corpus.schema.task)
    if isinstance(group, Issue):
        issue, vocabulary = _listing(project, name), project.vocabulary
        issue.category = vocabulary.find(vocabulary.question_kind, group.name) or ""
        issue.label = _label_for(project, _tone_of(project, insights.corpus, group))
        issue.save()
        for check in {one.row_id: one for one in issue.checks.order_by("id")}.values():
            _label(project, issue, check)
    return group.category()


def _listing(project: Project, name: str) -> ListedIssue:
    if issue := listed(project, name):
        return issue
    check_questions([name])
    return project.issues.create(name=storable(name).strip(), is_question=True)


def _tone_of(project: Project, corpus: Corpus, issue: Issue) -> Tone:
    """A question that has no tone of its own takes that of its quotes."""
    if issue.kind or not issue.examples:
        return Tone.GOOD if issue.kind is Kind.PRAISE else Tone.BAD
    chances = indexing.index_of(project, corpus).embedder.embed_with_tones(issue.examples)[1].sum(axis=0)
    return Tone.GOOD if chances[GOOD] > chances[BAD] else Tone.BAD


def _label_for(project: Project, tone: Tone) -> str:
    """The key of the mildest label that has this tone."""
    vocabulary = project.vocabulary
    fitting = [key for key, name in vocabulary.labels.items() if vocabulary.tones.get(name) is tone]
    return fitting[-1 if tone is Tone.BAD else 0] if fitting and project.task == Task.REVIEW else ""


def _label(project: Project, issue: ListedIssue, check: IssueCheck) -> None:
    """An answer for a tracked issue fills the text's cell, unless it has been confirmed in another way."""
    vocabulary = project.vocabulary
    if not (key := vocabulary.present(vocabulary.question_kind, issue.category)) or key != issue.category:
        return  # after a merge, a no would not speak for the whole category
    name = question = vocabulary.term(vocabulary.question_kind, key).name
    if project.task == Task.MULTI_CLASS:
        question, value = project.label_column, name if check.is_yes else None
    elif project.task == Task.MULTI_LABEL:
        value = "present" if check.is_yes else "absent"
    else:
        value = vocabulary.labels.get(issue.label) if check.is_yes else NONE
    is_ours = issue.checks.filter(row=check.row_id, action__undone=False).exclude(pk=check.pk).exists()
    if is_ours or (value and question in editing.get_row(project, check.row_id).unknown):
        before = project.actions.order_by("id").values_list("id", flat=True).last() or 0
        editing.correct(project, check.row_id, {question: value}, origin=Origin.PICKED)
        check.action = project.actions.filter(pk__gt=before, entries__row=check.row_id).order_by("id").last()
        check.save()
