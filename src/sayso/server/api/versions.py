from datetime import datetime
from typing import Any, Literal

from django.http import FileResponse, HttpRequest
from ninja import File, Query, Router, UploadedFile
from pydantic import Field

from sayso.schema import Answer, Preset, Task
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import (
    A_FILE,
    Body,
    Id,
    Label,
    Listing,
    Paging,
    ProgressJson,
    Shape,
    Worded,
    as_parameter,
    page_of,
    slice_of,
)
from sayso.server.workspace.models import Version
from sayso.server.workspace.rows import exporting
from sayso.server.workspace.versions import archives, comparing, snapshots, training, versions

router = Router(tags=["models"])


class Training(Body):
    preset: Preset | None = Field(default=None, description="If left out, the server's default.")
    max_skew: float | None = Field(default=None, ge=1, description="Leave out rows to cap label skew at this ratio.")
    quick: bool = Field(default=False, description="A first look: under 300 labels, no encoder is fine-tuned.")
    deploy: bool = Field(default=False, description="Deploy the version as soon as it is trained.")


class Summary(Shape):
    version: int
    status: Literal["queued", "training", "trained", "failed", "stopped"]
    message: Worded = Field(description="Why it failed.")
    progress: ProgressJson | None
    task: Task
    preset: str
    deployed: bool
    imported: bool
    created: datetime
    finished: datetime | None
    rows: dict[str, Any] | None
    headline: dict[str, Any] | None
    measured: bool = Field(description="If not, nobody knows how often it is right, and it has no figures.")
    labels_to_measure: int = Field(description="Label this many more texts and train again, to get figures.")


class VersionJson(Summary):
    metrics: dict[str, Any] | None = Field(description="As `sayso evaluate --json`.")
    findings: list[dict[str, Any]]
    automation: list[dict[str, Any]]


class CellJson(Shape):
    """One cell of a confusion matrix."""

    question: str = Field("", description="A category; in multi-label a label, with the answers present and absent.")
    truth: str | None = None
    predicted: str | None = None


class TestRow(Shape):
    id: int | None
    text: str
    labels: list[Label]
    predicted: list[Answer]


def _shaped(version: Version) -> dict[str, Any]:
    plain = ("status", "message", "task", "preset", "imported", "created", "finished", "metrics")
    return {
        **{name: getattr(version, name) for name in plain},
        "version": version.number,
        "progress": versions.training_job(version),
        "deployed": version.project.deployed_id == version.pk,
        "rows": version.info.get("rows"),
        "headline": version.metrics and version.metrics["headline"],
        "measured": bool(version.metrics),
        "labels_to_measure": version.info.get("labels_to_measure", 0),
        "findings": [each.to_dict(as_parameter) for each in versions.findings_of(version)],
        "automation": version.info.get("automation", []),
    }


@router.get("/projects/{name}/models", auth=VIEWER, response=Listing[Summary])
def list_versions(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.versions.all(), paging, _shaped)


@router.post("/projects/{name}/models", auth=EDITOR, response={202: VersionJson})
def train(request: HttpRequest, name: str, body: Training | None = None) -> Any:
    """Start training a version. Ask for it until its status is trained or failed.

    It learns from the confirmed labels and, unless the preset is `fast`, from the names and the unlabelled rows.
    """
    return _shaped(training.start_training(request.project, **(body or Training()).model_dump()))


@router.post("/projects/{name}/import", auth=EDITOR, response={201: VersionJson})
def import_model(request: HttpRequest, name: str, file: File[UploadedFile]) -> Any:
    """Add a zipped model folder as a version."""
    return _shaped(archives.import_archive(request.project, file))


@router.post("/projects/{name}/rollback", auth=EDITOR, response=VersionJson)
def roll_back(request: HttpRequest, name: str, to: Id | None = None) -> Any:
    """Deploy the version that was deployed before; each call goes further back. If it is not `to`, this gives 409."""
    return _shaped(versions.roll_back(request.project, to))


@router.delete("/projects/{name}/deployment", auth=EDITOR, response={204: None})
def undeploy(request: HttpRequest, name: str) -> None:
    versions.undeploy(request.project)


@router.get("/projects/{name}/models/{version}", auth=VIEWER, response=VersionJson)
def get_version(request: HttpRequest, name: str, version: Id) -> Any:
    return _shaped(versions.get_version(request.project, version))


@router.delete("/projects/{name}/models/{version}", auth=EDITOR, response={204: None})
def delete_version(request: HttpRequest, name: str, version: Id) -> None:
    versions.delete_version(versions.get_version(request.project, version))


@router.post("/projects/{name}/models/{version}/deploy", auth=EDITOR, response=VersionJson)
def deploy(request: HttpRequest, name: str, version: Id) -> Any:
    found = versions.get_version(request.project, version)
    versions.deploy(found)
    return _shaped(found)


@router.post("/projects/{name}/models/{version}/stop", auth=EDITOR, response=VersionJson)
def stop_training(request: HttpRequest, name: str, version: Id) -> Any:
    found = versions.get_version(request.project, version)
    versions.stop(found)
    return _shaped(found)


@router.get("/projects/{name}/models/{version}/download", auth=VIEWER, openapi_extra=A_FILE)
def download_model(request: HttpRequest, name: str, version: Id) -> FileResponse:
    """The model's folder, with its report, as a ZIP file."""
    found = versions.get_version(request.project, version)
    return FileResponse(archives.archive_of(found), as_attachment=True, filename=archives.archive_name(found))


@router.get("/projects/{name}/models/{version}/test-rows", auth=VIEWER, response=Listing[TestRow])
def list_test_rows(request: HttpRequest, name: str, version: Id, cell: Query[CellJson], paging: Query[Paging]) -> Any:
    """What it was tested on. With `truth` and `predicted`, the texts of one cell of a confusion matrix."""
    found = versions.get_version(request.project, version)
    if cell.truth is None or cell.predicted is None:
        pairs = list(snapshots.tested(found))
    else:
        pairs = snapshots.confusion_cell(found, cell.question, cell.truth, cell.predicted)
    shaped = [
        {
            "id": example.id,
            "text": example.text,
            "labels": exporting.listed(example.labels),
            "predicted": [answer.to_dict() for answer in prediction.labels],
        }
        for example, prediction in pairs
    ]
    return slice_of(shaped, paging)


@router.get("/projects/{name}/compare", auth=VIEWER, response=dict[str, Any])
def compare_versions(request: HttpRequest, name: str, a: Id, b: Id) -> Any:
    """As `sayso compare --json`, on the test rows that neither version has learnt from.

    `flipped[].row` is a row's id.
    """
    pair = (versions.get_version(request.project, number) for number in (a, b))
    return comparing.compare_versions(*pair).to_dict()
