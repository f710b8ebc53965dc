"""An endpoint is a pointer to a version, so it is in service, and switches, at once."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import Classifier, Endpoint
from sayso.server.comprehend.operations.creating import create_once, subset
from sayso.server.comprehend.wire import listing
from sayso.server.comprehend.wire.errors import in_use, invalid

_STATUS = "IN_SERVICE"
_CONDITIONS = {
    "ModelArn": lambda arn: Q(version__in=lookup.rows_at(Classifier, arn).values("version")),
    "Status": lambda status: Q() if status == _STATUS else Q(pk=None),
    **listing.time_conditions("CreationTime", "created"),
}


def create_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    if "ModelArn" not in request and "FlywheelArn" not in request:
        raise invalid("Invalid resource ARN: null")
    name = request["EndpointName"]

    def create(**common: Any) -> Endpoint:
        version, flywheel = lookup.find_model(request.get("ModelArn"), request.get("FlywheelArn"))
        if Endpoint.objects.filter(name=name).exists():
            raise in_use(f"There is an endpoint named {name} already. Update it, or choose another name.")
        echoed, now = subset(request, "DesiredInferenceUnits", "DataAccessRoleArn"), timezone.now()
        return Endpoint.objects.create(
            name=name, version=version, flywheel=flywheel, echoed=echoed, created=now, modified=now, **common
        )

    return _properties(create_once(Endpoint, request, create))


def describe_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    return {"EndpointProperties": _properties(lookup.find(Endpoint, request["EndpointArn"]))}


def list_endpoints(request: dict[str, Any]) -> dict[str, Any]:
    listing.refuse_several_conditions(request, "InvalidRequestException")
    rows = listing.filtered(Endpoint.objects.all(), request, _CONDITIONS)
    return listing.page(rows, request, "EndpointPropertiesList", _properties)


@transaction.atomic
def update_endpoint(request: dict[str, Any]) -> dict[str, Any]:
    model_arn, flywheel_arn = request.get("DesiredModelArn"), request.get("FlywheelArn")
    # UpdateFlywheel locks the flywheel and then its endpoints, so this does too.
    model = lookup.find_model(model_arn, flywheel_arn) if model_arn or flywheel_arn else None
    endpoint = lookup.find(Endpoint, request["EndpointArn"], lock=True)
    if set(request) == {"EndpointArn"}:
        raise invalid("Nothing to update. Give DesiredModelArn, FlywheelArn or DesiredInferenceUnits.")
    if model:
        endpoint.version, endpoint.flywheel = model
    if "DesiredDataAccessRoleArn" in request:
        endpoint.echoed["DataAccessRoleArn"] = request["DesiredDataAccessRoleArn"]
    endpoint.echoed |= subset(request, "DesiredInferenceUnits")
    endpoint.modified = timezone.now()
    endpoint.save()
    return _properties(endpoint)


def delete_endpoint(request: dict[str, Any]) -> None:
    lookup.find(Endpoint, request["EndpointArn"]).delete()


def _properties(endpoint: Endpoint) -> dict[str, Any]:
    model_arn = lookup.arn_of_version(endpoint.version)
    return {
        **endpoint.echoed,
        "EndpointArn": lookup.arn_of(endpoint),
        "Status": _STATUS,
        "ModelArn": model_arn,
        "DesiredModelArn": model_arn,
        "FlywheelArn": lookup.arn_of(endpoint.flywheel),
        "CurrentInferenceUnits": endpoint.echoed["DesiredInferenceUnits"],
        "DesiredDataAccessRoleArn": endpoint.echoed.get("DataAccessRoleArn"),
        "CreationTime": endpoint.created,
        "LastModifiedTime": endpoint.modified,
    }
