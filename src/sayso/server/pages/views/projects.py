"""The list of projects, and making one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import trigger_client_event

from sayso.server.accounts import access
from sayso.server.pages import forms
from sayso.server.pages.guard import action, page
from sayso.server.pages.rendering import render, render_project
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.projects import projects


@page("", "projects")
def index(request: HttpRequest) -> HttpResponse:
    visible = access.visible_projects(request.user).select_related("deployed").defer("deployed__info")
    listed = [(project, project.rows.count()) for project in visible.order_by("-id")]
    return render(request, "projects", projects=listed)


@action("projects", "create-project")
def create(request: HttpRequest) -> HttpResponse:
    sent = forms.read(request, title=forms.text(required=True), name=forms.text(), task=forms.TASK)
    name = sent["name"] or projects.free_name(sent["title"])
    project = projects.create_project(name, title=sent["title"], task=sent["task"], owner=request.user)
    return redirect("dashboard", project.name)


@page("jobs/<int:job>", "job-progress", Role.VIEWER)
def job_progress(request: HttpRequest, project: Project, job: int) -> HttpResponse:
    found = project.jobs.filter(pk=job).first()
    if found and found.active and found.status == request.GET.get("status", found.status):
        return render_project(request, project, "progress", job=found)
    return trigger_client_event(HttpResponse(status=204), "job-ended")
