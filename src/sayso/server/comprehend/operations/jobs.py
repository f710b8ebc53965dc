import secrets
from typing import Any

from django.db.models import Q

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import CLASSIFY, ClassificationJob
from sayso.server.comprehend.operations.creating import create_once, output_config, require_storage, subset
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import ServiceError, invalid
from sayso.server.jobs import queue
from sayso.server.jobs.models import JobStatus

_STATUSES = {
    JobStatus.QUEUED: "SUBMITTED",
    JobStatus.RUNNING: "IN_PROGRESS",
    JobStatus.DONE: "COMPLETED",
    JobStatus.FAILED: "FAILED",
    JobStatus.STOPPED: "STOPPED",
}
_CONDITIONS = {
    "JobName": lambda name: Q(name=name),
    "JobStatus": listing.status_condition(_STATUSES, "job__status"),
    **listing.time_conditions("SubmitTime", "job__created"),
}


def start_document_classification_job(request: dict[str, Any]) -> dict[str, Any]:
    if "DocumentClassifierArn" not in request and "FlywheelArn" not in request:
        raise invalid("Name the classifier to use in DocumentClassifierArn, or a flywheel in FlywheelArn.")

    def create(**common: Any) -> ClassificationJob:
        version, _ = lookup.find_model(request.get("DocumentClassifierArn"), request.get("FlywheelArn"))
        require_storage()
        public_id = secrets.token_hex(16)
        echoed = subset(request, "FlywheelArn", "DataAccessRoleArn", "VolumeKmsKeyId", "VpcConfig") | {
            "DocumentClassifierArn": lookup.arn_of_version(version),
            "InputDataConfig": {"InputFormat": "ONE_DOC_PER_LINE", **request["InputDataConfig"]},
            "OutputDataConfig": output_config(request, "CLN", public_id),
        }
        # With no project, so that the record outlives the classifier, as Comprehend's does.
        job = queue.enqueue(CLASSIFY, version=version)
        name = request.get("JobName", "")
        return ClassificationJob.objects.create(job=job, public_id=public_id, name=name, echoed=echoed, **common)

    return _properties(create_once(ClassificationJob, request, create))


def describe_document_classification_job(request: dict[str, Any]) -> dict[str, Any]:
    found = ClassificationJob.objects.select_related("job").filter(public_id=request["JobId"]).first()
    if found is None:
        raise ServiceError("JobNotFoundException", "Could not find specified job.")
    return {"DocumentClassificationJobProperties": _properties(found)}


def list_document_classification_jobs(request: dict[str, Any]) -> dict[str, Any]:
    listing.refuse_several_conditions(request)
    rows = listing.filtered(ClassificationJob.objects.select_related("job"), request, _CONDITIONS)
    return listing.page(rows, request, "DocumentClassificationJobPropertiesList", _properties)


def _properties(record: ClassificationJob) -> dict[str, Any]:
    return {
        **record.echoed,
        "JobId": record.public_id,
        "JobArn": lookup.arn_of(record),
        "JobName": record.name or None,
        "JobStatus": _STATUSES[record.job.status],
        "Message": record.job.message or None,
        "SubmitTime": record.job.created,
        "EndTime": record.job.finished,
    }
