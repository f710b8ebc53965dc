"""Sub-themes and new issues for the live insights.

Finding them means embedding the texts, which is too slow for a request. So a job finds each group's rows, and a
request only counts those within its filters.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TypeVar

from django.utils import timezone

from sayso.analysis.collection.periods import Period, latest_month
from sayso.analysis.comparisons.emerging import search_window, with_new_issues
from sayso.analysis.comparisons.trends import days_of
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import with_issues
from sayso.api.collection import writers_words
from sayso.api.grouping import Guidance, are_reviews, issues_in, learn_tones
from sayso.embedding.index import PhraseIndex
from sayso.errors import Message, message_from_json
from sayso.groups.checks import Issue
from sayso.groups.emerging import EmergingGroup, find_emerging
from sayso.groups.group import Group
from sayso.schema import Category, Finding, Progress
from sayso.serialization import from_json, to_json
from sayso.server.errors import NotFound
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.models import Project, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.server.workspace.storage import digest
from sayso.server.workspace.themes import proposals, results
from sayso.server.workspace.versions import live_insights

KIND = "themes"
# Texts that come one by one through the API would otherwise start a job for every look at the page.
_GROWTH_TO_LOOK_AGAIN = 1.02
_WAIT_AFTER_FAILURE = timedelta(minutes=10)

AnyTheme = TypeVar("AnyTheme", bound=Group)


@dataclass(frozen=True)
class IssueSearch:
    """Where to look for new issues."""

    period: Period
    by: str | None
    segment: str | None


@dataclass(frozen=True)
class ThemeRequest:
    stamp: str  # of the texts and answers
    search: IssueSearch | None
    wants_sub_themes: bool


@dataclass(frozen=True)
class FoundThemes:
    """A theme's `rows` are the ids of the project's rows."""

    issues: tuple[Issue, ...]
    new: tuple[EmergingGroup, ...]


def with_themes(project: Project, insights: Insights, *, start: bool = True) -> tuple[Insights, Job | None]:
    """Adds what has been found. For anything missing it may `start` a job, and gives the one to wait for."""
    stamp, search = _stamp(project), _search(insights)
    jobs = [(job, from_json(ThemeRequest, job.params)) for job in project.jobs.filter(kind=KIND).defer("result")]
    done = [(job, asked) for job, asked in jobs if job.status == JobStatus.DONE and asked.stamp == stamp]
    of_problems = next((job for job, asked in done if asked.wants_sub_themes), None)
    of_issues = next((job for job, asked in done if asked.search == search), None)
    positions = _positions(insights)
    if of_problems:
        issues = from_json(FoundThemes, of_problems.result).issues
        insights = with_issues(insights, [_placed(one, positions) for one in issues])
    if of_issues and search:
        new = from_json(FoundThemes, of_issues.result).new
        insights = with_new_issues(insights, search.period, [_placed(one, positions) for one in new])
    if of_problems and (of_issues or not search):
        return insights, None

    since = timezone.now() - _WAIT_AFTER_FAILURE
    ended = (job for job, asked in jobs if asked.stamp == stamp and job.status in (JobStatus.FAILED, JobStatus.STOPPED))
    if failed := next((job for job in ended if job.finished > since), None):
        reason = message_from_json(failed.message) or "The search was stopped."
        message = Message("Sub-themes and new issues were not looked for. {reason}", reason=reason)
        return replace(insights, findings=[*insights.findings, Finding("themes-unavailable", "notice", message)]), None
    job = next((job for job, _ in jobs if job.active), None)
    if start and not job:
        job = _start(project, ThemeRequest(stamp, None if of_issues else search, wants_sub_themes=not of_problems))
    pending = Finding("themes-pending", "notice", Message("Sub-themes and new issues are still being looked for."))
    return replace(insights, findings=[*insights.findings, pending]), job


def make_category(project: Project, insights: Insights, name: str) -> Category:
    """Add one of the insights' new issues to the project, with its keywords and quotes."""
    for issue in insights.new_issues:
        if issue.theme.name == name:
            proposals.adopt(project, [category := issue.theme.category()])
            return category
    message = "These insights have no new issue called {name}. Look at them again."
    raise NotFound("no-such-issue", message, name=repr(name[:70]))


def find_themes(job: Job) -> None:
    project, asked, report = job.project, from_json(ThemeRequest, job.params), queue.progress_reporter(job)
    corpus = live_insights.corpus_of(project, asked.search.by if asked.search else None)
    ids = [prediction.row for prediction in corpus.predictions]
    texts = [prediction.text for prediction in corpus.predictions]
    report(Progress("Reading the texts", 0))
    index = learn_tones(PhraseIndex.of(writers_words(texts)[0]), corpus)
    issues, new = issues_in(index, corpus, Guidance()) if asked.wants_sub_themes else [], ()
    if search := asked.search:
        insights = replace(
            live_insights.insights_of(project, corpus, {"segment": search.segment}), period=search.period
        )
        if window := search_window(insights):
            new = find_emerging(index, window.recent, window.earlier, are_reviews=are_reviews(index, corpus))
    stored = (tuple(replace(one, rows=tuple(ids[at] for at in one.rows)) for one in own) for own in (issues, new))
    results.finish(job, to_json(FoundThemes(*stored)), dict(zip(ids, texts, strict=True)))


def _start(project: Project, asked: ThemeRequest) -> Job:
    with projects.locked(project):
        jobs = project.jobs.filter(kind=KIND)
        if running := jobs.filter(status__in=queue.ACTIVE).first():
            return running
        jobs.filter(
            pk__in=[pk for pk, params in jobs.values_list("id", "params") if params["stamp"] != asked.stamp]
        ).delete()
        return queue.enqueue(KIND, project=project, params=to_json(asked))


def _stamp(project: Project) -> str:
    """It changes with whatever would change the groups much. A confirmed label does not: it moves one text at most."""
    size = math.floor(math.log(project.rows.count() + 1, _GROWTH_TO_LOOK_AGAIN))
    uploads = list(project.uploads.filter(status=UploadStatus.APPLIED).order_by("id").values_list("id", flat=True))
    dates = [project.preferences.get("insights", {}).get(name) or None for name in ("date_column", "date_order")]
    tones = sorted((label, tone.value) for label, tone in project.vocabulary.tones.items())
    return digest(repr((project.deployed_id, size, uploads, terms.names_stamp(project), dates, tones)))


def _search(insights: Insights) -> IssueSearch | None:
    corpus, scope = insights.corpus, insights.timeline.scope
    days = days_of(corpus, scope)
    period = insights.period or (latest_month(days) if days else None)
    if not period or days[0] >= period.start:
        return None  # nothing is earlier
    return IssueSearch(period, corpus.by if scope.segment else None, scope.segment)


def _positions(insights: Insights) -> dict[int, int]:
    return {prediction.row: position for position, prediction in enumerate(insights.corpus.predictions)}


def _placed(theme: AnyTheme, positions: Mapping[int, int]) -> AnyTheme:
    rows = tuple(positions[row] for row in theme.rows if row in positions)
    return replace(theme, rows=rows, size=len(rows))
