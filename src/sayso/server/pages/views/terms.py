"""The part of Settings that changes a project's categories and labels."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.models.vocabulary import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.text.sentiment_words import Tone

_KIND = forms.one_of(TermKind, required=True)


@action("settings/names", "add-name", Role.EDITOR)
def add(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, kind=_KIND, name=forms.text(required=True))
    if project.vocabulary.find(kind := TermKind(sent["kind"]), sent["name"], former=False):
        raise terms.name_taken(terms.named(project, kind, sent["name"]))
    return go_back(request, f"Added the {kind} “{terms.add(project, kind, sent['name']).name}”.")


@action("settings/names/rename", "rename", Role.EDITOR)
def rename(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.text(required=True))
    terms.rename(project, TermKind(sent["kind"]), sent["old"], sent["new"])
    return go_back(request, f"Renamed “{sent['old']}” to “{sent['new']}”.")


@action("settings/names/tones", "set-tones", Role.EDITOR)
def set_tones(request: HttpRequest, project: Project) -> HttpResponse:
    with projects.locked(project):
        labels = project.vocabulary.labels
        for key, tone in forms.read(request, **{f"tone:{key}": forms.one_of(Tone) for key in labels}).items():
            name = labels[key.removeprefix("tone:")]
            if key in request.POST and (tone or None) != project.vocabulary.tones.get(name):
                terms.update(project, TermKind.LABEL, name, tone=Tone(tone) if tone else None)
    return go_back(request, "Saved the tones.")


@page("settings/names/preview", "preview-merge", Role.EDITOR)
def preview_merge(request: HttpRequest, project: Project) -> HttpResponse:
    """With nothing to merge into, it is a deletion."""
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.name())
    counts = terms.count_merge(project, TermKind(sent["kind"]), sent["old"], sent["new"] or None)
    return render_project(request, project, "merge", counts=counts, **sent)


@action("settings/names/merge", "merge", Role.EDITOR)
def merge(request: HttpRequest, project: Project) -> HttpResponse:
    keep = forms.one_of(["target", "source", "neither"])
    sent = forms.read(request, kind=_KIND, old=forms.name(), new=forms.name(), keep=keep)
    with projects.locked(project):
        forms.require_same_names(request, project)
        terms.merge(project, TermKind(sent["kind"]), sent["old"], sent["new"] or None, sent["keep"] or None)
    done = f"Merged “{sent['old']}” into “{sent['new']}”" if sent["new"] else f"Deleted “{sent['old']}”"
    messages.success(request, f"{done}. You can undo it below.")
    return redirect("settings", project.name)
