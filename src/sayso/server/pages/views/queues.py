"""The two queues that improve a model, one text at a time: what to label next, and likely label mistakes."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.schema import Task
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.pages.table import table_for
from sayso.server.workspace.models import Project, Queue, Role
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import queues
from sayso.server.workspace.rows import editing, search, vocabulary


@page(Role.EDITOR)
def next_item(request: HttpRequest, project: Project, queue: str) -> HttpResponse:
    item, entry = next(iter(queues.waiting(project, queue, limit=1)), (None, None))
    return render_project(
        request,
        project,
        queue.replace("-", "_"),
        tab=queue,
        table=table_for(project, project.schema),
        job=queues.latest_job(project, queue),
        item=item,
        entry=entry,
        waiting=queues.size(project, queue),
        sizes=search.split_sizes(project),
    )


@action(Role.EDITOR)
def fill(request: HttpRequest, project: Project) -> HttpResponse:
    queue = forms.read(request, queue=forms.one_of(list(Queue), required=True))["queue"]
    queues.start(project, queue)
    return redirect(queue, project.name)


@action(Role.EDITOR)
def label(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    """A category that the form did not ask about stays unknown."""
    with projects.locked(project):
        if project.task == Task.REVIEW:
            sent = forms.read(request, **{f"answer:{name}": forms.name() for name in project.categories})
            cells = {field.removeprefix("answer:"): [given] for field, given in sent.items() if given}
        else:
            cells = {"": _chosen_labels(request, project)}
        editing.correct(project, row, cells)
    return redirect("label-next", project.name)


def _chosen_labels(request: HttpRequest, project: Project) -> list[str]:
    sent = forms.read(request, label=forms.Several(forms.name()), typed=forms.text(), is_new=forms.switch())
    if not sent["is_new"]:
        return list(sent["label"])
    vocabulary.add_label(project, sent["typed"])
    return [*(sent["label"] if project.task == Task.MULTI_LABEL else ()), sent["typed"]]


@action(Role.EDITOR)
def accept(request: HttpRequest, project: Project, item: int) -> HttpResponse:
    queues.accept(project, item)
    return go_back(request)


@action(Role.EDITOR)
def dismiss(request: HttpRequest, project: Project, item: int) -> HttpResponse:
    queues.dismiss(project, item)
    return go_back(request)
