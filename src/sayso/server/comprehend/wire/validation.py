"""Checks a request against botocore's own description of the service."""

import base64
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

import botocore.session
import regex
from botocore.model import ListShape, ServiceModel, Shape, StructureShape

from sayso.server.comprehend.wire.errors import ServiceError, unreadable

# JSON sends a blob as base64 and a time as a number. CBOR has types for both.
_TYPES: dict[str, tuple[type, ...]] = {
    "structure": (dict,),
    "list": (list,),
    "string": (str,),
    "blob": (str, bytes),
    "integer": (int,),
    "float": (int, float),
    "double": (int, float),
    "timestamp": (int, float, datetime),
    "boolean": (bool,),
}
_MAX_PROBLEMS = 20
_LARGEST_INTEGER = 2**31 - 1
_LAST_SECOND = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_SURROGATE = regex.compile(r"\p{Surrogate}")


@cache
def service_model() -> ServiceModel:
    return botocore.session.get_session().get_service_model("comprehend")


def parse_request(operation: str, sent: Any) -> dict[str, Any]:
    """The members of a decoded body that the operation knows, with blobs as bytes and timestamps as datetimes."""
    problems: list[str] = []
    request = _read(service_model().operation_model(operation).input_shape, sent, "", problems)
    if problems:
        raise _failed(problems)
    return request


def _read(shape: Shape, value: Any, path: str, problems: list[str]) -> Any:
    if type(value) not in _TYPES[shape.type_name]:
        raise unreadable(f"Expected a value of type {shape.type_name} at '{path}'.")
    value = _decoded(shape, value, path)
    for rule in _broken_rules(shape, value):
        _report(path, rule, problems)
    if isinstance(shape, StructureShape):
        return _read_members(shape, value, path, problems)
    if isinstance(shape, ListShape):
        return [_read(shape.member, item, f"{path}.{n}.member", problems) for n, item in enumerate(value, 1)]
    return value


def _read_members(shape: StructureShape, sent: dict[str, Any], path: str, problems: list[str]) -> dict[str, Any]:
    members = {}
    for name, member in shape.members.items():
        member_path = f"{path}.{name[0].lower()}{name[1:]}".lstrip(".")
        # Terraform sends an empty S3Uri beside augmented manifests, and AWS takes it for none.
        given = sent.get(name) is not None and (name, sent[name]) != ("S3Uri", "")
        if given:
            members[name] = _read(member, sent[name], member_path, problems)
        elif name in shape.required_members:
            _report(member_path, "not be null", problems)
    return members


def _decoded(shape: Shape, value: Any, path: str) -> Any:
    match shape.type_name:
        case "blob" if isinstance(value, str):
            try:
                return base64.b64decode(value, validate=True)
            except ValueError:
                raise unreadable(f"The value at '{path}' is not base64.") from None
        case "timestamp":
            value = value.timestamp() if isinstance(value, datetime) else value
            if not 0 <= value <= _LAST_SECOND:
                raise unreadable(f"The value at '{path}' is not a time in seconds since 1970.")
            return datetime.fromtimestamp(value, UTC)
        case "integer" if abs(value) > _LARGEST_INTEGER:
            raise unreadable(f"The value at '{path}' does not fit in 32 bits.")
        case "string" if _SURROGATE.search(value):
            raise unreadable(f"The value at '{path}' holds half of a surrogate pair.")
        # PostgreSQL stores no NUL. The one sensitive member is a text to classify, which may hold anything.
        case "string" if "\0" in value and not shape.metadata.get("sensitive"):
            raise unreadable(f"The value at '{path}' holds a NUL character.")
    return value


def _broken_rules(shape: Shape, value: Any) -> Iterator[str]:
    rules = shape.metadata
    has_length = isinstance(value, str | bytes | list)
    measure, size = ("length", len(value)) if has_length else ("value", value)
    if "min" in rules and size < rules["min"]:
        yield f"have {measure} greater than or equal to {rules['min']}"
    if "max" in rules and size > rules["max"]:
        yield f"have {measure} less than or equal to {rules['max']}"
    elif "pattern" in rules and not regex.fullmatch(rules["pattern"], value):
        yield f"satisfy regular expression pattern: {rules['pattern']}"
    if "enum" in rules and value not in rules["enum"]:
        yield f"satisfy enum value set: [{', '.join(rules['enum'])}]"


def _report(path: str, rule: str, problems: list[str]) -> None:
    problems.append(f"Value at '{path}' failed to satisfy constraint: Member must {rule}")
    if len(problems) == _MAX_PROBLEMS:
        raise _failed(problems)


def _failed(problems: list[str]) -> ServiceError:
    errors = "error" if len(problems) == 1 else "errors"
    return ServiceError("ValidationException", f"{len(problems)} validation {errors} detected: {'; '.join(problems)}")
