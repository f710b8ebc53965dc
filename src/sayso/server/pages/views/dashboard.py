"""A project's texts: finding them, reading them, and confirming their labels."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django_htmx.http import trigger_client_event

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.pages.table import PAGE_SIZE, TextTable, table_for
from sayso.server.pages.views.inference import left_out_confidences
from sayso.server.workspace.models import Project, Role, Split, TermKind, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, erasing, exporting, log, search, undoing
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import inferences, names, predicting, versions
from sayso.text.wording import counted


@page("", "dashboard", Role.VIEWER)
def dashboard(request: HttpRequest, project: Project) -> HttpResponse:
    wanted = RowFilter(**forms.read(request, **forms.ROW_FILTER))
    cursor = forms.read(request, after=forms.number(), before=forms.number())
    found = search.find_rows(project, wanted, **cursor, size=PAGE_SIZE)
    sizes = search.split_sizes(project)
    return render_project(
        request,
        project,
        "dashboard",
        table=_table(request, project),
        page=found,
        wanted=wanted,
        filters={name: request.GET[name] for name in (*forms.ROW_FILTER, "columns") if request.GET.get(name)},
        filtered=wanted != RowFilter(),
        count=_count(project, wanted, found, sum(sizes.values())),
        sizes=sizes,
        labelling=inferences.running(project),
        has_versions=project.versions.exclude(status__in=[VersionStatus.FAILED, VersionStatus.STOPPED]).exists(),
    )


def _count(project: Project, wanted: RowFilter, found: search.Page, total: int) -> str:
    if wanted == RowFilter():
        return counted(total, "text")
    count = search.count_rows(project, wanted) if found.next or found.previous else len(found.entries)
    return f"Over {search.MAX_COUNTED:,} texts" if count > search.MAX_COUNTED else counted(count, "text")


@page("export", "export", Role.VIEWER)
def export(request: HttpRequest, project: Project) -> HttpResponse:
    file_format = forms.read(request, format=forms.FILE_FORMAT)["format"]
    file = exporting.export_rows(project, RowFilter(**forms.read(request, **forms.ROW_FILTER)), file_format)
    return FileResponse(file, as_attachment=True, filename=f"{project.name}.{file_format}")


@page("rows/<int:row>", "row", Role.VIEWER)
def details(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    entry, confidences = editing.get_row(project, row), {}
    if entry.prediction and project.deployed_id and project.task == Task.REVIEW:
        # Only what the model found is stored, so how sure it is of the rest has to be asked again.
        version = predicting.deployed_version(project)
        if version.number == entry.version:
            [prediction] = predicting.predict(version, [entry.text], scores=True, from_api=False)
            for name, chance in left_out_confidences(prediction).items():
                confidences[names.present_name(version, TermKind.CATEGORY, name)] = chance
    return render_project(
        request,
        project,
        "details",
        table=table_for(project, project.schema),
        entry=entry,
        confidences=confidences,
        is_measured=versions.is_measured(project, entry.version),
        steps=log.history(project, row),
    )


@action("rows/<int:row>/answer", "answer", Role.EDITOR)
def answer(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    """An empty label takes the confirmation back, and an empty `saw` is a cell that was shown as unconfirmed."""
    sent = forms.read(request, question=forms.name(), label=forms.name(), saw=forms.name(), unlisted=forms.switch())
    question, saw = sent["question"], sent["saw"] or None
    with projects.locked(project):
        forms.require_same_names(request, project)
        # A row that lists what it mentions shows only that the other questions have no label.
        if sent["unlisted"] and question not in editing.get_row(project, row).unknown:
            saw = table_for(project, project.schema).unset
        editing.correct(project, row, {question: sent["label"] or None}, saw={question: saw})
    return row_as_it_is(request, project, row)


@action("rows/<int:row>/confirm", "confirm", Role.EDITOR)
def confirm(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    editing.confirm(project, [row], **forms.read(request, version=forms.number()))
    return row_as_it_is(request, project, row)


@action("rows/<int:row>/no-others", "no-others", Role.EDITOR)
def confirm_no_others(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    with projects.locked(project):
        editing.require_revision(project, row, forms.read(request, revision=forms.number())["revision"])
        unset = table_for(project, project.schema).unset
        editing.correct(project, row, dict.fromkeys(editing.get_row(project, row).unknown, unset))
    return row_as_it_is(request, project, row)


@action("rows/<int:row>/move", "move", Role.EDITOR)
def move(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    split = forms.read(request, split=forms.one_of([Split.TRAIN, Split.TEST], required=True))["split"]
    with_repeats = editing.move(project, [row], split) > 1
    response = row_as_it_is(request, project, row)
    return trigger_client_event(response, "job-ended", after="settle") if with_repeats else response


@action("rows", "change-several", Role.EDITOR)
def change_several(request: HttpRequest, project: Project) -> HttpResponse:
    changes = forms.one_of(["confirm", Split.TRAIN, Split.TEST, "delete"], required=True)
    sent = forms.read(request, row=forms.Several(forms.number(required=True)), change=changes, version=forms.number())
    if not (ids := sent["row"]):
        raise SaysoError("no-rows", "Tick some texts first.")
    if sent["change"] == "delete":
        return _delete(request, project, ids)
    if sent["change"] != "confirm":
        moved = editing.move(project, ids, sent["change"])
        return go_back(request, f"Moved {counted(moved, 'text')} to {sent['change']}.")
    if confirmed := editing.confirm(project, ids, version=sent["version"]):
        messages.success(request, f"Confirmed the model's answers in {counted(confirmed, 'text')}.")
    if confirmed < len(ids):
        left = counted(len(ids) - confirmed, "text")
        messages.info(request, f"Nothing changed in {left}: the model's answer never replaces a confirmed label.")
    return go_back(request)


def _delete(request: HttpRequest, project: Project, ids: Sequence[int]) -> HttpResponse:
    erased = erasing.erase_rows(project, ids)
    if erased.complete:
        return go_back(request, f"Deleted {counted(erased.rows, 'text')} for good.")
    waiting = "Something is reading the database, such as a backup, so a copy stays in its log until that has ended."
    messages.warning(request, f"Deleted {counted(erased.rows, 'text')}. {waiting}")
    return go_back(request)


@action("undo", "undo-change", Role.EDITOR)
def undo(request: HttpRequest, project: Project) -> HttpResponse:
    """With no `change`, her own last edit."""
    chosen = forms.read(request, change=forms.number())["change"]
    undone = undoing.undo(project, undoing.last_edit(project).pk if chosen is None else chosen)
    ids = list(undone.entries.values_list("row", flat=True))
    where = f"text #{ids[0]}" if len(ids) == 1 else counted(len(ids), "text")
    return go_back(request, f"Undid the change to {where}. Whatever was answered since has stayed.")


def _table(request: HttpRequest, project: Project) -> TextTable:
    return table_for(project, project.schema, wants_columns=forms.read(request, columns=forms.switch())["columns"])


@page("rows/<int:row>/cells", "cells", Role.EDITOR)
def row_as_it_is(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    entry, sizes = editing.get_row(project, row), search.split_sizes(project)
    return render_project(request, project, "row", table=_table(request, project), entry=entry, sizes=sizes)
