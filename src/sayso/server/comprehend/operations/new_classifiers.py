"""Training or copying a classifier adds a version to the project of its name."""

import secrets
from typing import Any

from django.conf import settings

from sayso.schema import Task
from sayso.server.comprehend import lookup
from sayso.server.comprehend.apps import TRAIN
from sayso.server.comprehend.files.archives import archive_uri
from sayso.server.comprehend.models import Classifier
from sayso.server.comprehend.operations.creating import (
    create_once,
    project_named,
    refuse_semi_structured,
    require_storage,
    subset,
)
from sayso.server.comprehend.operations.policies import revised_policy
from sayso.server.comprehend.results import TASKS
from sayso.server.comprehend.wire.errors import in_use, invalid
from sayso.server.jobs import queue
from sayso.server.workspace.models import Project, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import archives, training, versions


def create_document_classifier(request: dict[str, Any]) -> dict[str, Any]:
    task = TASKS[request.get("Mode", "MULTI_CLASS")]
    echoed = subset(request, "LanguageCode", "DataAccessRoleArn", "VolumeKmsKeyId", "VpcConfig", "ModelKmsKeyId")
    echoed["InputDataConfig"] = _input_config(request["InputDataConfig"], task)
    echoed["OutputDataConfig"] = _output_config(request.get("OutputDataConfig", {}))
    policy = revised_policy(request["ModelPolicy"]) if "ModelPolicy" in request else None
    require_storage()
    version_name, preset = request.get("VersionName", ""), training.default_preset()

    def create(**common: Any) -> Classifier:
        project = _project_for_new_version(request["DocumentClassifierName"], version_name)
        version = versions.new_version(project, task.value, preset=preset.value)
        queue.enqueue(TRAIN, project=project, version=version)
        return _update_record(version, version_name=version_name, echoed=echoed, policy=policy, **common)

    return {"DocumentClassifierArn": lookup.classifier_arn(create_once(Classifier, request, create))}


def import_model(request: dict[str, Any]) -> dict[str, Any]:
    version_name = request.get("VersionName", "")

    def create(**common: Any) -> Classifier:
        source = lookup.find_trained(request["SourceModelArn"])
        project = _project_for_new_version(request.get("ModelName", source.project.name), version_name)
        version = archives.import_folder(project, source.version.path, any_task=True)
        echoed = subset(request, "SourceModelArn", "ModelKmsKeyId", "DataAccessRoleArn")
        return _update_record(
            version, version_name=version_name, echoed=echoed | subset(source.echoed, "LanguageCode"), **common
        )

    return {"ModelArn": lookup.classifier_arn(create_once(Classifier, request, create))}


def _input_config(given: dict[str, Any], task: Task) -> dict[str, Any]:
    config = {"DataFormat": "COMPREHEND_CSV", **given}
    manifests = config.get("AugmentedManifests", [])
    refuse_semi_structured([config, *manifests])
    if config["DataFormat"] == "COMPREHEND_CSV":
        if "S3Uri" not in config or manifests:
            raise invalid("The DataFormat COMPREHEND_CSV takes an S3Uri, and no AugmentedManifests.")
    elif all(manifest.get("Split") == "TEST" for manifest in manifests):
        raise invalid("The DataFormat AUGMENTED_MANIFEST takes AugmentedManifests, one at least with Split TRAIN.")
    elif "TestS3Uri" in config:
        raise invalid("With AUGMENTED_MANIFEST, the test set is a manifest with Split TEST, and not TestS3Uri.")
    return {"LabelDelimiter": "|", **config} if task is Task.MULTI_LABEL else config


def _output_config(given: dict[str, Any]) -> dict[str, Any]:
    if "S3Uri" not in given:
        return given
    return {**given, "S3Uri": archive_uri(given["S3Uri"], settings.AWS_ACCOUNT_ID, "CLR", secrets.token_hex(16))}


def _project_for_new_version(name: str, version_name: str) -> Project:
    project = project_named(name)
    with projects.locked(project):
        if project.task == Task.REVIEW:
            raise in_use(f"The workspace's project {name} is a review analysis. Choose another name.")
        if Classifier.objects.filter(project=project, version_name=version_name).exists():
            which = f"a version named {version_name}" if version_name else "a version without a name"
            raise in_use(f"The classifier {name} has {which} already. Give another VersionName.")
    return project


def _update_record(version: Version, **fields: Any) -> Classifier:
    record = lookup.classifiers().filter(version=version)
    record.update(**fields)
    return record.get()
