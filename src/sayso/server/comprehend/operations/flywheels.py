"""A flywheel is a project, and a pointer to the version that its endpoints and jobs use."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from sayso.schema import Task
from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import COPY_TEXTS, Classifier, Flywheel
from sayso.server.comprehend.operations.creating import CREATION, create_once, delete_if_empty, project_named, subset
from sayso.server.comprehend.results import MODES, TASKS
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import in_use, invalid, not_offered
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms

_STATUSES = {**CREATION, JobStatus.DONE: "ACTIVE"}
_job_status = listing.status_condition(_STATUSES, "job__status")
_CONDITIONS = {
    "Status": lambda status: _job_status(status) | Q(job=None) if status == "ACTIVE" else _job_status(status),
    **listing.time_conditions("CreationTime", "created"),
}


def create_flywheel(request: dict[str, Any]) -> dict[str, Any]:
    name = request["FlywheelName"]

    def create(**common: Any) -> Flywheel:
        first = lookup.find_trained(request["ActiveModelArn"]) if "ActiveModelArn" in request else None
        config = _task_config(request, first)
        task = TASKS[config["DocumentClassificationConfig"]["Mode"]]
        project, now = project_named(name), timezone.now()
        with projects.locked(project):
            if Flywheel.objects.filter(project=project).exists():
                raise in_use(f"There is a flywheel named {name} already. Choose another name.")
            if project.task not in ("", task):
                raise in_use(f"The workspace has a {project.task} project named {name}. Choose another name.")
            terms.set_task(project, task)
        lake = f"{request['DataLakeS3Uri'].removesuffix('/')}/{name}/schemaVersion=1/{listing.compact_time(now)}/"
        echoed = subset(request, "DataAccessRoleArn", "DataSecurityConfig")
        echoed |= {"TaskConfig": config, "DataLakeS3Uri": lake}
        active = first.version if first else None
        job = queue.enqueue(COPY_TEXTS, project=project, version=active) if active else None
        times = {"created": now, "modified": now}
        return Flywheel.objects.create(project=project, active=active, job=job, echoed=echoed, **times, **common)

    return _properties(create_once(Flywheel, request, create))


def describe_flywheel(request: dict[str, Any]) -> dict[str, Any]:
    return {"FlywheelProperties": _properties(lookup.find(Flywheel, request["FlywheelArn"]))}


def list_flywheels(request: dict[str, Any]) -> dict[str, Any]:
    rows = listing.filtered(Flywheel.objects.select_related("project"), request, _CONDITIONS)
    return listing.page(rows, request, "FlywheelSummaryList", _properties)


@transaction.atomic
def update_flywheel(request: dict[str, Any]) -> dict[str, Any]:
    flywheel = lookup.find(Flywheel, request["FlywheelArn"], lock=True)
    flywheel.modified = timezone.now()
    if "ActiveModelArn" in request:
        version, task = lookup.find_trained(request["ActiveModelArn"]).version, flywheel.project.task
        if version.task != task:
            raise invalid(f"The flywheel is {MODES.get(task, task)}, and that model is {MODES[version.task]}.")
        flywheel.active = version
        flywheel.endpoints.update(version=version, modified=flywheel.modified)
    flywheel.echoed |= subset(request, "DataAccessRoleArn")
    if "DataSecurityConfig" in request:
        flywheel.echoed.setdefault("DataSecurityConfig", {}).update(request["DataSecurityConfig"])
    flywheel.save()
    return {"FlywheelProperties": _properties(flywheel)}


@transaction.atomic
def delete_flywheel(request: dict[str, Any]) -> None:
    """Its models and its rows stay in the project."""
    flywheel = lookup.find(Flywheel, request["FlywheelArn"], lock=True)
    require_idle(flywheel)
    with projects.locked(flywheel.project), projects.refusing_protected(str(flywheel)):
        flywheel.delete()
        delete_if_empty(flywheel.project)


def require_idle(flywheel: Flywheel) -> None:
    """Call it with the flywheel locked."""
    busy = Job.objects.filter(status__in=queue.ACTIVE)
    if busy.filter(pk=flywheel.job_id).exists():
        raise in_use("The flywheel is still being created. Wait until DescribeFlywheel says ACTIVE.")
    if dataset := flywheel.datasets.filter(job__in=busy).first():
        raise in_use(f"The dataset {dataset.name} is still being created. Wait until DescribeDataset says COMPLETED.")
    if iteration := flywheel.iterations.filter(Q(training__in=busy) | Q(evaluation__in=busy)).first():
        raise in_use(f"The iteration {iteration.public_id} is still running. Wait until it has ended.")


def _task_config(request: dict[str, Any], first: Classifier | None) -> dict[str, Any]:
    config = request.get("TaskConfig", {})
    if request.get("ModelType") == "ENTITY_RECOGNIZER" or "EntityRecognitionConfig" in config:
        raise not_offered("entity recognizers")
    if first and not config and "ModelType" not in request:
        mode = {"Mode": MODES[Task(first.version.task)], "Labels": first.version.stored_schema["labels"]}
        # Comprehend requires a language here. A version that was trained in the browser has none.
        return {"LanguageCode": first.echoed.get("LanguageCode", "en"), "DocumentClassificationConfig": mode}
    if first or "ModelType" not in request or "DocumentClassificationConfig" not in config:
        raise invalid("Give either ActiveModelArn, or ModelType and a TaskConfig with a DocumentClassificationConfig.")
    return config


def _properties(flywheel: Flywheel) -> dict[str, Any]:
    latest = flywheel.iterations.order_by("pk").last()
    return {
        **flywheel.echoed,
        "FlywheelArn": lookup.arn_of(flywheel),
        "ActiveModelArn": lookup.arn_of_version(flywheel.active),
        "ModelType": "DOCUMENT_CLASSIFIER",
        "Status": _STATUSES[flywheel.job.status] if flywheel.job else "ACTIVE",
        "Message": (flywheel.job.message or flywheel.job.result.get("Message")) if flywheel.job else None,
        "CreationTime": flywheel.created,
        "LastModifiedTime": flywheel.modified,
        "LatestFlywheelIteration": latest.public_id if latest else None,
    }
