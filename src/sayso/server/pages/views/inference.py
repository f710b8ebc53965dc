"""Trying a model on typed texts, and having it label a file."""

from django.db.models import F
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.schema import NONE, Prediction, Task
from sayso.server.pages import forms
from sayso.server.pages.guard import action, page
from sayso.server.pages.rendering import render_project
from sayso.server.pages.table import entry_of_prediction, table_for
from sayso.server.request_size import check_size
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Role, Version
from sayso.server.workspace.versions import inferences, labelling, loading, names, predicting
from sayso.tables.options import ReadOptions
from sayso.text.wording import counted

RECENT_FILES = 10


@page("inference", "inference", Role.VIEWER)
def inference(request: HttpRequest, project: Project) -> HttpResponse:
    return render_project(
        request,
        project,
        "inference",
        numbers=list(project.trained.values_list("number", flat=True))[::-1],
        jobs=project.jobs.filter(kind="label-file")
        .annotate(number=F("version__number"))
        .order_by("-id")[:RECENT_FILES],
    )


@action("inference/predict", "predict", Role.VIEWER)
def predict(request: HttpRequest, project: Project) -> HttpResponse:
    version, texts = _chosen_version(request, project), _typed_texts(request)
    predictions = predicting.predict(version, texts, from_api=False)
    schema = loading.model_of(version).schema
    return render_project(
        request,
        project,
        "results",
        table=table_for(project, schema),
        entries=[entry_of_prediction(prediction, schema, version.number) for prediction in predictions],
        is_measured=bool(version.metrics),
        warnings=[
            *(finding.message for finding in names.mismatches(version)),
            *loading.model_of(version).warnings(texts),
        ],
    )


@action("inference/details", "prediction-details", Role.VIEWER)
def details(request: HttpRequest, project: Project) -> HttpResponse:
    version = _chosen_version(request, project)
    text = forms.read(request, text=forms.name())["text"]
    [prediction] = predicting.predict(version, [text], scores=True, from_api=False)
    schema = loading.model_of(version).schema
    return render_project(
        request,
        project,
        "details",
        table=table_for(project, schema),
        entry=entry_of_prediction(prediction, schema, version.number),
        is_measured=bool(version.metrics),
        confidences=left_out_confidences(prediction) if version.task == Task.REVIEW else {},
    )


def left_out_confidences(prediction: Prediction) -> dict[str, float]:
    """For each category of a review, the chance that it is not mentioned."""
    return {category: chances[NONE] for category, chances in (prediction.scores or {}).items()}


@action("inference/keep", "keep", Role.EDITOR)
def keep(request: HttpRequest, project: Project) -> HttpResponse:
    texts = _typed_texts(request)
    check_size(texts)
    added = inferences.add_texts(project, texts)
    known = f" The project had the other {len(texts) - added:,} already." if added < len(texts) else ""
    return render_project(request, project, "kept", message=f"Kept {counted(added, 'text')} as unlabelled.{known}")


@action("inference/files", "label-file", Role.VIEWER)
def label_file(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(
        request, format=forms.FILE_FORMAT, text_column=forms.text(), sheet=forms.text(), encoding=forms.text()
    )
    file_format = sent.pop("format")
    options = ReadOptions(**{name: value for name, value in sent.items() if value})
    labelling.start_labelling(
        _chosen_version(request, project), forms.sent_file(request), options, file_format=file_format
    )
    return redirect("inference", project.name)


@page("inference/files/<int:job>", "labelled-file", Role.VIEWER)
def labelled_file(request: HttpRequest, project: Project, job: int) -> HttpResponse:
    path, name = labelling.result_of(get_one(project.jobs, "job", pk=job))
    return FileResponse(path.open("rb"), as_attachment=True, filename=name)


def _chosen_version(request: HttpRequest, project: Project) -> Version:
    return predicting.chosen_version(project, forms.read(request, version=forms.number())["version"])


def _typed_texts(request: HttpRequest) -> list[str]:
    sent = forms.read(request, texts=forms.text(), whole=forms.switch())
    typed = sent["texts"].replace("\r\n", "\n")
    if not typed:
        raise SaysoError("no-texts", "Type or paste a text first.")
    return [typed] if sent["whole"] else [line.strip() for line in typed.split("\n") if line.strip()]
