"""Training or copying a classifier adds a version to the project of its name."""

import secrets
from typing import Any

from django.db.models import Q

from sayso.schema import Task
from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import TRAIN, Classifier
from sayso.server.comprehend.operations import creating
from sayso.server.comprehend.operations.creating import subset
from sayso.server.comprehend.operations.policies import revised_policy
from sayso.server.comprehend.results import MODES, TASKS, evaluation_metrics
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import in_use, invalid
from sayso.server.jobs import queue
from sayso.server.workspace.models import Project, Version, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import archives, training, versions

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


def create_document_classifier(request: dict[str, Any]) -> dict[str, Any]:
    task = TASKS[request.get("Mode", "MULTI_CLASS")]
    echoed = subset(request, "LanguageCode", "DataAccessRoleArn", "VolumeKmsKeyId", "VpcConfig", "ModelKmsKeyId")
    echoed["InputDataConfig"] = _input_config(request["InputDataConfig"], task)
    echoed["OutputDataConfig"] = creating.output_config(request, "CLR", secrets.token_hex(16))
    policy = revised_policy(request["ModelPolicy"]) if "ModelPolicy" in request else None
    creating.require_storage()
    version_name, preset = request.get("VersionName", ""), training.default_preset()

    def create(**common: Any) -> Classifier:
        project = _project_for_new_version(request["DocumentClassifierName"], version_name)
        version = versions.new_version(project, task.value, preset=preset.value)
        queue.enqueue(TRAIN, project=project, version=version)
        return _update_record(version, version_name=version_name, echoed=echoed, policy=policy, **common)

    return {"DocumentClassifierArn": lookup.arn_of(creating.create_once(Classifier, request, create))}


def import_model(request: dict[str, Any]) -> dict[str, Any]:
    version_name = request.get("VersionName", "")

    def create(**common: Any) -> Classifier:
        source = lookup.find_trained(request["SourceModelArn"])
        project = _project_for_new_version(request.get("ModelName", source.project.name), version_name)
        version = archives.import_folder(project, source.version.path, any_task=True)
        echoed = subset(request, "SourceModelArn", "ModelKmsKeyId", "DataAccessRoleArn")
        echoed |= subset(source.echoed, "LanguageCode")
        return _update_record(version, version_name=version_name, echoed=echoed, **common)

    return {"ModelArn": lookup.arn_of(creating.create_once(Classifier, request, create))}


def describe_document_classifier(request: dict[str, Any]) -> dict[str, Any]:
    return {"DocumentClassifierProperties": _properties(lookup.find(Classifier, request["DocumentClassifierArn"]))}


def list_document_classifiers(request: dict[str, Any]) -> dict[str, Any]:
    listing.refuse_several_conditions(request)
    rows = listing.filtered(Classifier.objects.select_related(), request, _CONDITIONS)
    return listing.page(rows, request, "DocumentClassifierPropertiesList", _properties)


def list_document_classifier_summaries(request: dict[str, Any]) -> dict[str, Any]:
    rows = Project.objects.filter(pk__in=Classifier.objects.values("project"))
    return listing.page(rows, request, "DocumentClassifierSummariesList", _summary)


def stop_training_document_classifier(request: dict[str, Any]) -> None:
    versions.stop(lookup.find(Classifier, request["DocumentClassifierArn"]).version)


def delete_document_classifier(request: dict[str, Any]) -> None:
    classifier = lookup.find(Classifier, request["DocumentClassifierArn"], message="Could not find specified model.")
    project = classifier.project
    with projects.locked(project):
        versions.delete_version(classifier.version)
        if classifier.echoed:
            creating.delete_if_empty(project)


def _input_config(given: dict[str, Any], task: Task) -> dict[str, Any]:
    config = {"DataFormat": "COMPREHEND_CSV", **given}
    manifests = config.get("AugmentedManifests", [])
    creating.refuse_semi_structured([config, *manifests])
    if config["DataFormat"] == "COMPREHEND_CSV":
        if "S3Uri" not in config or manifests:
            raise invalid("The DataFormat COMPREHEND_CSV takes an S3Uri, and no AugmentedManifests.")
    elif all(manifest.get("Split") == "TEST" for manifest in manifests):
        raise invalid("The DataFormat AUGMENTED_MANIFEST takes AugmentedManifests, one at least with Split TRAIN.")
    elif "TestS3Uri" in config:
        raise invalid("With AUGMENTED_MANIFEST, the test set is a manifest with Split TEST, and not TestS3Uri.")
    return {"LabelDelimiter": "|", **config} if task is Task.MULTI_LABEL else config


def _project_for_new_version(name: str, version_name: str) -> Project:
    project = creating.project_named(name)
    with projects.locked(project):
        if project.task == Task.REVIEW:
            raise in_use(f"The workspace's project {name} is a review analysis. Choose another name.")
        if Classifier.objects.filter(project=project, version_name=version_name).exists():
            which = f"a version named {version_name}" if version_name else "a version without a name"
            raise in_use(f"The classifier {name} has {which} already. Give another VersionName.")
    return project


def _update_record(version: Version, **fields: Any) -> Classifier:
    record = Classifier.objects.filter(version=version)
    record.update(**fields)
    return record.get()


def _properties(classifier: Classifier) -> dict[str, Any]:
    version = classifier.version
    return {
        "DocumentClassifierArn": lookup.arn_of(classifier),
        "VersionName": classifier.version_name or None,
        "Mode": MODES[version.task],
        "Status": _STATUSES[version.status],
        "Message": version.message or _advice(version),
        "SubmitTime": version.created,
        "TrainingStartTime": version.started,
        "TrainingEndTime": version.finished if version.started else None,
        "EndTime": version.finished,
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
    found = list(Classifier.objects.select_related().filter(project=project).defer("version__metrics").order_by("pk"))
    summary: dict[str, Any] = {"DocumentClassifierName": project.name, "NumberOfVersions": len(found)}
    if found:  # another request may just have deleted the last version
        summary["LatestVersionName"] = found[-1].version_name or None
        summary["LatestVersionStatus"] = _STATUSES[found[-1].version.status]
        summary["LatestVersionCreatedAt"] = found[-1].version.created
    return summary
