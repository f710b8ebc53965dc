"""A project's settings: its title, names, members and keys."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.server.accounts import access, invitations, keys
from sayso.server.comprehend.keys import list_access_keys
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.workspace.models import Action, Project, Role, TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log, terms
from sayso.text.sentiment_words import Tone

_KIND = forms.one_of(TermKind, required=True)


@page("settings", "settings", Role.VIEWER)
def settings(request: HttpRequest, project: Project, *, new_key: str = "", new_link: str = "") -> HttpResponse:
    return render_project(
        request,
        project,
        "settings",
        members=project.members.select_related("user").order_by("user__username"),
        invitations=invitations.open_invitations(project),
        keys=keys.list_keys(project),
        older_keys=keys.without_a_maker(project),
        access_keys=list_access_keys() if request.user.is_superuser else [],
        server=invitations.public_address(request, "/").rstrip("/"),
        merges=_merges(project),
        new_key=new_key,
        new_link=new_link,
    )


def _merges(project: Project) -> list[tuple[Action, str, str | None]]:
    """Those that can be undone, each with the names of its source and its target."""

    def name(action: Action, side: str) -> Any:
        key = action.details[side]
        return key and project.vocabulary.term(TermKind(action.details["kind"]), key).name

    standing = project.actions.filter(kind__in=log.RETIRING, undone=False).order_by("-id")
    return [(action, name(action, "source"), name(action, "target")) for action in standing]


@action("settings/update", "update-project", Role.OWNER)
def update(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, title=forms.text(), keep_api_texts=forms.switch(), task=forms.TASK)
    if task := sent.pop("task"):
        terms.set_task(project, task)
    projects.update_project(project, **sent)
    return go_back(request, "Saved.")


@action("settings/members", "set-member", Role.OWNER)
@action("settings/members/add", "add-member", Role.OWNER, is_new=True)
def set_member(request: HttpRequest, project: Project, is_new: bool = False) -> HttpResponse:
    sent = forms.read(request, user_name=forms.text(required=True), role=forms.ROLE)
    (access.add_member if is_new else access.set_member)(project, access.user_named(sent["user_name"]), sent["role"])
    return go_back(request, f"{sent['user_name']} now has the role of {sent['role']}.")


@action("settings/members/remove", "remove-member", Role.OWNER)
def remove_member(request: HttpRequest, project: Project) -> HttpResponse:
    user = access.user_named(forms.read(request, user_name=forms.text(required=True))["user_name"])
    access.remove_member(project, user)
    messages.success(request, f"{user.username} is removed, and any key that they may have made here is revoked.")
    return redirect("projects") if user == request.user else go_back(request)


@action("settings/invitations", "invite", Role.OWNER)
def invite(request: HttpRequest, project: Project) -> HttpResponse:
    path = invitations.invite(project=project, role=forms.read(request, role=forms.ROLE)["role"], by=request.user)
    return settings(request, project, new_link=invitations.public_address(request, path))


@action("settings/invitations/<int:invitation>/withdraw", "withdraw", Role.OWNER)
def withdraw_invitation(request: HttpRequest, project: Project, invitation: int) -> HttpResponse:
    invitations.withdraw(project, invitation)
    return go_back(request, "That link no longer works.")


@action("settings/keys", "create-key", Role.OWNER)
def create_key(request: HttpRequest, project: Project) -> HttpResponse:
    _, secret = keys.create_key(project, by=request.user, **forms.read(request, name=forms.text(), role=forms.ROLE))
    return settings(request, project, new_key=secret)


@action("settings/keys/<int:key>/revoke", "revoke-key", Role.OWNER)
def revoke_key(request: HttpRequest, project: Project, key: int) -> HttpResponse:
    keys.revoke_key(project, key)
    return go_back(request, "The key is revoked.")


@action("settings/delete", "delete-project", Role.OWNER)
def delete(request: HttpRequest, project: Project) -> HttpResponse:
    if forms.read(request, name=forms.text())["name"] != project.name:
        message = "Nothing was deleted. To delete the project, type its name: {name}"
        raise SaysoError("not-confirmed", message, name=project.name)
    projects.delete_project(project)
    messages.success(request, f"Deleted {project.title}.")
    return redirect("projects")


@action("settings/names", "add-name", Role.EDITOR)
def add_name(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, kind=_KIND, name=forms.text(required=True))
    if project.vocabulary.find(kind := sent["kind"], sent["name"], former=False):
        raise terms.name_taken(terms.named(project, kind, sent["name"]))
    return go_back(request, f"Added the {kind} “{terms.add(project, kind, sent['name']).name}”.")


@action("settings/names/rename", "rename", Role.EDITOR)
def rename(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.text(required=True))
    terms.rename(project, sent["kind"], sent["old"], sent["new"])
    return go_back(request, f"Renamed “{sent['old']}” to “{sent['new']}”.")


@action("settings/names/tones", "set-tones", Role.EDITOR)
def set_tones(request: HttpRequest, project: Project) -> HttpResponse:
    with projects.locked(project):
        labels = project.vocabulary.labels
        for key, tone in forms.read(request, **{f"tone:{key}": forms.one_of(Tone) for key in labels}).items():
            name = labels[key.removeprefix("tone:")]
            if key in request.POST and tone != project.vocabulary.tones.get(name):
                terms.update(project, TermKind.LABEL, name, tone=tone)
    return go_back(request, "Saved the tones.")


@page("settings/names/preview", "preview-merge", Role.EDITOR)
def preview_merge(request: HttpRequest, project: Project) -> HttpResponse:
    """With nothing to merge into, it is a deletion."""
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.name())
    counts = terms.count_merge(project, sent["kind"], sent["old"], sent["new"] or None)
    return render_project(request, project, "merge", counts=counts, **sent)


@action("settings/names/merge", "merge", Role.EDITOR)
def merge(request: HttpRequest, project: Project) -> HttpResponse:
    keep = forms.one_of(["target", "source", "neither"])
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.name(), keep=keep)
    with projects.locked(project):
        forms.require_same_names(request, project)
        terms.merge(project, sent["kind"], sent["old"], sent["new"] or None, sent["keep"])
    done = f"Merged “{sent['old']}” into “{sent['new']}”" if sent["new"] else f"Deleted “{sent['old']}”"
    messages.success(request, f"{done}. You can undo it below.")
    return redirect("settings", project.name)
