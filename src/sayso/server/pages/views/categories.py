"""From texts with no labels to a first model: the proposed categories, and what a person makes of them."""

import re
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.schema import Category
from sayso.server.errors import Conflict
from sayso.server.pages import forms
from sayso.server.pages.guard import action, page
from sayso.server.pages.rendering import render_project
from sayso.server.pages.wording import explained
from sayso.server.workspace.insights import proposals
from sayso.server.workspace.insights.proposals import ProposedCategory
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import training

KEEP, DROP = "keep", "drop"  # any other choice is the number of the proposal to merge into


@page("categories", "categories", Role.EDITOR)
def proposed(request: HttpRequest, project: Project, problem: str = "", *, is_stale: bool = False) -> HttpResponse:
    job = proposals.latest_job(project)
    return render_project(
        request,
        project,
        "categories",
        job=job,
        proposal=proposals.proposal_of(job),
        has_texts=project.rows.exists(),
        typed={"added": request.POST.get("added", "")} if is_stale else request.POST,
        problem=problem,
    )


@action("categories/discover", "discover", Role.EDITOR)
def discover(request: HttpRequest, project: Project) -> HttpResponse:
    proposals.start(project)
    return redirect("categories", project.name)


@action("categories/adopt", "adopt", Role.EDITOR)
def adopt(request: HttpRequest, project: Project) -> HttpResponse:
    try:
        with projects.locked(project):
            sent = forms.read(request, job=forms.number(), task=forms.TASK, added=forms.text())
            job = proposals.latest_job(project)
            if sent["job"] != (job and job.pk):
                raise Conflict("stale", "Categories were proposed afresh after this page opened. Read them again.")
            offered = proposals.offered(project)
            chosen = [*_kept(request, offered), *_typed(sent["added"])]
            if chosen or not project.deployed_id:
                proposals.adopt(project, chosen or project.vocabulary.described, sent["task"])
                training.start_training(project, quick=True, deploy=True)
            proposals.remember(project, offered)
    except SaysoError as error:
        project.refresh_from_db()
        # Drawn again and not redirected to, so that what she typed is not lost.
        return proposed(request, project, problem=explained(error.message), is_stale=error.code == "stale")
    return redirect("insights", project.name)


def _kept(request: HttpRequest, offered: tuple[ProposedCategory, ...]) -> list[Category]:
    """One that is merged takes the name of the one that it joins, and comes after it."""
    choice = forms.one_of([KEEP, DROP, *map(str, range(len(offered)))], required=True)
    edited, choices = [], []
    for at, proposal in enumerate(offered):
        fields = {f"name{at}": forms.text(), f"description{at}": forms.text(), f"choice{at}": choice}
        name, description, chosen = forms.read(request, **fields).values()
        edited.append(Category(name, description, proposal.examples))
        choices.append(chosen)
    kept = [one for one, chosen in zip(edited, choices, strict=True) if chosen == KEEP]
    for one, chosen in zip(edited, choices, strict=True):
        if chosen.isdigit():
            if choices[int(chosen)] != KEEP:
                message = "“{source}” is to be merged into “{target}”, which is not kept. Choose one that is."
                raise SaysoError("bad-merge", message, source=one.name, target=edited[int(chosen)].name)
            kept.append(replace(one, name=edited[int(chosen)].name))
    return kept


def _typed(lines: str) -> list[Category]:
    """A name on each line, and after a colon what it means."""
    parts = (re.split("[:：]", line, maxsplit=1) for line in lines.splitlines() if line.strip())
    return [Category(name.strip(), "".join(description)) for name, *description in parts]
