from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from sayso.schema import Task
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.paging import Id, Listing, Paging, page_of
from sayso.server.api.shapes import LabelledReadForm, Shape, as_parameter
from sayso.server.workspace.models import Project, UploadStatus
from sayso.server.workspace.uploads import uploads

router = Router(tags=["uploads"])


class UploadForm(LabelledReadForm):
    split: Literal["random", "train", "test", "unlabelled"] = "random"
    id_column: str | None = Field(None, description="Match rows that are there already by this, and not by their text.")


class FindingJson(Shape):
    code: str
    level: Literal["notice", "warning"]
    message: str
    rows: list[int]


class CheckJson(Shape):
    """As `sayso check --json`."""

    task: Task | None
    rows: int = Field(description="Usable labelled rows; with `split=unlabelled`, texts.")
    counts: dict[str, Any]
    findings: list[FindingJson]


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
    if preview.check:
        return preview.check.to_dict() | {"findings": [each.to_dict(as_parameter) for each in preview.check.findings]}
    return {"task": project.task or None, "rows": len(preview.unlabelled), "counts": {}, "findings": []}


@router.post("/projects/{name}/uploads", auth=EDITOR, response={201: Uploaded})
def upload_file(request: HttpRequest, name: str, form: Form[UploadForm], file: File[UploadedFile]) -> Any:
    """Any file that the command line reads. It applies whole or not at all."""
    upload, preview = uploads.add_file(
        request.project, file, form.options(), split=form.split, id_column=form.id_column
    )
    return {**_checked(request.project, preview), "upload": upload}


@router.post("/projects/{name}/check", auth=EDITOR, response=CheckJson)
def check_file(request: HttpRequest, name: str, form: Form[UploadForm], file: File[UploadedFile]) -> Any:
    """What an upload would understand. Nothing is kept."""
    upload = uploads.stage(request.project, file)
    try:
        return _checked(request.project, uploads.preview(upload, form.options(), split=form.split))
    finally:
        uploads.discard(upload)


@router.get("/projects/{name}/uploads", auth=VIEWER, response=Listing[UploadJson])
def list_uploads(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.uploads.exclude(status=UploadStatus.PREVIEW), paging)


@router.post("/projects/{name}/uploads/{upload_id}/undo", auth=EDITOR, response=UploadJson)
def undo_upload(request: HttpRequest, name: str, upload_id: Id) -> Any:
    """Delete the rows that it added, and put back those that it changed."""
    upload = uploads.get_upload(request.project, upload_id)
    uploads.undo(upload)
    return upload
