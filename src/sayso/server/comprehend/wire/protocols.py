"""The two protocols that AWS's clients speak. They carry the same members, as JSON or as CBOR."""

import json
import re
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import cbor2
from botocore.model import ListShape, Shape, StructureShape

from sayso.server.comprehend.wire.errors import ServiceError, unreadable
from sayso.server.comprehend.wire.listing import seconds
from sayso.server.comprehend.wire.validation import service_model

_SERVICE = "Comprehend_20171127"
_NAMESPACE = "com.amazonaws.comprehend"
_CBOR_PATH = re.compile(rf"/service/(?:{re.escape(_NAMESPACE)}\.)?{_SERVICE}/operation/(\w+)", re.ASCII)
_EPOCH_TAG, _FLOAT_32 = 1, 0xFA
# Intel Macs have only an older cbor2, which lacks this option.
_STRICT: dict[str, Any] = {"strict_hashable_types": True} if hasattr(cbor2.CBORDecoder, "strict_hashable_types") else {}


class JsonProtocol:
    """AWS JSON 1.1: `POST /`, with the operation in a header."""

    headers: Mapping[str, str] = {"Content-Type": "application/x-amz-json-1.1"}

    def operation(self, path: str, headers: Mapping[str, str]) -> str:
        service, _, name = headers.get("x-amz-target", "").partition(".")
        return _known(name if service == _SERVICE else "", f"X-Amz-Target must be {_SERVICE}.<an operation>.")

    def decode(self, body: bytes) -> Any:
        try:
            return json.loads(body or b"{}")
        except (ValueError, RecursionError):
            raise unreadable("The body is not JSON.") from None

    def encode(self, operation: str, reply: dict[str, Any]) -> bytes:
        return json.dumps(_shaped(_output(operation), reply, lambda _, value: value)).encode()

    def encode_error(self, error: ServiceError) -> bytes:
        return json.dumps(error.body).encode()


class CborProtocol:
    """Smithy RPC v2 CBOR: the operation is in the path."""

    headers: Mapping[str, str] = {"Content-Type": "application/cbor", "Smithy-Protocol": "rpc-v2-cbor"}

    def operation(self, path: str, headers: Mapping[str, str]) -> str:
        if headers.get("smithy-protocol") != "rpc-v2-cbor":
            raise unreadable("A request to this path needs the header Smithy-Protocol: rpc-v2-cbor.")
        found = _CBOR_PATH.fullmatch(path)
        return _known(found[1] if found else "", f"The path must be /service/{_SERVICE}/operation/<an operation>.")

    def decode(self, body: bytes) -> Any:
        try:
            return cbor2.loads(body, **_STRICT) if body else {}
        except cbor2.CBORDecodeError:
            raise unreadable("The body is not CBOR.") from None

    def encode(self, operation: str, reply: dict[str, Any]) -> bytes:
        return cbor2.dumps(_shaped(_output(operation), reply, _typed), default=_write_float)

    def encode_error(self, error: ServiceError) -> bytes:
        return cbor2.dumps(error.body | {"__type": f"{_NAMESPACE}#{error.kind}"})


WireProtocol = JsonProtocol | CborProtocol


def protocol_at(path: str) -> WireProtocol | None:
    if path == "/":
        return JsonProtocol()
    return CborProtocol() if path.startswith("/service/") else None


def _known(operation: str, advice: str) -> str:
    if operation not in service_model().operation_names:
        raise ServiceError("UnknownOperationException", advice)
    return operation


def _output(operation: str) -> Shape:
    return service_model().operation_model(operation).output_shape


def _shaped(shape: Shape, value: Any, typed: Callable[[str, Any], Any]) -> Any:
    """Only the members that this reply has, and that are set. So one record serves Create, Describe and List."""
    if isinstance(shape, StructureShape):
        present = [name for name in value if name in shape.members and value[name] is not None]
        return {name: _shaped(shape.members[name], value[name], typed) for name in present}
    if isinstance(shape, ListShape):
        return [_shaped(shape.member, item, typed) for item in value]
    return typed(shape.type_name, seconds(value) if isinstance(value, datetime) else value)


@dataclass(frozen=True)
class _Float32:
    value: float


def _typed(kind: str, value: Any) -> Any:
    """CBOR tells a time from a number, and a 32-bit float from a 64-bit one. A typed client holds us to that."""
    match kind:
        case "timestamp":
            return cbor2.CBORTag(_EPOCH_TAG, float(value))
        case "float":
            return _Float32(value)
        case "double":
            return float(value)
    return value


def _write_float(encoder: cbor2.CBOREncoder, number: _Float32) -> None:
    encoder.write(struct.pack(">Bf", _FLOAT_32, number.value))
