"""The operations that are offered."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from botocore import xform_name
from django.conf import settings

from sayso.errors import SaysoError
from sayso.server.comprehend.wire.errors import ServiceError, in_use, invalid, not_offered
from sayso.server.comprehend.wire.validation import parse_request, service_model
from sayso.server.errors import Conflict, NotFound

_GROUPS = ("classifiers", "endpoints", "inference", "jobs", "flywheels", "datasets", "iterations", "tags", "policies")
_MODULES = [import_module(f"sayso.server.comprehend.operations.{name}") for name in _GROUPS]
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
        _refuse_unusable_keys(request := parse_request(operation, sent))
        return OPERATIONS[operation](request) or {}
    except NotFound as error:
        raise ServiceError("ResourceNotFoundException", str(error)) from error
    except Conflict as error:
        raise in_use(str(error)) from error
    except SaysoError as error:
        raise invalid(str(error)) from error


def _refuse_unusable_keys(request: dict[str, Any]) -> None:
    """S3 encrypts output under a KMS key, but sayso cannot encrypt its own disk, and must not seem to."""
    for_the_disk = {**request, **request.get("DataSecurityConfig", {})}
    if settings.S3_FOLDER:
        for_the_disk |= request.get("OutputDataConfig", {})
    named = [member for member, key in for_the_disk.items() if member.endswith("KmsKeyId") and key]
    if named and not settings.DISK_ENCRYPTED:
        message = (
            f"sayso keeps this on its own disk, and cannot encrypt it under {' or '.join(named)}. Leave that out or, "
            "if the disk is encrypted, start the server with --disk-encrypted."
        )
        raise ServiceError("KmsKeyValidationException", message)
