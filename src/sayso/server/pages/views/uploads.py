"""A file's way into a project: sent, previewed, applied, and perhaps undone."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.analysis.collection.columns import Columns
from sayso.errors import SaysoError
from sayso.schema import Prediction
from sayso.server import limits
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project, url
from sayso.server.pages.table import entry_of_example, table_for
from sayso.server.pages.wording import as_field, explained
from sayso.server.weekly.options import routine_of
from sayso.server.workspace.insights import first_answer, live_insights
from sayso.server.workspace.models import Project, Role, Split, Upload, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.contents import Contents
from sayso.server.workspace.uploads.effects import RANDOM, UploadOptions
from sayso.tables.dates import DateOrder
from sayso.tables.options import ReadOptions
from sayso.tables.table import open_table
from sayso.text.wording import counted

ROWS_PREVIEWED = 6
TEXT_ALONE = " "  # in place of an id column; no heading is blank


@page("uploads", "uploads", Role.EDITOR)
def index(request: HttpRequest, project: Project) -> HttpResponse:
    split = forms.read(request, split=forms.DESTINATION)["split"] or RANDOM
    return render_project(request, project, "uploads", uploads=project.uploads.order_by("-id"), split=split)


@action("new-from-file", "project-from-file")
@transaction.atomic
def start_project(request: HttpRequest) -> HttpResponse:
    title = Path(forms.sent_file(request).name or "").stem[: limits.MAX_NAME_LENGTH]
    return stage(request, projects.create_project(projects.free_name(title), title=title, owner=request.user))


@action("uploads/new", "stage", Role.EDITOR)
def stage(request: HttpRequest, project: Project) -> HttpResponse:
    split = forms.read(request, split=forms.DESTINATION)["split"]
    upload = uploads.stage(project, forms.sent_file(request))
    if split in (None, RANDOM) and not project.labels and uploads.is_raw(upload):
        split = Split.UNLABELLED
    return redirect(url("preview", project.name, upload.pk, split=split))


@page("uploads/<int:upload>", "preview", Role.EDITOR)
def preview(request: HttpRequest, project: Project, upload: int) -> HttpResponse:
    staged = uploads.get_upload(project, upload)
    if staged.status != UploadStatus.PREVIEW:
        return redirect("uploads", project.name)
    if staged.choices and not request.GET:
        return redirect(f"{request.path}?{staged.choices}")
    reading, options = _choices(request)
    project.uploads.filter(pk=upload, status=UploadStatus.PREVIEW).update(choices=request.GET.urlencode())
    values: dict[str, Any] = {"header": [], "understood": None, "problem": None, "texts_alone": False, "meanings": None}
    try:
        with open_table(uploads.path_of(staged), reading, name=staged.name) as table:
            values["header"] = table.header
        values |= _understood(staged, reading, options)
        if options.split == Split.UNLABELLED:
            values |= _columns(request, project, values["understood"])
    except SaysoError as error:
        values |= {"problem": explained(error.message), "texts_alone": error.code == "no-labels"}
    return render_project(
        request, project, "preview", upload=staged, chosen=reading, joining=options, split=options.split, **values
    )


def _understood(upload: Upload, reading: ReadOptions, options: UploadOptions) -> dict[str, Any]:
    found = uploads.preview(upload, reading, options)
    dataset, check = found.contents.dataset, found.contents.check
    examples = dataset.examples if dataset else found.contents.unlabelled
    return {
        "understood": found.contents,
        "effects": found.effects,
        "consequences": [each.to_dict(as_field) for each in found.findings],
        "table": table_for(upload.project, dataset.schema if dataset else None),
        "entries": [entry_of_example(example) for example in examples[:ROWS_PREVIEWED]],
        "findings": [each.to_dict(as_field) for each in check.findings] if check else [],
    }


def _columns(request: HttpRequest, project: Project, contents: Contents) -> dict[str, Any]:
    """Which columns the insights will take for the date and the rating."""
    columns = Columns([Prediction(one.row, one.text, (), columns=one.columns) for one in contents.unlabelled])
    found = {"date_column": columns.date(None), "rating_column": columns.rating(None)}
    chosen = project.preferences.get("insights", {}) | _meanings(request)
    return {"meanings": found, "meant": chosen, "others": columns.names, "NO_COLUMN": live_insights.NO_COLUMN}


def _meanings(request: HttpRequest) -> dict[str, str]:
    sent = request.POST or request.GET
    return forms.read(request, **{name: forms.name() for name in ("date_column", "rating_column") if name in sent})


@action("uploads/<int:upload>/apply", "apply", Role.EDITOR)
def apply(request: HttpRequest, project: Project, upload: int) -> HttpResponse:
    staged = uploads.get_upload(project, upload)
    done = uploads.apply(staged, *_choices(request), saw=forms.read(request, saw=forms.number())["saw"] or 0)
    if meanings := _meanings(request):
        saved = project.preferences.get("insights", {}) | meanings
        projects.update_project(project, preferences=project.preferences | {"insights": saved})
    matched = f", and matched {staged.merged:,} with texts that were here" if staged.merged else ""
    messages.success(request, f"Added {counted(staged.added, 'text')} from {staged.name}{matched}.")
    if done.effects.deleted:
        messages.info(request, f"Left out {counted(done.effects.deleted, 'text')} that had been deleted for good.")
    if changed := done.effects.cells["changed"]:
        messages.warning(request, f"It changed {counted(changed, 'label')}. The Upload page can undo it.")
    if project.deployed_id and staged.split == Split.UNLABELLED and routine_of(project).watch:
        return redirect("weekly", project.name)
    return redirect("insights" if first_answer.applies(project) else "dashboard", project.name)


@action("uploads/<int:upload>/discard", "discard", Role.EDITOR)
def discard(request: HttpRequest, project: Project, upload: int) -> HttpResponse:
    uploads.discard(uploads.get_upload(project, upload))
    return redirect("uploads", project.name)


@action("uploads/<int:upload>/undo", "undo", Role.EDITOR)
def undo(request: HttpRequest, project: Project, upload: int) -> HttpResponse:
    applied = uploads.get_upload(project, upload)
    uploads.undo(applied)
    return go_back(
        request, f"Undid the upload of {applied.name}. What people or later files have changed since has stayed."
    )


def _choices(request: HttpRequest) -> tuple[ReadOptions, UploadOptions]:
    given = {name: value for name, value in forms.read(request, **forms.READ_OPTIONS).items() if value}
    # The form ticks the columns that were guessed. Left as they are, they are guessed again for the other choices.
    if set(given.get("label_columns", ())) == set(forms.read(request, guessed=forms.Several(forms.name()))["guessed"]):
        given.pop("label_columns", None)
    switches = {one.name: forms.switch() for one in fields(UploadOptions) if one.default is False}
    sent = forms.read(
        request, split=forms.DESTINATION, date_order=forms.one_of(DateOrder), id_column=forms.name(), **switches
    )
    if sent["id_column"] == TEXT_ALONE:
        sent |= {"id_column": None, "text_alone": True}
    return ReadOptions(**given), UploadOptions(**{name: value for name, value in sent.items() if value})
