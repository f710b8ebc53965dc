"""A flywheel's iteration trains its project's next version, and scores that beside the active model."""

import secrets
from datetime import timedelta
from itertools import count
from typing import Any

from django.utils import timezone

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import Classifier, Flywheel, FlywheelIteration
from sayso.server.comprehend.operations.creating import create_once
from sayso.server.comprehend.operations.flywheels import require_idle
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import ServiceError, invalid
from sayso.server.jobs.models import JobStatus
from sayso.server.workspace.models import Split
from sayso.server.workspace.versions import training, versions

_ENDINGS = {JobStatus.DONE: "COMPLETED", JobStatus.FAILED: "FAILED", JobStatus.STOPPED: "STOPPED"}
_CONDITIONS = listing.time_conditions("CreationTime", "training__created")


def start_flywheel_iteration(request: dict[str, Any]) -> dict[str, Any]:
    def create(**common: Any) -> FlywheelIteration:
        flywheel = lookup.find(Flywheel, request["FlywheelArn"], lock=True)
        require_idle(flywheel)
        if not flywheel.project.rows.filter(split=Split.TRAIN).exists():
            raise invalid("The flywheel has nothing to train on. Add a dataset of the type TRAIN with CreateDataset.")
        version = training.start_training(flywheel.project, preset=training.default_preset())
        Classifier.objects.filter(version=version).update(
            version_name=f"Comprehend-Generated-v{flywheel.iterations.count() + 1}-{secrets.token_hex(4)}",
            echoed={
                "FlywheelArn": request["FlywheelArn"],
                "LanguageCode": flywheel.echoed["TaskConfig"]["LanguageCode"],
                "DataAccessRoleArn": flywheel.echoed["DataAccessRoleArn"],
            },
        )
        return flywheel.iterations.create(
            public_id=_free_id(flywheel),
            evaluated=flywheel.active,
            training=versions.training_job(version),
            echoed={
                "FlywheelArn": request["FlywheelArn"],
                "EvaluatedModelArn": lookup.arn_of_version(flywheel.active),
                "TrainedModelArn": lookup.arn_of_version(version),
            },
            **common,
        )

    return _properties(create_once(FlywheelIteration, request, create))


def describe_flywheel_iteration(request: dict[str, Any]) -> dict[str, Any]:
    iterations = lookup.find(Flywheel, request["FlywheelArn"]).iterations.select_related("training")
    iteration = iterations.filter(public_id=request["FlywheelIterationId"]).first()
    if iteration is None:
        raise ServiceError("ResourceNotFoundException", "The flywheel has no iteration with this id.")
    return {"FlywheelIterationProperties": _properties(iteration)}


def list_flywheel_iteration_history(request: dict[str, Any]) -> dict[str, Any]:
    iterations = lookup.find(Flywheel, request["FlywheelArn"]).iterations.select_related("training")
    rows = listing.filtered(iterations, request, _CONDITIONS)
    return listing.page(rows, request, "FlywheelIterationPropertiesList", _properties)


def _free_id(flywheel: Flywheel) -> str:
    """An id is a time in whole seconds, and two iterations can start within one."""
    ids = (listing.compact_time(timezone.now() + timedelta(seconds=later)) for later in count())
    return next(each for each in ids if not flywheel.iterations.filter(public_id=each).exists())


def _properties(iteration: FlywheelIteration) -> dict[str, Any]:
    job = iteration.evaluation or iteration.training
    return {
        **iteration.echoed,
        "FlywheelIterationId": iteration.public_id,
        "Status": _ENDINGS.get(job.status, "EVALUATING" if iteration.evaluation else "TRAINING"),
        "Message": job.message or None,
        "CreationTime": iteration.training.created,
        "EndTime": job.finished,
        **(job.result if iteration.evaluation else {}),
    }
