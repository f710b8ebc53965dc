"""A project's settings: its title, names, members and keys."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.server.accounts import access, invitations, keys
from sayso.server.comprehend.keys import list_access_keys
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import vocabulary

_KIND = forms.one_of(["label", "category"], required=True)


@page(Role.VIEWER)
def settings(request: HttpRequest, project: Project) -> HttpResponse:
    return _settings(request, project)


def _settings(request: HttpRequest, project: Project, *, new_key: str = "", new_link: str = "") -> HttpResponse:
    return render_project(
        request,
        project,
        "settings",
        members=project.members.select_related("user").order_by("user__username"),
        invitations=invitations.open_invitations(project),
        keys=keys.list_keys(project),
        access_keys=list_access_keys() if request.user.is_superuser else [],
        server=invitations.public_address(request, "/").rstrip("/"),
        new_key=new_key,
        new_link=new_link,
    )


@action(Role.OWNER)
def update(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, title=forms.text(), keep_api_texts=forms.switch(), task=forms.TASK)
    if task := sent.pop("task"):
        vocabulary.set_task(project, task)
    projects.update_project(project, **sent)
    return go_back(request, "Saved.")


@action(Role.EDITOR)
def add_name(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, kind=_KIND, name=forms.text(required=True))
    (vocabulary.add_label if sent["kind"] == "label" else vocabulary.add_category)(project, sent["name"])
    return go_back(request, f"Added the {sent['kind']} “{sent['name']}”.")


@action(Role.EDITOR)
def rename(request: HttpRequest, project: Project) -> HttpResponse:
    """A merge cannot be undone, so a new name that is taken must not become one by accident."""
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.text(required=True), merge=forms.switch())
    is_label, old, new = sent["kind"] == "label", sent["old"], sent["new"]
    with projects.locked(project):
        if old == new:
            raise SaysoError("same-name", "Both names are “{old}”. Choose two that differ.", old=old)
        if new in (project.labels if is_label else project.categories) and not sent["merge"]:
            message = "There is a {kind} called “{new}” already. To join the two, merge them."
            raise SaysoError("name-taken", message, kind=sent["kind"], new=new)
        (vocabulary.rename_label if is_label else vocabulary.rename_category)(project, old, new)
    return go_back(request, f"Merged “{old}” into “{new}”." if sent["merge"] else f"Renamed “{old}” to “{new}”.")


@action(Role.OWNER)
def set_member(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, user_name=forms.text(required=True), role=forms.ROLE)
    access.set_member(project, access.user_named(sent["user_name"]), sent["role"])
    return go_back(request, f"{sent['user_name']} now has the role of {sent['role']}.")


@action(Role.OWNER)
def remove_member(request: HttpRequest, project: Project) -> HttpResponse:
    user = access.user_named(forms.read(request, user_name=forms.text(required=True))["user_name"])
    access.remove_member(project, user)
    messages.success(request, f"{user.username} is no longer a member of {project.title}.")
    return redirect("projects") if user == request.user else go_back(request)


@action(Role.OWNER)
def invite(request: HttpRequest, project: Project) -> HttpResponse:
    path = invitations.invite(project=project, role=forms.read(request, role=forms.ROLE)["role"], by=request.user)
    return _settings(request, project, new_link=invitations.public_address(request, path))


@action(Role.OWNER)
def withdraw_invitation(request: HttpRequest, project: Project, invitation: int) -> HttpResponse:
    invitations.withdraw(project, invitation)
    return go_back(request, "That link no longer works.")


@action(Role.OWNER)
def create_key(request: HttpRequest, project: Project) -> HttpResponse:
    _, secret = keys.create_key(project, **forms.read(request, name=forms.text(), role=forms.ROLE))
    return _settings(request, project, new_key=secret)


@action(Role.OWNER)
def revoke_key(request: HttpRequest, project: Project, key: int) -> HttpResponse:
    keys.revoke_key(project, key)
    return go_back(request, "The key is revoked.")


@action(Role.OWNER)
def delete(request: HttpRequest, project: Project) -> HttpResponse:
    if forms.read(request, name=forms.text())["name"] != project.name:
        message = "Nothing was deleted. To delete the project, type its name: {name}"
        raise SaysoError("not-confirmed", message, name=project.name)
    projects.delete_project(project)
    messages.success(request, f"Deleted {project.title}.")
    return redirect("projects")
