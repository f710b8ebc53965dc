"""A flywheel's dataset is an upload to its project, from S3."""

from typing import Any

from django.db.models import Q

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import ADD_DATASET, Flywheel, FlywheelDataset
from sayso.server.comprehend.operations import creating
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import in_use, invalid, not_offered
from sayso.server.jobs import queue
from sayso.server.jobs.models import JobStatus

_STATUSES = {**creating.CREATION, JobStatus.DONE: "COMPLETED"}
_CONDITIONS = {
    "Status": listing.status_condition(_STATUSES, "job__status"),
    "DatasetType": lambda kind: Q(echoed__DatasetType=kind),
    **listing.time_conditions("CreationTime", "job__created"),
}


def create_dataset(request: dict[str, Any]) -> dict[str, Any]:
    name, sources = request["DatasetName"], _sources(request["InputDataConfig"])
    echoed = {"DatasetType": "TRAIN", "DatasetS3Uri": sources[0]["S3Uri"]}
    echoed |= creating.subset(request, "DatasetType", "Description")
    creating.require_storage()

    def create(**common: Any) -> FlywheelDataset:
        flywheel = lookup.find(Flywheel, request["FlywheelArn"], lock=True)
        if flywheel.datasets.filter(name=name).exists():
            raise in_use(f"The flywheel has a dataset named {name} already. Choose another name.")
        job = queue.enqueue(ADD_DATASET, project=flywheel.project, params={"sources": sources})
        return flywheel.datasets.create(name=name, job=job, echoed=echoed, **common)

    return {"DatasetArn": lookup.arn_of(creating.create_once(FlywheelDataset, request, create))}


def describe_dataset(request: dict[str, Any]) -> dict[str, Any]:
    return {"DatasetProperties": _properties(lookup.find(FlywheelDataset, request["DatasetArn"]))}


def list_datasets(request: dict[str, Any]) -> dict[str, Any]:
    rows = FlywheelDataset.objects.select_related("job", "flywheel__project")
    if "FlywheelArn" in request:
        rows = rows.filter(flywheel=lookup.find(Flywheel, request["FlywheelArn"]))
    return listing.page(listing.filtered(rows, request, _CONDITIONS), request, "DatasetPropertiesList", _properties)


def _sources(config: dict[str, Any]) -> list[dict[str, Any]]:
    if "EntityRecognizerInputDataConfig" in config:
        raise not_offered("entity recognizers")
    manifests, table = config.get("AugmentedManifests", []), config.get("DocumentClassifierInputDataConfig")
    creating.refuse_semi_structured(manifests)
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
        "DatasetArn": lookup.arn_of(dataset),
        "DatasetName": dataset.name,
        "Status": _STATUSES[dataset.job.status],
        "Message": dataset.job.message or None,
        "CreationTime": dataset.job.created,
        "EndTime": dataset.job.finished,
    }
