"""The live insights, and the texts behind each of their numbers."""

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
from sayso.analysis.wording import AUDIT_SIZE, describe
from sayso.errors import SaysoError
from sayso.report.insights.exports import export
from sayso.report.insights.fragment import insights_fragment, insights_stylesheet
from sayso.server.accounts.access import allows
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import macro, render_project, url
from sayso.server.pages.texts import render_texts
from sayso.server.pages.wording import as_field, explained
from sayso.server.workspace.models import Project, Queue, Role, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.themes import live_themes
from sayso.server.workspace.versions import inferences, live_insights, versions

_FILTERS = ("category", "label", "segment", "start", "end", "period", "by")
_SAID_ABOVE = ("not-yet-measured", "not-learnt", "themes-pending")  # each beside its button or progress bar


@page(Role.VIEWER)
def insights(request: HttpRequest, project: Project) -> HttpResponse:
    filters = {name: request.GET[name] for name in _FILTERS if request.GET.get(name)}
    values: dict[str, Any] = {
        "corpus": None,
        "body": None,
        "problem": None,
        "columns": [],
        "themes_job": None,
        "unlearnt": [],
    }
    newest = project.versions.defer("metrics", "info").order_by("number").last()
    coming = newest if newest and newest.options.get("deploy") else None
    # In the order that they happen, so that a step that has just ended is never missed along with the next.
    training = coming and versions.training_job(coming)
    labelling = inferences.running(project)
    project.refresh_from_db()

    def texts_link(selection: Selection) -> str:
        # A theme's texts are found again from the insights that showed it.
        shown = {f"shown_{name}": value for name, value in filters.items()} if selection.theme else {}
        return url("insight-texts", project.name, **selection.to_dict(), by=filters.get("by"), **shown)

    def download_link(name: str) -> str:
        return url("insight-file", project.name, name, **filters)

    if not labelling and (predictions := live_insights.predictions_of(project)):
        values["columns"] = Columns(predictions).names
        try:
            corpus = live_insights.corpus_of(project, request.GET.get("by"))
            values |= {"corpus": corpus, "periods": _periods(corpus)}
            found, job = live_themes.with_themes(project, _find(request, project, corpus))
            values |= {"themes_job": job, "unlearnt": live_insights.unlearnt_topics(project)}
            controls, may_edit = partial(macro, request, "insight_controls"), allows(project.role, Role.EDITOR)
            values["body"] = insights_fragment(
                replace(found, findings=[one for one in found.findings if one.code not in _SAID_ABOVE]),
                texts_link,
                download_link,
                naming=as_field,
                category_control=partial(controls, "make_category", project, filters, may_edit),
                audit_control=controls("audit", project, AUDIT_SIZE, may_edit),
            )
        except SaysoError as error:
            values["problem"] = explained(error.message)
    return render_project(
        request,
        project,
        "insights",
        filters=filters,
        labelling=labelling,
        training=training,
        failed=coming if coming and coming.status == VersionStatus.FAILED else None,
        has_texts=project.rows.exists(),
        checked=sampling.checked(project),
        waiting=queues.size(project, Queue.RANDOM),
        saved=project.preferences.get("insights", {}),
        NO_COLUMN=live_insights.NO_COLUMN,
        **values,
    )


@page(Role.VIEWER)
def texts(request: HttpRequest, project: Project) -> HttpResponse:
    corpus, selection = live_insights.corpus_of(project, request.GET.get("by")), Selection.from_query(request.GET)
    if selection.theme:
        shown = live_insights.insights_of(
            project, corpus, {name: request.GET.get(f"shown_{name}") for name in _FILTERS}
        )
        selection = live_themes.with_themes(project, shown, start=False)[0].resolve(selection)
    counted = {
        id(answer) for answer, chosen in zip(corpus.answers, corpus.answer_mask(selection), strict=True) if chosen
    }
    newest_first = np.argsort(-corpus.text_day, kind="stable")
    found = [corpus.predictions[index] for index in newest_first[corpus.text_mask(selection)[newest_first]]]
    listed = [(each, [answer for answer in each.labels if id(answer) in counted]) for each in found]
    columns = [name for name in (corpus.date_column, corpus.by, corpus.rating_column) if name]
    return render_texts(request, project, listed, heading=describe(selection), tab="insights", columns=columns)


@page(Role.VIEWER)
def download(request: HttpRequest, project: Project, name: str) -> HttpResponse:
    content, content_type = export(_as_shown(request, project), name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})


@action(Role.EDITOR)
def make_category(request: HttpRequest, project: Project) -> HttpResponse:
    name = forms.read(request, name=forms.name())["name"]
    category = live_themes.make_category(project, _as_shown(request, project), name)
    return go_back(request, f"Added “{category.name}”, with its keywords and quotes. Settings can rename it.")


@action(Role.EDITOR)
def save_options(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, **forms.INSIGHT_OPTIONS)
    projects.update_project(project, preferences=project.preferences | {"insights": sent})
    return redirect("insights", project.name)


@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    return HttpResponse(str(insights_stylesheet()), "text/css; charset=utf-8")


def _find(request: HttpRequest, project: Project, corpus: Corpus) -> Insights:
    return live_insights.insights_of(project, corpus, {name: request.GET.get(name) for name in _FILTERS})


def _as_shown(request: HttpRequest, project: Project) -> Insights:
    found = _find(request, project, live_insights.corpus_of(project, request.GET.get("by")))
    return live_themes.with_themes(project, found, start=False)[0]


def _periods(corpus: Corpus) -> dict[str, str]:
    """The periods that have texts, the latest first, as `read_period` takes them and as people say them."""
    days = [date.fromordinal(day) for day in sorted(set(corpus.text_day.tolist()) - {UNDATED}, reverse=True)]
    months = {f"{day:%Y-%m}": period_of(day, "month").name for day in days}
    quarters = {f"{day.year}-Q{(day.month + 2) // 3}": period_of(day, "quarter").name for day in days}
    return months | quarters | {f"{day:%Y}": period_of(day, "year").name for day in days}
