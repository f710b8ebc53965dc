from typing import Annotated, Any, Literal

from django.http import FileResponse, HttpRequest
from ninja import Query, Router, Status
from pydantic import Field

from sayso.schema import Task
from sayso.server import limits
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import A_FILE, Body, FileFormat, Id, Listing, Paging, RowJson, Shape
from sayso.server.request_size import check_size
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, erasing, exporting, search
from sayso.server.workspace.rows.exporting import entry_to_dict
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import inferences

router = Router(tags=["rows"])

Revision = Annotated[int | None, Field(description="As it was read. If the row has changed since, the answer is 409.")]


class Filter(Shape):
    search: str = Field("", max_length=1000)
    split: Literal["train", "test", "unlabelled"] | None = None
    category: str = ""
    label: str = ""
    inferred: bool = Field(False, description="Look for the category and label in the model's answers.")
    disagrees: bool = False
    confidence_below: float | None = Field(
        None, ge=0, le=1, description="Also finds texts whose novelty is above 0.95."
    )
    upload: Id | None = None

    def wanted(self) -> RowFilter:
        return RowFilter(**self.model_dump(exclude_none=True))


class TextsJson(Body):
    texts: list[str]


class CellValues(Body):
    categories: dict[str, str | None] = Field(
        {}, description='For reviews: a label, "NONE", or null for unknown. Multi-label: "present", "absent" or null.'
    )
    labels: list[str] | None = Field(None, description="For classifiers: all of the row's labels.")

    def answers(self, project: Project) -> editing.Answers:
        """A classifier's whole row also goes by the empty name, under which null takes all its labels back."""
        cells = dict(self.categories)
        whole = {} if self.labels is None else editing.all_labels(project, self.labels)
        if "" in cells and project.task != Task.REVIEW:
            label = cells.pop("")
            unknown = dict.fromkeys(project.vocabulary.questions.values())
            whole = whole or (unknown if label is None else editing.all_labels(project, [label]))
        return {**whole, **cells}


class Correction(CellValues):
    split: Literal["train", "test"] | None = None
    saw: CellValues | None = Field(
        None, description="The cells as they were read. If one has changed, the answer is 409."
    )
    revision: Revision = None


class Confirmation(Body):
    revision: Revision = None
    version: Id | None = Field(
        None, description="Whose answers were read. If they are another's now, the answer is 409."
    )


class Ids(Body):
    ids: list[Id] = Field(max_length=limits.MAX_ROWS_PER_UPLOAD)


class CountJson(Shape):
    rows: int


class ErasedCount(CountJson):
    complete: bool = Field(description="False while a reader of the database delays the last step.")


@router.get("/projects/{name}/rows", auth=VIEWER, response=Listing[RowJson])
def list_rows(request: HttpRequest, name: str, only: Query[Filter], paging: Query[Paging]) -> Any:
    page = search.find_rows(request.project, only.wanted(), after=paging.after, size=paging.limit)
    return {"items": list(map(entry_to_dict, page.entries)), "next": page.next}


@router.post("/projects/{name}/rows", auth=EDITOR, response={201: CountJson})
def add_texts(request: HttpRequest, name: str, body: TextsJson) -> Any:
    """Keep the texts that the project lacks, as unlabelled rows."""
    check_size(body.texts)
    return {"rows": inferences.add_texts(request.project, body.texts)}


@router.get("/projects/{name}/export", auth=VIEWER, openapi_extra=A_FILE)
def export_rows(request: HttpRequest, name: str, only: Query[Filter], format: FileFormat = "csv") -> FileResponse:
    file = exporting.export_rows(request.project, only.wanted(), format)
    return FileResponse(file, as_attachment=True, filename=f"{name}.{format}")


@router.post("/projects/{name}/erase", auth=EDITOR, response={200: CountJson, 202: ErasedCount})
def erase_rows(request: HttpRequest, name: str, body: Ids) -> Any:
    """Delete rows for good, from every version's snapshot and report too."""
    erased = erasing.erase_rows(request.project, body.ids)
    return Status(200 if erased.complete else 202, erased)


@router.get("/projects/{name}/rows/{row_id}", auth=VIEWER, response=RowJson)
def get_row(request: HttpRequest, name: str, row_id: Id) -> Any:
    return entry_to_dict(editing.get_row(request.project, row_id))


@router.patch("/projects/{name}/rows/{row_id}", auth=EDITOR, response=RowJson)
def correct_row(request: HttpRequest, name: str, row_id: Id, body: Correction) -> Any:
    """Confirm the cells that are given, and leave the others."""
    project = request.project
    with projects.locked(project):
        editing.require_revision(project, row_id, body.revision)
        editing.correct(project, row_id, body.answers(project), saw=_seen(project, body.saw))
        if body.split:
            editing.move(project, [row_id], body.split)
        return entry_to_dict(editing.get_row(project, row_id))


@router.post("/projects/{name}/rows/{row_id}/confirm", auth=EDITOR, response=RowJson)
def confirm_row(request: HttpRequest, name: str, row_id: Id, body: Confirmation | None = None) -> Any:
    """Take the model's answer for every cell that is unknown."""
    project, body = request.project, body or Confirmation(version=None)
    with projects.locked(project):
        editing.require_revision(project, row_id, body.revision)
        editing.confirm(project, [row_id], version=body.version)
        return entry_to_dict(editing.get_row(project, row_id))


def _seen(project: Project, saw: CellValues | None) -> editing.Answers | None:
    if saw and saw.labels == [] and project.task == Task.MULTI_CLASS:  # as an unlabelled row is given
        return {project.label_column: None}
    return saw.answers(project) if saw else None
