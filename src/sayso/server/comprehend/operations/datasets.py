"""A flywheel's dataset is an upload to its project, from S3."""

from typing import Any

from django.db.models import Q

from sayso.server.comprehend import lookup
from sayso.server.comprehend.apps import ADD_DATASET
from sayso.server.comprehend.models import FlywheelDataset
from sayso.server.comprehend.operations.creating import create_once, refuse_semi_structured, require_storage, subset
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import in_use, invalid, not_offered
from sayso.server.jobs import queue
from sayso.server.jobs.models import JobStatus

_STATUSES = {
    JobStatus.QUEUED: "CREATING",
    JobStatus.RUNNING: "CREATING",
    JobStatus.DONE: "COMPLETED",
    JobStatus.FAILED: "FAILED",
    JobStatus.STOPPED: "FAILED",
}
_CONDITIONS = {
    "Status": listing.status_condition(_STATUSES, "job__status"),
    "DatasetType": lambda kind: Q(echoed__DatasetType=kind),
    **listing.time_conditions("CreationTime", "job__created"),
}


def create_dataset(request: dict[str, Any]) -> dict[str, Any]:
    name, sources = request["DatasetName"], _sources(request["InputDataConfig"])
    echoed = {"DatasetType": "TRAIN", "DatasetS3Uri": sources[0]["S3Uri"]}
    echoed |= subset(request, "DatasetType", "Description")
    require_storage()

    def create(**common: Any) -> FlywheelDataset:
        flywheel = lookup.find_flywheel(request["FlywheelArn"], lock=True)
        if flywheel.datasets.filter(name=name).exists():
            raise in_use(f"The flywheel has a dataset named {name} already. Choose another name.")
        job = queue.enqueue(ADD_DATASET, project=flywheel.project, params={"sources": sources})
        return flywheel.datasets.create(name=name, job=job, echoed=echoed, **common)

    return {"DatasetArn": lookup.dataset_arn(create_once(FlywheelDataset, request, create))}


def describe_dataset(request: dict[str, Any]) -> dict[str, Any]:
    return {"DatasetProperties": _properties(lookup.find_dataset(request["DatasetArn"]))}


def list_datasets(request: dict[str, Any]) -> dict[str, Any]:
    rows = FlywheelDataset.objects.select_related("job", "flywheel__project")
    if "FlywheelArn" in request:
        rows = rows.filter(flywheel=lookup.find_flywheel(request["FlywheelArn"]))
    return listing.page(listing.matching_all(rows, request, _CONDITIONS), request, "DatasetPropertiesList", _properties)


def _sources(config: dict[str, Any]) -> list[dict[str, Any]]:
    if "EntityRecognizerInputDataConfig" in config:
        raise not_offered("entity recognizers")
    manifests, table = config.get("AugmentedManifests", []), config.get("DocumentClassifierInputDataConfig")
    refuse_semi_structured(manifests)
    if config.get("DataFormat", "COMPREHEND_CSV") == "COMPREHEND_CSV":
        if not table or manifests:
            raise invalid("The DataFormat COMPREHEND_CSV takes DocumentClassifierInputDataConfig, and no manifests.")
        return [table]
    if table or not manifests:
        raise invalid("The DataFormat AUGMENTED_MANIFEST takes AugmentedManifests, and nothing else.")
    return manifests


def _properties(dataset: FlywheelDataset) -> dict[str, Any]:
    return {
        **dataset.echoed,
        **dataset.job.result,
        "DatasetArn": lookup.dataset_arn(dataset),
        "DatasetName": dataset.name,
        "Status": _STATUSES[dataset.job.status],
        "Message": dataset.job.message or None,
        "CreationTime": listing.seconds(dataset.job.created),
        "EndTime": listing.seconds(dataset.job.finished),
    }
