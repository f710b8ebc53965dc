"""Metrics Details, the texts behind them, and two versions side by side."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from markupsafe import Markup

from sayso.metrics.automation import AutomationLevel
from sayso.metrics.evaluation import Evaluation
from sayso.schema import NONE, Finding, Task
from sayso.serialization import from_json
from sayso.server.comprehend.lookup import arn_of_version
from sayso.server.pages import forms
from sayso.server.pages.guard import page
from sayso.server.pages.rendering import render_project, render_texts, url
from sayso.server.pages.wording import as_field
from sayso.server.workspace.models import Project, Role, Split, Version
from sayso.server.workspace.versions import comparing, loading, snapshots, versions

_ADVICE: dict[str, object] = {"findings": [], "automation": [], "learning_curve": [], "cautious": [], "facts": {}}


@page("models/<int:number>", "metrics", Role.VIEWER)
def metrics(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    version = versions.get_version(project, number)
    loading.require_trained(version)
    findings = [_with_link(version, finding) for finding in versions.findings_of(version)]
    if not version.metrics:
        wanted = versions.labels_to_measure(project, version.pk)
        return render_project(request, project, "unmeasured", version=version, findings=findings, wanted=wanted)
    label = forms.read(request, label=forms.one_of(version.metrics.get("scale", ())))["label"]
    has_texts = version.snapshot.filter(split=Split.TEST).exists()
    summary, crossed = _ADVICE | version.info, version.info.get("cross_validated")
    summary["automation"] = [from_json(AutomationLevel, level) for level in summary["automation"]]
    summary["findings"] = findings

    def cell_link(question: str = "") -> object:
        return lambda truth, predicted: url(
            "confused", project.name, number, question=question, truth=truth, predicted=predicted
        )

    return render_project(
        request,
        project,
        "metrics",
        version=version,
        metrics=from_json(Evaluation, version.metrics),
        summary=summary,
        crossed=crossed and from_json(Evaluation, crossed),
        review=version.task == Task.REVIEW,
        label=label,
        cell_link=cell_link if has_texts else None,
        arn=arn_of_version(version),
    )


def _with_link(version: Version, finding: Finding) -> dict[str, Any]:
    """Only a version that was trained on the project's rows knows them by the numbers that the dashboard shows."""
    shown = finding.to_dict(as_field)
    if finding.rows and version.jobs.filter(kind="train").exists():
        address = url("dashboard", version.project.name, ids=",".join(map(str, finding.rows[: forms.MOST_LINKED])))
        shown["message"] = Markup('{} <a href="{}">Show the texts</a>').format(shown["message"], address)
    return shown


@page("models/<int:number>/texts", "confused", Role.VIEWER)
def confused(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    version = versions.get_version(project, number)
    cell = forms.read(request, question=forms.name(), truth=forms.name(), predicted=forms.name())
    found = snapshots.confusion_cell(version, cell["question"], cell["truth"], cell["predicted"] or NONE)
    about = {Task.REVIEW: "category", Task.MULTI_LABEL: "label"}.get(version.task)
    texts = [
        (prediction, [each for each in prediction.labels if not about or getattr(each, about) == cell["question"]])
        for _, prediction in found
    ]
    question = f"{cell['question']}: " if cell["question"] else ""
    truth, predicted = ("“not mentioned”" if cell[side] == NONE else cell[side] for side in ("truth", "predicted"))
    heading = f"{question}labelled {truth}, predicted {predicted or 'no label'}"
    return render_texts(request, project, texts, heading=heading, tab="history", noun="test text")


@page("models/compare", "compare", Role.VIEWER)
def compare(request: HttpRequest, project: Project) -> HttpResponse:
    chosen = forms.read(request, a=forms.number(required=True), b=forms.number(required=True))
    a, b = (versions.get_version(project, chosen[side]) for side in "ab")
    return render_project(request, project, "compare", a=a, b=b, comparison=comparing.compare_versions(a, b))
