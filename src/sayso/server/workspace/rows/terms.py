"""Adding, renaming, merging and deleting a project's categories and labels."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import NONE, Category, Task, text_key
from sayso.serialization import to_json
from sayso.server.errors import Conflict, NotFound
from sayso.server.workspace.models import UNSET, ActionKind, InferredLabel, Project, Split, Term, TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log, writing
from sayso.server.workspace.rows.cells import Keep, Merge, merged_value
from sayso.server.workspace.storage import chunks, short_text
from sayso.tables.values import UNANSWERED


@dataclass(frozen=True)
class MergeCounts:
    """How many texts a merge or a deletion touches."""

    labelled: int = 0  # they have a label under the source
    conflicting: int = 0  # and another under the target
    unconfirmed: int = 0  # "not mentioned" under one and unknown under the other, so unknown afterwards


def set_task(project: Project, task: str) -> None:
    """For a project that starts with no labelled file."""
    with projects.locked(project):
        if project.task != task and (project.labels or project.categories):
            message = "{name} is {task}, and has labels already. Make another project."
            raise Conflict("task-is-set", message, name=project.name, task=project.task)
        writing.set_vocabulary(project, replace(project.vocabulary, task=Task(task)))


def add(project: Project, kind: TermKind, name: str) -> Term:
    """One that is there already stays as it is. Labelled rows are unknown under a new question."""
    with projects.locked(project):
        name = _checked_name(project, kind, name)
        if project.vocabulary.find(kind, name, former=False) is None:
            writing.set_vocabulary(project, project.vocabulary.adding(kind, [name]))
            if _is_awaited(project, kind, name):
                writing.request_inferences(project)
        elif named(project, kind, name).name != name:
            raise name_taken(named(project, kind, name))
        return named(project, kind, name)


def describe(project: Project, categories: Sequence[Category]) -> None:
    """Add or update a review's categories, or a classifier's labels, with what a model is told about them."""
    with projects.locked(project):
        kind = project.vocabulary.question_kind
        for one in categories:
            if project.vocabulary.find(kind, one.name, former=False) is None:
                add(project, kind, one.name)
            update(project, kind, one.name, description=one.description, examples=tuple(one.examples))


def update(project: Project, kind: TermKind, name: str, **fields: Any) -> None:
    """Set its tone, description or examples."""
    with projects.locked(project):
        writing.set_vocabulary(project, project.vocabulary.changing(named(project, kind, name), **fields))


def rename(project: Project, kind: TermKind, old: str, new: str) -> None:
    """Rows, queues and versions know it by its key, so nothing else changes."""
    with projects.locked(project):
        term, new = named(project, kind, old), _checked_name(project, kind, new)
        if project.vocabulary.find(kind, new, former=False) not in (None, term.key):
            raise name_taken(named(project, kind, new))
        if new != term.name:
            renamed = project.vocabulary.changing(term, name=new, former_names=(*term.former_names, term.name))
            writing.set_vocabulary(project, renamed)
            log.begin(project, ActionKind.RENAME, details={"kind": kind, "old": term.name, "new": new})


def count_merge(project: Project, kind: TermKind, source: str, target: str | None) -> MergeCounts:
    plan, reader, counts = _plan(project, kind, source, target), log.Log(project), Counter[str]()
    of_questions = plan.joins_questions(project.task)
    for ids in chunks(_labelled(project)):
        for cells in reader.cells(ids).values():
            counts["labelled"] += plan.source in (cells.labels if of_questions else cells.labels.values())
            if of_questions and plan.target:
                ours, theirs = cells.value(plan.source), cells.value(plan.target)
                counts["conflicting"] += bool(kind is TermKind.CATEGORY and ours and theirs and ours != theirs)
                counts["unconfirmed"] += UNSET in (ours, theirs) and merged_value(plan, ours, theirs) is None
    return MergeCounts(**counts)


def merge(project: Project, kind: TermKind, source: str, target: str | None, keep: Keep | None = None) -> None:
    """With no target, delete the source. Where texts have a label under both, she has to say which to `keep`."""
    with projects.locked(project):
        if keep is None and (count := count_merge(project, kind, source, target).conflicting):
            message = (
                "In {count:,} of the texts, {source} and {target} have different labels, and only one can stay. "
                "Nothing was merged. Choose with {@keep=target}, {@keep=source} or {@keep=neither}."
            )
            raise Conflict("labels-differ", message, count=count, source=repr(source), target=repr(target))
        plan, ids = replace(_plan(project, kind, source, target), keep=keep or "target"), _labelled(project)
        retired = project.vocabulary.changing(named(project, kind, source), retired=True, merged_into=plan.target)
        # A number's tone depends on the ends of its scale, and one of those may be going.
        for term in retired.live(TermKind.LABEL):
            if (tone := project.vocabulary.tones.get(term.name)) and tone != retired.tones.get(term.name):
                retired = retired.changing(term, tone=tone)
        writing.set_vocabulary(project, retired)
        _merge_inferences(project, plan)
        if target is None and kind is TermKind.LABEL:
            project.queue_items.filter(dismissed=False, suggested__contains=json.dumps(plan.source)).delete()
        action = log.begin(project, ActionKind.MERGE if target else ActionKind.DELETE, details=to_json(plan))
        log.recompute(project, ids, action)
        for chunk in chunks(ids):
            writing.mark_disagreements(project, chunk)


def names_stamp(project: Project) -> int:
    """It changes whenever a name may have come to mean something else, so that an open page can tell."""
    renaming = project.actions.filter(kind__in=[ActionKind.RENAME, *log.RETIRING])
    return renaming.count() + renaming.filter(undone=True).count()


def named(project: Project, kind: TermKind, name: str) -> Term:
    if (key := project.vocabulary.find(kind, name, former=False)) is None:
        raise NotFound("no-such-name", "The project has no {kind} {name}.", kind=kind, name=repr(name))
    return project.vocabulary.term(kind, key)


def name_taken(term: Term) -> Conflict:
    message = "There is a {kind} called “{name}” already. Choose another name or, to join two, merge them."
    return Conflict("name-taken", message, kind=term.kind, name=term.name)


def _is_awaited(project: Project, kind: TermKind, name: str) -> bool:
    """Whether the deployed version answers with this name, which so far stood for nothing here."""
    if (version := project.trained.filter(pk=project.deployed_id).first()) is None:
        return False
    learnt = version.schema.categories if kind is TermKind.CATEGORY else version.schema.labels
    return any(text_key(one) == text_key(name) and not version.key_now(kind, one) for one in learnt)


def _plan(project: Project, kind: TermKind, source: str, target: str | None) -> Merge:
    plan = Merge(kind, named(project, kind, source).key, None if target is None else named(project, kind, target).key)
    if plan.source == plan.target:
        raise SaysoError("same-name", "Both names are “{name}”. Choose two that differ.", name=source)
    return plan


def _labelled(project: Project) -> list[int]:
    return list(project.rows.exclude(split=Split.UNLABELLED).values_list("id", flat=True))


def _merge_inferences(project: Project, plan: Merge) -> None:
    """The model's stored answers follow at once. Those under a deleted name are passed over when they are read."""
    if plan.target:
        answers, field = InferredLabel.objects.filter(project=project), plan.kind.value
        sources = answers.filter(**{field: plan.source})
        if plan.joins_questions(project.task):
            sources.filter(row__in=answers.filter(**{field: plan.target}).values("row")).delete()
        sources.update(**{field: plan.target})


def _checked_name(project: Project, kind: TermKind, name: str) -> str:
    name = short_text(name, "The name")
    if not project.task:
        raise Conflict("no-task", "{name} has no task yet. Choose one, or upload a labelled file.", name=project.name)
    if kind is TermKind.CATEGORY and project.task != Task.REVIEW:
        message = "Only a review analysis has categories, and {name} is {task}."
        raise SaysoError("not-a-review", message, name=project.name, task=project.task)
    if not name:
        raise SaysoError("empty-name", "The name is empty. Type one.")
    if project.task == Task.REVIEW and name.upper() in (NONE, UNANSWERED):
        message = "In a file, “{name}” marks a cell that has no label. Choose another name."
        raise SaysoError("reserved-name", message, name=name)
    if project.task == Task.MULTI_LABEL and "|" in name:
        message = "In a spreadsheet, | parts one label from the next. Choose a name without it."
        raise SaysoError("reserved-name", message)
    return name
