from dataclasses import fields
from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from sayso.schema import Task
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import Id, LabelledReadForm, Listing, Paging, Shape, as_parameter, page_of
from sayso.server.workspace.models import Project, UploadStatus
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import CellDifference, UploadOptions
from sayso.tables.dates import DateOrder

router = Router(tags=["uploads"])


class UploadForm(LabelledReadForm):
    split: Literal["random", "train", "test", "unlabelled"] = "random"
    id_column: str | None = Field(None, description="Match rows that are there already by this, and not by their text.")
    text_alone: bool = Field(False, description="Rows with the same words are one, whatever their other columns say.")
    date_order: DateOrder | None = None
    blanks_erase: bool = Field(False, description="A blank cell erases the label that a matched row has.")
    replace_corrections: bool = Field(False, description="The file overwrites labels that were set in the workspace.")
    mix_scales: bool = Field(False, description="Accept numbers beside words as a review's labels.")
    add_deleted_texts: bool = Field(False, description="Add texts that were erased, which are otherwise left out.")

    def joining(self) -> UploadOptions:
        return UploadOptions(**self.model_dump(include={field.name for field in fields(UploadOptions)}))


class FindingJson(Shape):
    code: str
    level: Literal["notice", "warning"]
    message: str
    rows: list[int]


class UploadEffects(Shape):
    """What the file does to the project."""

    added: int
    matched: int
    cells: dict[str, int] = Field(
        description="Those that differ: `changed`, or kept as `correction`, `blank` or `model`."
    )
    differences: list[CellDifference] = Field(description="The first few of each kind.")
    new_labels: list[str]
    new_categories: list[str]


class CheckJson(Shape):
    """As `sayso check --json`."""

    task: Task | None
    rows: int = Field(description="Usable labelled rows; with `split=unlabelled`, texts.")
    counts: dict[str, Any]
    findings: list[FindingJson]
    effects: UploadEffects


class UploadJson(Shape):
    id: int
    name: str
    status: Literal["applied", "undone"]
    split: str
    added: int
    merged: int
    applied: datetime


class Uploaded(CheckJson):
    upload: UploadJson


def _checked(project: Project, preview: uploads.Preview) -> dict[str, Any]:
    check, texts = preview.contents.check, preview.contents.unlabelled
    found = check.to_dict() if check else {"task": project.task or None, "rows": len(texts), "counts": {}}
    findings = [each.to_dict(as_parameter) for each in (*(check.findings if check else ()), *preview.findings)]
    return found | {"findings": findings, "effects": preview.effects}


@router.post("/projects/{name}/uploads", auth=EDITOR, response={201: Uploaded})
def upload_file(request: HttpRequest, name: str, form: Form[UploadForm], file: File[UploadedFile]) -> Any:
    """Any file that the command line reads. It applies whole or not at all."""
    upload, preview = uploads.add_file(request.project, file, form.options(), form.joining())
    return {**_checked(request.project, preview), "upload": upload}


@router.post("/projects/{name}/check", auth=EDITOR, response=CheckJson)
def check_file(request: HttpRequest, name: str, form: Form[UploadForm], file: File[UploadedFile]) -> Any:
    """What an upload would understand. Nothing is kept."""
    upload = uploads.stage(request.project, file)
    try:
        return _checked(request.project, uploads.preview(upload, form.options(), form.joining()))
    finally:
        uploads.discard(upload)


@router.get("/projects/{name}/uploads", auth=VIEWER, response=Listing[UploadJson])
def list_uploads(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.uploads.exclude(status=UploadStatus.PREVIEW), paging)


@router.post("/projects/{name}/uploads/{upload_id}/undo", auth=EDITOR, response=UploadJson)
def undo_upload(request: HttpRequest, name: str, upload_id: Id) -> Any:
    """Take back its labels, and delete the rows that it added unless a person or a later file has touched them."""
    upload = uploads.get_upload(request.project, upload_id)
    uploads.undo(upload)
    return upload
