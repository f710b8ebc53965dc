"""The two protocols that AWS's clients speak. They carry the same members, as JSON or as CBOR."""

import json
import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import cbor2
from botocore.model import ListShape, Shape, StructureShape

from sayso.server.comprehend.wire.errors import ServiceError, unreadable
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
        return json.dumps(reply).encode()

    def encode_error(self, error: ServiceError) -> bytes:
        return json.dumps(error.body()).encode()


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
        shape = service_model().operation_model(operation).output_shape
        return cbor2.dumps(_typed(shape, reply), default=_write_float)

    def encode_error(self, error: ServiceError) -> bytes:
        return cbor2.dumps(error.body() | {"__type": f"{_NAMESPACE}#{error.kind}"})


WireProtocol = JsonProtocol | CborProtocol


def protocol_at(path: str) -> WireProtocol | None:
    if path == "/":
        return JsonProtocol()
    return CborProtocol() if path.startswith("/service/") else None


def _known(operation: str, advice: str) -> str:
    if operation not in service_model().operation_names:
        raise ServiceError("UnknownOperationException", advice)
    return operation


@dataclass(frozen=True)
class _Float32:
    value: float


def _typed(shape: Shape, value: Any) -> Any:
    """CBOR tells a time from a number, and a 32-bit float from a 64-bit one. A typed client holds us to that."""
    if isinstance(shape, StructureShape):
        return {name: _typed(shape.members[name], member) for name, member in value.items() if name in shape.members}
    if isinstance(shape, ListShape):
        return [_typed(shape.member, item) for item in value]
    match shape.type_name:
        case "timestamp":
            return cbor2.CBORTag(_EPOCH_TAG, float(value))
        case "float":
            return _Float32(value)
        case "double":
            return float(value)
    return value


def _write_float(encoder: cbor2.CBOREncoder, number: _Float32) -> None:
    encoder.write(struct.pack(">Bf", _FLOAT_32, number.value))
