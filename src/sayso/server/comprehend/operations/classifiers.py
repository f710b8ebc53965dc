from typing import Any

from django.db.models import Q

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import Classifier
from sayso.server.comprehend.operations.creating import delete_if_empty
from sayso.server.comprehend.results import MODES, evaluation_metrics
from sayso.server.comprehend.wire import listing
from sayso.server.workspace.models import Project, Version, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import versions

_STATUSES = {
    VersionStatus.QUEUED: "SUBMITTED",
    VersionStatus.TRAINING: "TRAINING",
    VersionStatus.TRAINED: "TRAINED",
    VersionStatus.FAILED: "IN_ERROR",
    VersionStatus.STOPPED: "STOPPED",
}
_CONDITIONS = {
    "DocumentClassifierName": lambda name: Q(project__name=name),
    "Status": listing.status_condition(_STATUSES, "version__status"),
    **listing.time_conditions("SubmitTime", "version__created"),
}


def describe_document_classifier(request: dict[str, Any]) -> dict[str, Any]:
    return {"DocumentClassifierProperties": _properties(lookup.find_classifier(request["DocumentClassifierArn"]))}


def list_document_classifiers(request: dict[str, Any]) -> dict[str, Any]:
    rows = listing.filtered(lookup.classifiers(), request, _CONDITIONS)
    return listing.page(rows, request, "DocumentClassifierPropertiesList", _properties)


def list_document_classifier_summaries(request: dict[str, Any]) -> dict[str, Any]:
    rows = Project.objects.filter(pk__in=Classifier.objects.values("project"))
    return listing.page(rows, request, "DocumentClassifierSummariesList", _summary)


def stop_training_document_classifier(request: dict[str, Any]) -> None:
    versions.stop(lookup.find_classifier(request["DocumentClassifierArn"]).version)


def delete_document_classifier(request: dict[str, Any]) -> None:
    classifier = lookup.find_classifier(request["DocumentClassifierArn"], message="Could not find specified model.")
    project = classifier.project
    with projects.locked(project):
        versions.delete_version(classifier.version)
        if classifier.echoed:
            delete_if_empty(project)


def _properties(classifier: Classifier) -> dict[str, Any]:
    version = classifier.version
    return {
        "DocumentClassifierArn": lookup.classifier_arn(classifier),
        "VersionName": classifier.version_name or None,
        "Mode": MODES[version.task],
        "Status": _STATUSES[version.status],
        "Message": version.message or _advice(version),
        "SubmitTime": listing.seconds(version.created),
        "TrainingStartTime": listing.seconds(version.started),
        "TrainingEndTime": listing.seconds(version.finished if version.started else None),
        "EndTime": listing.seconds(version.finished),
        "ClassifierMetadata": _metadata(version) if version.status == VersionStatus.TRAINED else None,
        "OutputDataConfig": {},
        **classifier.echoed,
    }


def _advice(version: Version) -> str | None:
    if version.status == VersionStatus.TRAINED and not version.metrics:
        return "Not yet measured: it had too few labelled texts. It has no EvaluationMetrics, and uncalibrated scores."
    return None


def _metadata(version: Version) -> dict[str, Any]:
    rows = version.info["rows"]
    return {
        "NumberOfLabels": len(version.stored_schema["labels"]),
        "NumberOfTrainedDocuments": rows["train"] + rows["validation"],
        "NumberOfTestDocuments": rows["test"],
        "EvaluationMetrics": evaluation_metrics(version.metrics) if version.metrics else None,
    }


def _summary(project: Project) -> dict[str, Any]:
    found = list(lookup.classifiers().filter(project=project).defer("version__metrics").order_by("pk"))
    summary: dict[str, Any] = {"DocumentClassifierName": project.name, "NumberOfVersions": len(found)}
    if found:  # another request may just have deleted the last version
        summary["LatestVersionName"] = found[-1].version_name or None
        summary["LatestVersionStatus"] = _STATUSES[found[-1].version.status]
        summary["LatestVersionCreatedAt"] = listing.seconds(found[-1].version.created)
    return summary
