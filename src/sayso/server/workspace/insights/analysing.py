"""The job that does what is too slow for a request: the index, the first answer, the issues and what is new."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.comparisons.emerging import search_window
from sayso.api import labelling
from sayso.api.collection import Collection
from sayso.api.grouping import Guidance, are_reviews, issues_in
from sayso.embedding.index import PhraseIndex
from sayso.groups.checks import Issue
from sayso.groups.emerging import find_emerging
from sayso.groups.group import Group
from sayso.schema import Progress, Task, text_key
from sayso.serialization import to_json
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.insights import checking, first_answer, indexing, live_insights, proposals, stored
from sayso.server.workspace.models import Analysis, ListedIssue
from sayso.server.workspace.versions import inferences

_MOST_LISTED = 200


def analyse(job: Job) -> None:
    """Its result is the proposed categories, if the first answer had to find some."""
    project, filters = job.project, job.params["filters"]
    stamp = read_texts(job)
    if first_answer.applies(project) and not first_answer.is_ready(project):
        _answer_by_names(job, stamp)
    if project.deployed_id or first_answer.is_ready(project):
        count_issues(job, stamp)
        _find_new_issues(job, stamp, filters)
    with indexing.guard(job)():
        queue.finish(job, queue.held(job).get().result)


def read_texts(job: Job) -> str:
    """Gives the stamp of what was read."""
    stamp = stored.texts_stamp(job.project)
    inferences.infer_rows(job)
    indexing.update(job)
    return stamp


def count_issues(job: Job, stamp: str) -> None:
    project, storing = job.project, indexing.guard(job)
    before = Analysis.objects.filter(project=project, texts_stamp=stamp).defer("first_answer").first()
    checks_stamp, guidance = stored.checks_stamp(project), checking.guidance(project, is_question=False)
    if before and before.checks_stamp == checks_stamp:
        return
    queue.progress_reporter(job)(Progress("Counting the issues", 0.8))
    corpus = live_insights.corpus_of(project)
    index, listed = indexing.index_of(project, corpus), project.issues.filter(is_question=False).order_by("id")
    guidance = replace(guidance, listed=[one.described() for one in listed])
    issues, is_as_found = _count(index, corpus, guidance, search=not before or before.is_as_found)
    with storing():
        known = {text_key(one.name) for one in listed}
        new = (one.category() for one in issues if text_key(one.name) not in known)
        ListedIssue.objects.bulk_create(ListedIssue(project=project, **vars(one)) for one in new)
        unsaid = {one.name for one in issues if not one.size}
        listed.filter(name__in=unsaid, checks=None, category="").delete()
        issues = [one for one in issues if one.size or one.checked]
        _store(job, stamp, checks_stamp=checks_stamp, issues=_by_id(issues, corpus), is_as_found=is_as_found)


def _count(index: PhraseIndex, corpus: Corpus, guidance: Guidance, *, search: bool) -> tuple[list[Issue], bool]:
    """The listed issues, and any that a fresh search adds. Also whether that search gave them all by itself."""
    listed = guidance.listed or ()
    found = issues_in(index, corpus, replace(guidance, listed=None)) if search else []
    if search and {one.name for one in listed} <= {one.name for one in found}:
        return found, True
    issues = issues_in(index, corpus, guidance)
    names = {text_key(one.name) for one in issues}
    taken = {phrase for one in issues for phrase in zip(one.rows, one.spans, strict=True)}
    new = [
        one.category()
        for one in found
        if text_key(one.name) not in names
        and 2 * len(taken.intersection(zip(one.rows, one.spans, strict=True))) < one.size
    ][: max(_MOST_LISTED - len(listed), 0)]
    return issues_in(index, corpus, replace(guidance, listed=[*listed, *new])) if new else issues, False


def _answer_by_names(job: Job, stamp: str) -> None:
    project, storing = job.project, indexing.guard(job)
    queue.progress_reporter(job)(Progress("Sorting the texts", 0.6))
    names_stamp, named, task = stored.names_stamp(project), project.vocabulary.described, project.task
    corpus, result = live_insights.bare_corpus(project), {}
    index = indexing.index_of(project, corpus)
    if not named:
        proposal = proposals.propose(project, index, corpus)
        named, task, result = tuple(one.category() for one in proposal.categories), proposal.task, to_json(proposal)
    schema, predictions = labelling.by_names(Collection(None, corpus.predictions), index, named, Task(task))
    with storing():
        _store(job, stamp, names_stamp=names_stamp, first_answer=first_answer.packed(schema, named, predictions))
        queue.held(job).update(result=result)


def _find_new_issues(job: Job, stamp: str, filters: Mapping[str, Any]) -> None:
    project, storing = job.project, indexing.guard(job)
    corpus = live_insights.corpus_of(project, filters.get("by"))
    insights = live_insights.insights_of(project, corpus, filters)
    searched = Analysis.objects.filter(project=project, texts_stamp=stamp).values_list("new_issues", flat=True)
    if not (window := search_window(insights)) or (key := stored.search_key(insights, window)) in (
        searched.first() or {}
    ):
        return
    queue.progress_reporter(job)(Progress("Looking for what is new", 0.9))
    index = indexing.index_of(project, corpus)
    groups = find_emerging(index, window.recent, window.earlier, are_reviews=are_reviews(index, corpus))
    with storing():
        _store(job, stamp, new_issues=(searched.first() or {}) | {key: _by_id(groups, corpus)})


def _by_id(groups: Sequence[Group], corpus: Corpus) -> list[Any]:
    ids = {position: one.row for position, one in enumerate(corpus.predictions)}
    return [to_json(stored.renumbered(one, ids)) for one in groups]


def _store(job: Job, stamp: str, **parts: Any) -> None:
    Analysis.objects.filter(project=job.project).exclude(texts_stamp=stamp).delete()
    Analysis.objects.update_or_create(project=job.project, texts_stamp=stamp, defaults=parts)
