from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import Id, Listing, Paging, Shape, page_of, slice_of
from sayso.server.workspace.models import ActionKind
from sayso.server.workspace.rows import editing, log, undoing

router = Router(tags=["changes"])


class ChangeJson(Shape):
    id: int
    kind: ActionKind
    who: str
    created: datetime
    upload_id: int | None
    undone: bool


class CellChange(Shape):
    question: str
    before: str | None
    after: str | None


class RowChange(Shape):
    change: ChangeJson
    cells: list[CellChange]
    split: str | None = Field(description="Where it moved the row.")


@router.get("/projects/{name}/changes", auth=VIEWER, response=Listing[ChangeJson])
def list_changes(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    """Every edit, upload, rename, merge and undo."""
    return page_of(request.project.actions.all(), paging)


@router.post("/projects/{name}/changes/{change_id}/undo", auth=EDITOR, response=ChangeJson)
def undo_change(request: HttpRequest, name: str, change_id: Id) -> Any:
    """Cells that were answered again since stay as they are."""
    return undoing.undo(request.project, change_id)


@router.get("/projects/{name}/rows/{row_id}/history", auth=VIEWER, response=Listing[RowChange])
def get_history(request: HttpRequest, name: str, row_id: Id, paging: Query[Paging]) -> Any:
    steps = log.history(request.project, editing.get_row(request.project, row_id).id)
    shaped = [
        {
            "change": step.action,
            "cells": [dict(zip(CellChange.model_fields, cell, strict=True)) for cell in step.changes],
            "split": step.moved and step.moved[1],
        }
        for step in steps
    ]
    return slice_of(shaped, paging)
