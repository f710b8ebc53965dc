"""The operations that are offered."""

from collections.abc import Callable
from typing import Any

from botocore import xform_name

from sayso.errors import SaysoError
from sayso.server.comprehend.operations import (
    classifiers,
    datasets,
    endpoints,
    flywheels,
    inference,
    iterations,
    jobs,
    new_classifiers,
    policies,
    tags,
)
from sayso.server.comprehend.operations.encryption import refuse_unusable_keys
from sayso.server.comprehend.wire.errors import ServiceError, in_use, invalid, not_offered
from sayso.server.comprehend.wire.validation import parse_request, service_model
from sayso.server.errors import Conflict, NotFound

_MODULES = (classifiers, new_classifiers, endpoints, inference, jobs, flywheels, datasets, iterations, tags, policies)
# An operation is offered if one of these modules has a function of its name in boto3, such as create_endpoint.
OPERATIONS: dict[str, Callable[[dict[str, Any]], dict[str, Any] | None]] = {
    name: function
    for name in service_model().operation_names
    for module in _MODULES
    if (function := getattr(module, xform_name(name), None))
}


def perform(operation: str, sent: Any) -> dict[str, Any]:
    if operation not in OPERATIONS:
        raise not_offered(operation)
    try:
        refuse_unusable_keys(request := parse_request(operation, sent))
        return _without_unset(OPERATIONS[operation](request) or {})
    except NotFound as error:
        raise ServiceError("ResourceNotFoundException", str(error)) from error
    except Conflict as error:
        raise in_use(str(error)) from error
    except SaysoError as error:
        raise invalid(str(error)) from error


def _without_unset(value: Any) -> Any:
    if isinstance(value, dict):
        return {member: _without_unset(inner) for member, inner in value.items() if inner is not None}
    return list(map(_without_unset, value)) if isinstance(value, list) else value
