"""One issue or question: its count and quotes, and checking its texts one key at a time."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.analysis.problems.issues import count_issue
from sayso.errors import SaysoError
from sayso.report.insights.fragment import issue_fragment
from sayso.schema import Evidence
from sayso.server.accounts.access import allows
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import macro, render_project, url
from sayso.server.pages.views.insights import as_shown, filters_of, texts_link
from sayso.server.pages.wording import explained
from sayso.server.workspace.insights import checking, live_insights, stored
from sayso.server.workspace.models import Project, Role


@page("insights/issue", "issue", Role.VIEWER)
def issue(request: HttpRequest, project: Project) -> HttpResponse:
    """`was` is the count and its range when the checking began, and `done` has the answers since."""
    sent, filters = _round(request), filters_of(request)
    values: dict[str, Any] = {"job": None, "body": None, "problem": None, "text": None}
    try:
        values["job"] = live_insights.awaited(project, filters)
        if not (values["job"] or stored.is_counted(project)):
            values["job"] = stored.request(project, filters)
        if not values["job"]:
            values |= _counted(request, project, sent)
    except SaysoError as error:
        values["problem"] = explained(error.message)
    return render_project(request, project, "issue", filters=filters, ROUND=checking.ROUND, **sent, **values)


def _counted(request: HttpRequest, project: Project, sent: dict[str, Any]) -> dict[str, Any]:
    filters, may_edit = filters_of(request), allows(project.role, Role.EDITOR)
    corpus = live_insights.corpus_of(project, filters.get("by"))
    [found] = checking.ask(project, corpus, [sent["name"]])
    is_checking = may_edit and "check" in request.GET and len(sent["done"]) < checking.ROUND
    if is_checking and (quote := checking.next_to_check(project, corpus, found, sent["skipped"])):
        return {"text": corpus.predictions[quote.row], "phrase": Evidence(quote.start, quote.end, "")}
    insights, listed = live_insights.insights_of(project, corpus, filters), checking.listed(project, found.name)
    buttons = partial(macro, request, "insight_controls", "issue_buttons", project, filters, may_edit)
    return {
        "body": issue_fragment(
            insights, count_issue(insights, found), texts_link(project, filters), issue_control=buttons
        ),
        "job": stored.recount(project, filters) if listed and not listed.is_question else None,
        "checks": listed.checks.select_related("row").order_by("-id") if listed else (),
    }


@action("insights/checks", "answer-issue", Role.EDITOR)
def answer(request: HttpRequest, project: Project) -> HttpResponse:
    sent = _round(request)
    choice = forms.one_of(["yes", "no", "skip", "undo"], required=True)
    given, row = forms.read(request, answer=choice, row=forms.number()).values()
    if given == "undo" and sent["done"]:
        checking.undo(project, sent["done"][-1])
        sent["done"] = sent["done"][:-1]
    elif given == "skip":
        sent["skipped"] += (row or 0,)
    elif given != "undo":
        sent["done"] += (checking.answer(project, sent["name"], {row or 0: given == "yes"})[0].pk,)
    state = {name: ",".join(map(str, sent[name])) for name in ("was", "done", "skipped")}
    return redirect(url("issue", project.name, name=sent["name"], check=1, **state, **filters_of(request)))


@action("insights/checks/<int:check>/undo", "undo-check", Role.EDITOR)
def undo(request: HttpRequest, project: Project, check: int) -> HttpResponse:
    checking.undo(project, check)
    return go_back(request, "Undid that answer.")


@action("insights/categories", "make-category", Role.EDITOR)
def track(request: HttpRequest, project: Project) -> HttpResponse:
    category = checking.track(project, as_shown(request, project), forms.read(request, name=forms.name())["name"])
    return go_back(request, f"“{category.name}” is now tracked, with its answers. Settings can rename it.")


def _round(request: HttpRequest) -> dict[str, Any]:
    return forms.read(request, name=forms.text(), was=forms.Ids(), done=forms.Ids(), skipped=forms.Ids())
