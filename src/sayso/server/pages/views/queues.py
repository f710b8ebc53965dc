"""The queues that improve a model, one text at a time: what to label next, random texts, and likely mistakes."""

import json
from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.serialization import from_json
from sayso.server.errors import Conflict
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project, url
from sayso.server.pages.table import table_for
from sayso.server.pages.wording import explained
from sayso.server.workspace.models import Project, Queue, Role, TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.rows import editing, search, terms

STEPS_BACK = 50


@page("label-next", "label-next", Role.EDITOR, queue="label-next")
@page("random", "random", Role.EDITOR, queue="random")
@page("mistakes", "mistakes", Role.EDITOR, queue="mistakes")
def next_item(request: HttpRequest, project: Project, queue: str) -> HttpResponse:
    """`row` shows a text again, with what has been confirmed for it."""
    item, entry = queues.hand_out(project, queue, request.user.pk) or (None, None)
    if queue in queues.ORIGINS and (row := forms.read(request, row=forms.number())["row"]):
        entry = editing.get_row(project, row)
        item = project.queue_items.filter(queue=queue, row=row, dismissed=False).first()
    sample = {}
    if queue == Queue.RANDOM:
        sample = {"checked": sampling.checked(project), "sample_size": sampling.usual_size(project)}
    return render_project(
        request,
        project,
        queue.replace("-", "_"),
        tab=queue,
        table=table_for(project, project.schema),
        job=queues.latest_job(project, queue),
        item=item,
        entry=entry,
        suggested=queues.suggestion(project, item) if item else [],
        previous=_previous(request, project, queue, entry.id if entry else None),
        waiting=queues.size(project, queue),
        sizes=search.split_sizes(project),
        **sample,
    )


@action("queues", "fill-queue", Role.EDITOR)
def fill(request: HttpRequest, project: Project) -> HttpResponse:
    queue = forms.read(request, queue=forms.one_of(map(str, Queue), required=True))["queue"]
    if queue == Queue.RANDOM:
        sampling.draw(project, **forms.read(request, count=forms.number()))
    else:
        queues.start(project, queue)
    return redirect(queue, project.name)


@action("label-next/<int:row>", "label-row", Role.EDITOR)
@action("random/<int:row>", "label-random", Role.EDITOR, queue="random")
def label(request: HttpRequest, project: Project, row: int, queue: str = "label-next") -> HttpResponse:
    """`saw` has each question that the form asked, with the answer that was confirmed then."""
    try:
        with projects.locked(project):
            forms.require_same_names(request, project)
            saw = _seen(request, project)
            given = _answers(request, project, saw)
            changed = {question: answer for question, answer in given.items() if answer != saw.get(question)}
            editing.correct(project, row, changed, saw=dict.fromkeys(changed) | saw, origin=queues.ORIGINS[queue])
    except Conflict as error:
        messages.error(request, explained(error.message))
        return redirect(url(queue, project.name, row=row))
    return _on_to_the_next(request, project, queue, row)


def _seen(request: HttpRequest, project: Project) -> dict[str, str | None]:
    nothing = dict.fromkeys(project.vocabulary.questions.values())
    try:
        return from_json(dict[str, str | None], json.loads(request.POST["saw"])) if "saw" in request.POST else nothing
    except (ValueError, RecursionError):
        raise SaysoError("bad-field", "The form is damaged. Reload the page.") from None


def _answers(request: HttpRequest, project: Project, asked: Iterable[str]) -> editing.Answers:
    if project.task == Task.REVIEW:
        sent = forms.read(request, **{f"answer:{name}": forms.name() for name in asked})
        return {field.removeprefix("answer:"): given for field, given in sent.items() if given}
    sent = forms.read(request, label=forms.Several(forms.name()), typed=forms.text(), is_new=forms.switch())
    new = [terms.add(project, TermKind.LABEL, sent["typed"]).name] if sent["is_new"] else []
    if project.task == Task.MULTI_LABEL:
        return dict.fromkeys(asked, "absent") | dict.fromkeys([*sent["label"], *new], "present")
    if not (new or sent["label"]):
        raise SaysoError("no-label", "Choose a label first, or skip the text.")
    return editing.all_labels(project, new or sent["label"])


def _on_to_the_next(request: HttpRequest, project: Project, queue: str, row: int) -> HttpResponse:
    trail = [one for one in request.session.get(f"{queue}:{project.pk}", []) if one != row]
    request.session[f"{queue}:{project.pk}"] = [*trail[-STEPS_BACK:], row]
    return redirect(queue, project.name)


def _previous(request: HttpRequest, project: Project, queue: str, row: int | None) -> int | None:
    """The text that she saved or skipped before this one."""
    trail = request.session.get(f"{queue}:{project.pk}", [])
    earlier = trail[: trail.index(row)] if row in trail else trail
    present = set(project.rows.filter(pk__in=earlier).values_list("id", flat=True))
    return next((one for one in reversed(earlier) if one in present), None)


@action("queues/<int:item>/accept", "accept", Role.EDITOR)
def accept(request: HttpRequest, project: Project, item: int) -> HttpResponse:
    queues.accept(project, item)
    return go_back(request)


@action("queues/<int:item>/dismiss", "dismiss", Role.EDITOR)
def dismiss(request: HttpRequest, project: Project, item: int) -> HttpResponse:
    dismissed = queues.dismiss(project, item)
    if dismissed.queue in queues.ORIGINS:
        return _on_to_the_next(request, project, dismissed.queue, dismissed.row_id)
    return go_back(request)
