"""An endpoint is a pointer to a version, so it is in service, and switches, at once."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import Endpoint
from sayso.server.comprehend.operations.creating import create_once, refuse_flywheel, subset
from sayso.server.comprehend.wire import arns, listing
from sayso.server.comprehend.wire.errors import in_use, invalid

_STATUS = "IN_SERVICE"
_CONDITIONS = {
    "ModelArn": lambda arn: Q(version__in=lookup.classifiers_at(arn).values("version")),
    "Status": lambda status: Q() if status == _STATUS else Q(pk=None),
    **listing.time_conditions("CreationTime", "created"),
}


def create_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    refuse_flywheel(request)
    if "ModelArn" not in request:
        raise invalid("Invalid resource ARN: null")
    name = request["EndpointName"]

    def create(**common: Any) -> Endpoint:
        version = lookup.find_trained(request["ModelArn"]).version
        if Endpoint.objects.filter(name=name).exists():
            raise in_use(f"There is an endpoint named {name} already. Update it, or choose another name.")
        echoed, now = subset(request, "DesiredInferenceUnits", "DataAccessRoleArn"), timezone.now()
        return Endpoint.objects.create(name=name, version=version, echoed=echoed, created=now, modified=now, **common)

    create_once(Endpoint, request, create)
    return {"EndpointArn": arns.build(arns.ENDPOINT, name), "ModelArn": request["ModelArn"]}


def describe_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    return {"EndpointProperties": _properties(lookup.find_endpoint(request["EndpointArn"]))}


def list_endpoints(request: dict[str, Any]) -> dict[str, Any]:
    rows = listing.filtered(Endpoint.objects.all(), request, _CONDITIONS, "InvalidRequestException")
    return listing.page(rows, request, "EndpointPropertiesList", _properties)


@transaction.atomic
def update_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    refuse_flywheel(request)
    endpoint = lookup.find_endpoint(request["EndpointArn"], lock=True)
    if set(request) == {"EndpointArn"}:
        raise invalid("Nothing to update. Give DesiredModelArn, DesiredInferenceUnits or DesiredDataAccessRoleArn.")
    if "DesiredModelArn" in request:
        endpoint.version = lookup.find_trained(request["DesiredModelArn"]).version
    if "DesiredDataAccessRoleArn" in request:
        endpoint.echoed["DataAccessRoleArn"] = request["DesiredDataAccessRoleArn"]
    endpoint.echoed |= subset(request, "DesiredInferenceUnits")
    endpoint.modified = timezone.now()
    endpoint.save()
    return {"DesiredModelArn": lookup.arn_of_version(endpoint.version)}


def delete_endpoint(request: dict[str, Any]) -> None:
    lookup.find_endpoint(request["EndpointArn"]).delete()


def _properties(endpoint: Endpoint) -> dict[str, Any]:
    model_arn = lookup.arn_of_version(endpoint.version)
    return {
        **endpoint.echoed,
        "EndpointArn": arns.build(arns.ENDPOINT, endpoint.name),
        "Status": _STATUS,
        "ModelArn": model_arn,
        "DesiredModelArn": model_arn,
        "CurrentInferenceUnits": endpoint.echoed["DesiredInferenceUnits"],
        "DesiredDataAccessRoleArn": endpoint.echoed.get("DataAccessRoleArn"),
        "CreationTime": listing.seconds(endpoint.created),
        "LastModifiedTime": listing.seconds(endpoint.modified),
    }
