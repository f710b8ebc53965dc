"""Model History: training, deploying and moving versions."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from markupsafe import Markup

from sayso.metrics.evaluation import Evaluation
from sayso.report.charts import Point, Series, line_chart
from sayso.report.rendering import percent
from sayso.serialization import from_json
from sayso.server.jobs.queue import ACTIVE
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project, url
from sayso.server.pages.wording import explained
from sayso.server.workspace.models import Project, Role, Version, VersionStatus
from sayso.server.workspace.rows import search
from sayso.server.workspace.versions import archives, from_names, names, training, versions
from sayso.training.options import can_finetune

CAPPED_SKEW = 10
_UNFINISHED = (VersionStatus.QUEUED, VersionStatus.TRAINING)
_COLUMNS = ("Mention F1", "Micro F1", "Precision", "Recall", "F1", "Accuracy")


class Figure(NamedTuple):
    value: float
    interval: Sequence[float] | None = None  # the headline figure has one


@page("models", "history", Role.VIEWER)
def history(request: HttpRequest, project: Project) -> HttpResponse:
    # The page is drawn again when a job moves on from the status read here, so the versions must not be older.
    jobs = {job.version_id: job for job in project.jobs.filter(version__status__in=_UNFINISHED, status__in=ACTIVE)}
    every = list(project.versions.order_by("-number"))
    figures = {version.number: _figures(from_json(Evaluation, version.metrics)) for version in every if version.metrics}
    columns = [name for name in _COLUMNS if any(name in each for each in figures.values())]
    return render_project(
        request,
        project,
        "history",
        versions=[(version, jobs.get(version.pk) if version.active else None) for version in every],
        tasks={version.task for version in every if version.metrics},
        figures=figures,
        warnings={version.number: _warnings(version) for version in every},
        columns=columns,
        plot=_plot(project, figures, columns),
        previous=versions.previous_deployment(project),
        sizes=search.split_sizes(project),
        preset=training.preset_for(project),
        by_name=bool(project.vocabulary.described) and from_names.are_read(project),
        can_finetune=can_finetune(),
    )


def _figures(metrics: Evaluation) -> dict[str, Figure]:
    average, headline = metrics.macro or metrics.weighted, metrics.headline
    figures = {name: Figure(getattr(average, name.lower())) for name in ("Precision", "Recall", "F1")}
    [name] = [name for name in _COLUMNS if name.lower() == headline.name.lower()]
    return figures | {"Accuracy": Figure(metrics.accuracy)} | {name: Figure(headline.value, headline.interval)}


def _plot(project: Project, figures: dict[int, dict[str, Figure]], columns: list[str]) -> Markup:
    places = {number: place for place, number in enumerate(sorted(figures))}

    def point(number: int, name: str) -> Point:
        value, interval = figures[number][name]
        tip = f"Version {number}: {name} {percent(value)}"
        return Point(places[number], value, tip, interval, url("metrics", project.name, number))

    series = [Series(name, [point(number, name) for number in places if name in figures[number]]) for name in columns]
    ticks: dict[float, str] = {place: str(number) for number, place in places.items()}
    return line_chart(series, title="Figures across versions", x_title="Version", x_ticks=ticks, width=860, height=280)


@action("models/train", "train", Role.EDITOR)
def train(request: HttpRequest, project: Project) -> HttpResponse:
    sent = forms.read(request, preset=forms.PRESET, cap_skew=forms.switch())
    training.start_training(project, preset=sent["preset"], max_skew=CAPPED_SKEW if sent["cap_skew"] else None)
    return redirect("history", project.name)


@action("models/retrain", "retrain", Role.EDITOR)
def retrain(request: HttpRequest, project: Project) -> HttpResponse:
    """The quick way to bring the insights up to date with new labels and categories."""
    training.start_training(project, quick=True, deploy=True)
    return redirect("insights", project.name)


@action("models/<int:number>/stop", "stop", Role.EDITOR)
def stop(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    versions.stop(versions.get_version(project, number))
    return redirect("history", project.name)


@action("models/<int:number>/deploy", "deploy", Role.EDITOR)
def deploy(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    version = versions.get_version(project, number)
    versions.deploy(version)
    return _deployed(request, version)


@action("models/roll-back", "roll-back", Role.EDITOR)
def roll_back(request: HttpRequest, project: Project) -> HttpResponse:
    return _deployed(request, versions.roll_back(project, **forms.read(request, to=forms.number())))


def _deployed(request: HttpRequest, version: Version) -> HttpResponse:
    _warn_of_mismatches(request, version)
    return go_back(
        request, f"Version {version.number} is deployed. The dashboard, the insights and the API now use it."
    )


def _warnings(version: Version) -> list[str]:
    return [explained(finding.message) for finding in names.mismatches(version) if finding.level == "warning"]


def _warn_of_mismatches(request: HttpRequest, version: Version) -> None:
    for warning in _warnings(version):
        messages.warning(request, warning)


@action("models/<int:number>/delete", "delete-model", Role.EDITOR)
def delete(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    versions.delete_version(versions.get_version(project, number))
    messages.success(request, f"Deleted version {number}.")
    return redirect("history", project.name)


@page("models/<int:number>/download", "download-model", Role.VIEWER)
def download(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    version = versions.get_version(project, number)
    return FileResponse(archives.archive_of(version), as_attachment=True, filename=archives.archive_name(version))


@action("models/import", "import-model", Role.EDITOR)
def import_model(request: HttpRequest, project: Project) -> HttpResponse:
    version = archives.import_archive(project, forms.sent_file(request))
    _warn_of_mismatches(request, version)
    return go_back(request, f"Imported the model as version {version.number}.")
