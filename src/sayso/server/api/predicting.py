from typing import Any

from django.http import FileResponse, HttpRequest, JsonResponse
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from sayso.schema import Prediction
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import A_FILE, Body, FileFormat, Id, JobJson, Listing, Paging, ReadForm, Shape, page_of
from sayso.server.jobs import queue
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.versions import labelling, predicting

router = Router(tags=["predicting"])


class Question(Body):
    texts: list[str] = Field(examples=[["The fit is good, but it is too expensive."]])
    scores: bool = False
    review_below: float | None = Field(None, ge=0, le=1)
    version: Id | None = Field(None, description="If left out, the deployed one.")


class Predictions(Shape):
    predictions: list[Prediction]
    version: int


class FileForm(ReadForm):
    format: FileFormat = "csv"
    version: Id | None = Field(None, description="If left out, the deployed one.")


@router.post("/projects/{name}/predict", auth=VIEWER, response=Predictions)
def predict(request: HttpRequest, name: str, body: Question) -> JsonResponse:
    """One prediction for each text, as `sayso predict` prints it."""
    version = predicting.chosen_version(request.project, body.version)
    predictions = predicting.predict(version, body.texts, scores=body.scores, review_below=body.review_below)
    return JsonResponse({"predictions": [each.to_dict() for each in predictions], "version": version.number})


@router.post("/projects/{name}/predict-file", auth=VIEWER, response={202: JobJson})
def predict_file(request: HttpRequest, name: str, form: Form[FileForm], file: File[UploadedFile]) -> Any:
    """Start a job that labels a file. Once it is done, its `download` has the result."""
    version = predicting.chosen_version(request.project, form.version)
    return labelling.start_labelling(version, file, form.options(), file_format=form.format)


@router.get("/projects/{name}/jobs", auth=VIEWER, response=Listing[JobJson])
def list_jobs(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.jobs.all(), paging)


@router.get("/projects/{name}/jobs/{job_id}", auth=VIEWER, response=JobJson)
def get_job(request: HttpRequest, name: str, job_id: Id) -> Any:
    return get_one(request.project.jobs, "job", pk=job_id)


@router.post("/projects/{name}/jobs/{job_id}/stop", auth=EDITOR, response=JobJson)
def stop_job(request: HttpRequest, name: str, job_id: Id) -> Any:
    queue.stop(get_one(request.project.jobs, "job", pk=job_id))
    return get_one(request.project.jobs, "job", pk=job_id)


@router.get("/projects/{name}/jobs/{job_id}/download", auth=VIEWER, openapi_extra=A_FILE)
def download_labelled_file(request: HttpRequest, name: str, job_id: Id) -> FileResponse:
    path, file_name = labelling.result_of(get_one(request.project.jobs, "job", pk=job_id))
    return FileResponse(path.open("rb"), as_attachment=True, filename=file_name)
