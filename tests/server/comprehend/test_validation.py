from contextlib import suppress
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.server.comprehend.wire.errors import ServiceError
from sayso.server.comprehend.wire.protocols import JsonProtocol
from sayso.server.comprehend.wire.validation import parse_request, service_model

ENDPOINT = {"EndpointName": "live", "DesiredInferenceUnits": 1}


def refusal(operation, body):
    with pytest.raises(ServiceError) as caught:
        parse_request(operation, JsonProtocol().decode(body) if isinstance(body, bytes) else body)
    return caught.value.body


def test_the_message_has_comprehends_form():
    assert refusal("CreateEndpoint", {**ENDPOINT, "EndpointName": "x" * 41}) == {
        "__type": "ValidationException",
        "message": "1 validation error detected: Value at 'endpointName' failed to satisfy constraint: "
        "Member must have length less than or equal to 40",
    }


@pytest.mark.parametrize(
    ("operation", "body", "part"),
    [
        ("CreateEndpoint", {}, "2 validation errors"),
        ("CreateEndpoint", {**ENDPOINT, "EndpointName": "live\n"}, "regular expression pattern"),
        ("CreateEndpoint", {**ENDPOINT, "DesiredInferenceUnits": 0}, "value greater than or equal to 1"),
        ("CreateEndpoint", {**ENDPOINT, "Tags": [{"Key": "a"}, {}]}, "'tags.2.member.key'"),
        ("CreateEndpoint", {**ENDPOINT, "Tags": [{}] * 1000}, "20 validation errors"),
        ("ListEndpoints", {"Filter": {"Status": "Ready"}}, "enum value set: [CREATING, "),
        ("ListEndpoints", {"MaxResults": 501}, "value less than or equal to 500"),
    ],
)
def test_each_kind_of_rule_is_checked(operation, body, part):
    assert part in refusal(operation, body)["message"]


@pytest.mark.parametrize(
    ("operation", "body"),
    [
        ("ListEndpoints", b"{"),
        ("ListEndpoints", b"[" * 100_000),
        ("ListEndpoints", []),
        ("ListEndpoints", {"MaxResults": True}),
        ("ListEndpoints", {"NextToken": "\ud800"}),
        ("ListEndpoints", {"NextToken": "\0"}),
        ("ListEndpoints", {"Filter": {"CreationTimeAfter": float("nan")}}),
        ("CreateEndpoint", {**ENDPOINT, "DesiredInferenceUnits": 2**31}),
        ("ClassifyDocument", {"Bytes": "é"}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_a_serialization_error(operation, body):
    assert refusal(operation, body)["__type"] == "SerializationException"


def test_unknown_and_null_members_are_dropped():
    body = {**ENDPOINT, "FromALaterClient": 1, "Tags": None}
    assert parse_request("CreateEndpoint", body) == ENDPOINT


def values_near(shape):
    scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)
    scalars |= st.binary(max_size=4) | st.datetimes(timezones=st.just(UTC))
    if shape.type_name == "structure":
        members = {name: values_near(member) for name, member in shape.members.items()}
        return st.fixed_dictionaries({}, optional=members)
    if shape.type_name == "list":
        return st.lists(values_near(shape.member), max_size=2) | st.just({})
    return st.text(max_size=8) if shape.type_name == "string" else scalars


@pytest.mark.parametrize(
    "operation", ["CreateDocumentClassifier", "StartDocumentClassificationJob", "ListEndpoints", "ClassifyDocument"]
)
@settings(max_examples=40)
@given(data=st.data())
def test_any_request_is_read_or_refused(operation, data):
    shape = service_model().operation_model(operation).input_shape
    body = data.draw(values_near(shape))
    with suppress(ServiceError):
        assert set(shape.required_members) <= set(parse_request(operation, body)) <= set(shape.members)
