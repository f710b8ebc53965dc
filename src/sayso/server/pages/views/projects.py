"""The list of projects, and making one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django_htmx.http import trigger_client_event

from sayso.server.accounts import access
from sayso.server.pages import forms
from sayso.server.pages.guard import action, page
from sayso.server.pages.rendering import render, render_project
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.projects import projects


@page()
def index(request: HttpRequest) -> HttpResponse:
    visible = access.visible_projects(request.user).select_related("deployed").defer("deployed__info")
    listed = [(project, project.rows.count()) for project in visible.order_by("-id")]
    return render(request, "projects", projects=listed)


@action()
def create(request: HttpRequest) -> HttpResponse:
    sent = forms.read(request, title=forms.text(required=True), name=forms.text(), task=forms.TASK)
    name = sent["name"] or _free_name(sent["title"])
    project = projects.create_project(name, title=sent["title"], task=sent["task"] or None, owner=request.user)
    return redirect("dashboard", project.name)


def _free_name(title: str) -> str:
    stem = slugify(title.replace("_", " "))[:50].strip("-_") or "project"
    taken = set(Project.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)


@page(Role.VIEWER)
def job_progress(request: HttpRequest, project: Project, job: int) -> HttpResponse:
    found = project.jobs.filter(pk=job).first()
    if found and found.active:
        return render_project(request, project, "progress", job=found)
    return trigger_client_event(HttpResponse(status=204), "job-ended")
