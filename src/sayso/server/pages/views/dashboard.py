"""A project's texts: finding them, reading them, and confirming their labels."""

from django.http import FileResponse, HttpRequest, HttpResponse

from sayso.errors import SaysoError
from sayso.report.rendering import counted
from sayso.schema import Task
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.pages.table import PAGE_SIZE, TextTable, table_for
from sayso.server.pages.views.inference import left_out_confidences
from sayso.server.workspace.models import Project, Role, Split, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, erasing, exporting, search
from sayso.server.workspace.rows.reading import Entry
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import inferences, predicting


@page(Role.VIEWER)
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


@page(Role.VIEWER)
def export(request: HttpRequest, project: Project) -> HttpResponse:
    file_format = forms.read(request, format=forms.FILE_FORMAT)["format"]
    file = exporting.export_rows(project, RowFilter(**forms.read(request, **forms.ROW_FILTER)), file_format)
    return FileResponse(file, as_attachment=True, filename=f"{project.name}.{file_format}")


@page(Role.VIEWER)
def details(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    entry, confidences = editing.get_row(project, row), {}
    if entry.prediction and project.deployed_id and project.task == Task.REVIEW:
        # Only what the model found is stored, so how sure it is of the rest has to be asked again.
        version = predicting.deployed_version(project)
        if version.number == entry.version:
            [prediction] = predicting.predict(version, [entry.text], scores=True, from_api=False)
            found = left_out_confidences(prediction)
            confidences = {project.present_name((name, ""))[0]: chance for name, chance in found.items()}
    return render_project(
        request, project, "details", table=table_for(project, project.schema), entry=entry, confidences=confidences
    )


@action(Role.EDITOR)
def answer(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    """An empty label takes the confirmation back."""
    sent = forms.read(request, question=forms.name(), label=forms.name())
    labels = [sent["label"]] if sent["label"] else None
    with projects.locked(project):
        if labels and project.task == Task.MULTI_LABEL:
            labels = _labels_after(project, editing.get_row(project, row), sent["question"], sent["label"])
        entry = editing.correct(project, row, {sent["question"] if project.task == Task.REVIEW else "": labels})
    return _row(request, project, entry)


def _labels_after(project: Project, entry: Entry, question: str, given: str) -> list[str]:
    """A text's labels are confirmed together, so what the model found stands where nobody has said otherwise."""
    cells = table_for(project, project.schema).cells(entry)
    answers = {cell.question: cell.confirmed or cell.inferred for cell in cells} | {question: given}
    return [label for label, said in answers.items() if said == "present"]


@action(Role.EDITOR)
def confirm(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    return _row(request, project, editing.confirm(project, row))


@action(Role.EDITOR)
def move(request: HttpRequest, project: Project, row: int) -> HttpResponse:
    split = forms.read(request, split=forms.one_of([Split.TRAIN, Split.TEST], required=True))["split"]
    return _row(request, project, editing.move(project, row, split))


@action(Role.EDITOR)
def change_several(request: HttpRequest, project: Project) -> HttpResponse:
    changes = forms.one_of(["confirm", Split.TRAIN, Split.TEST, "delete"], required=True)
    sent = forms.read(request, row=forms.Several(forms.number(required=True)), change=changes)
    if not sent["row"]:
        raise SaysoError("no-rows", "Tick some texts first.")
    if sent["change"] == "delete":
        return go_back(request, f"Deleted {counted(erasing.erase_rows(project, sent['row']), 'text')} for good.")
    with projects.locked(project):
        for row in sent["row"]:
            if sent["change"] == "confirm":
                editing.confirm(project, row)
            else:
                editing.move(project, row, sent["change"])
    texts = counted(len(sent["row"]), "text")
    return go_back(
        request, f"Confirmed {texts}." if sent["change"] == "confirm" else f"Moved {texts} to {sent['change']}."
    )


def _table(request: HttpRequest, project: Project) -> TextTable:
    return table_for(project, project.schema, wants_columns=forms.read(request, columns=forms.switch())["columns"])


def _row(request: HttpRequest, project: Project, entry: Entry) -> HttpResponse:
    return render_project(request, project, "row", table=_table(request, project), entry=entry)
