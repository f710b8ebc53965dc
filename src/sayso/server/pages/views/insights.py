"""The live insights, and the texts behind each of their numbers."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from sayso.analysis.collection.columns import Columns
from sayso.analysis.collection.corpus import UNDATED, Corpus
from sayso.analysis.collection.periods import period_of
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import with_issues
from sayso.analysis.wording import AUDIT_SIZE, describe
from sayso.errors import SaysoError
from sayso.report.insights.exports import export
from sayso.report.insights.fragment import insights_fragment, insights_stylesheet
from sayso.schema import Evidence
from sayso.server.accounts.access import allows
from sayso.server.pages import forms
from sayso.server.pages.guard import action, page
from sayso.server.pages.rendering import macro, render_project, render_texts, url
from sayso.server.pages.wording import as_field, explained
from sayso.server.workspace.insights import checking, live_insights, stored
from sayso.server.workspace.models import Project, Queue, Role, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.versions import versions

_FILTERS = ("category", "label", "segment", "start", "end", "period", "by")
_SAID_ABOVE = ("not-yet-measured", "not-learnt", "themes-pending")  # each beside its button or progress bar


@page("insights", "insights", Role.VIEWER)
def insights(request: HttpRequest, project: Project) -> HttpResponse:
    filters = filters_of(request)
    values: dict[str, Any] = dict.fromkeys(
        ["labelling", "corpus", "body", "problem", "columns", "themes_job", "unlearnt"]
    )
    newest = project.versions.defer("metrics", "info").order_by("number").last()
    coming = newest if newest and newest.options.get("deploy") else None
    # In the order that they happen, so that a step that has just ended is never missed along with the next.
    training = coming and versions.training_job(coming)
    try:
        values["labelling"] = (
            training if training and not project.deployed_id else live_insights.awaited(project, filters)
        )
        if not values["labelling"] and (predictions := live_insights.predictions_of(project)):
            values["columns"] = Columns(predictions).names
            corpus = live_insights.corpus_of(project, filters.get("by"))
            values |= {"corpus": corpus, "periods": _periods(corpus)}
            found, job = stored.with_groups(project, live_insights.insights_of(project, corpus, filters), filters)
            values |= {"themes_job": job, "unlearnt": live_insights.unlearnt_topics(project)}
            controls, may_edit = partial(macro, request, "insight_controls"), allows(project.role, Role.EDITOR)
            values["body"] = insights_fragment(
                replace(found, findings=[one for one in found.findings if one.code not in _SAID_ABOVE]),
                texts_link(project, filters),
                partial(url, "insight-file", project.name, **filters),
                naming=as_field,
                ask_control=controls("ask_box", project, filters),
                issue_control=partial(controls, "issue_buttons", project, filters, may_edit),
                category_control=partial(controls, "new_issue_button", project, filters, may_edit),
                audit_control=controls("audit", project, AUDIT_SIZE, may_edit),
            )
    except SaysoError as error:
        values |= {"problem": explained(error.message), "columns": values["columns"] or project.columns}
    return render_project(
        request,
        project,
        "insights",
        filters=filters,
        training=training,
        failed=coming if coming and coming.status == VersionStatus.FAILED else None,
        has_texts=project.rows.exists(),
        checked=sampling.checked(project),
        waiting=queues.size(project, Queue.RANDOM),
        saved=project.preferences.get("insights", {}),
        NO_COLUMN=live_insights.NO_COLUMN,
        **values,
    )


@page("insights/texts", "insight-texts", Role.VIEWER)
def texts(request: HttpRequest, project: Project) -> HttpResponse:
    corpus, selection = live_insights.corpus_of(project, request.GET.get("by")), Selection.from_query(request.GET)
    marks = {}
    if selection.theme:
        filters = {name: request.GET.get(f"shown_{name}") for name in _FILTERS}
        shown, _ = stored.with_groups(
            project, live_insights.insights_of(project, corpus, filters), filters, start=False
        )
        if all(one.theme.name != selection.theme for one in shown.new_issues):
            [issue] = checking.ask(project, corpus, [selection.theme])
            marks = {
                corpus.predictions[at].row: [Evidence(*span, "")]
                for at, span in zip(issue.rows, issue.spans, strict=True)
            }
            shown = with_issues(shown, [issue])
        selection = shown.resolve(selection)
    counted = {
        id(answer) for answer, chosen in zip(corpus.answers, corpus.answer_mask(selection), strict=True) if chosen
    }
    newest_first = np.argsort(-corpus.text_day, kind="stable")
    found = [corpus.predictions[index] for index in newest_first[corpus.text_mask(selection)[newest_first]]]
    listed = [(each, [answer for answer in each.labels if id(answer) in counted]) for each in found]
    columns = [name for name in (corpus.date_column, corpus.by, corpus.rating_column) if name]
    return render_texts(
        request, project, listed, heading=describe(selection), tab="insights", columns=columns, marks=marks
    )


@page("insights/files/<name>", "insight-file", Role.VIEWER)
def download(request: HttpRequest, project: Project, name: str) -> HttpResponse:
    content, content_type = export(as_shown(request, project), name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})


@action("insights/options", "insight-options", Role.EDITOR)
def save_options(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, **forms.INSIGHT_OPTIONS)
    projects.update_project(project, preferences=project.preferences | {"insights": sent})
    return redirect("insights", project.name)


@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    return HttpResponse(str(insights_stylesheet()), "text/css; charset=utf-8")


def filters_of(request: HttpRequest) -> dict[str, str]:
    return {name: request.GET[name] for name in _FILTERS if request.GET.get(name)}


def as_shown(request: HttpRequest, project: Project) -> Insights:
    filters = filters_of(request)
    found = live_insights.insights_of(project, live_insights.corpus_of(project, filters.get("by")), filters)
    return stored.with_groups(project, found, filters, start=False)[0]


def texts_link(project: Project, filters: dict[str, str]) -> Callable[[Selection], str]:
    def link(selection: Selection) -> str:
        # A theme's texts are found again from the insights that showed it.
        shown = {f"shown_{name}": value for name, value in filters.items()} if selection.theme else {}
        return url("insight-texts", project.name, **selection.to_dict(), by=filters.get("by"), **shown)

    return link


def _periods(corpus: Corpus) -> dict[str, str]:
    """The periods that have texts, the latest first, as `read_period` takes them and as people say them."""
    days = [date.fromordinal(day) for day in sorted(set(corpus.text_day.tolist()) - {UNDATED}, reverse=True)]
    months = {f"{day:%Y-%m}": period_of(day, "month").name for day in days}
    quarters = {f"{day.year}-Q{(day.month + 2) // 3}": period_of(day, "quarter").name for day in days}
    return months | quarters | {f"{day:%Y}": period_of(day, "year").name for day in days}
