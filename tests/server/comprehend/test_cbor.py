"""Smithy RPC v2 CBOR, through botocore's own serializer and parser."""

import struct
from datetime import UTC, datetime, timedelta

import cbor2
import pytest
from botocore.exceptions import ClientError
from hypothesis import given
from hypothesis import strategies as st

from sayso.server.comprehend.wire.errors import ServiceError
from sayso.server.comprehend.wire.protocols import CborProtocol
from sayso.server.comprehend.wire.validation import parse_request
from tests.documents import pdf


@pytest.fixture
def protocol():
    return "smithy-rpc-v2-cbor"


def test_a_classifier_is_trained_listed_and_asked(service):
    sent = []
    service.client.meta.events.register_first("before-send", lambda request, **_: sent.append(request.url))
    found = service.train(Tags=[{"Key": "team", "Value": "support"}])
    assert sent[0] == "http://127.0.0.1/service/Comprehend_20171127/operation/CreateDocumentClassifier"
    assert abs(found["SubmitTime"] - datetime.now(UTC)) < timedelta(hours=1)
    assert found["ClassifierMetadata"]["EvaluationMetrics"]["Accuracy"] > 0.5

    def listed(**condition):
        return service.client.list_document_classifiers(Filter=condition)["DocumentClassifierPropertiesList"]

    later = found["SubmitTime"] + timedelta(seconds=2)
    assert (listed(SubmitTimeBefore=later), listed(SubmitTimeAfter=later)) == ([found], [])
    endpoint = service.endpoint(found["DocumentClassifierArn"])
    for document in ({"Text": "the café site is down"}, {"Bytes": pdf("the site is down")}):
        assert service.client.classify_document(EndpointArn=endpoint, **document)["Classes"][0]["Name"] == "outage"
    assert set(service.client.delete_endpoint(EndpointArn=endpoint)) == {"ResponseMetadata"}


def test_errors_have_their_classes_and_members(service, trained):
    with pytest.raises(service.client.exceptions.ResourceNotFoundException, match="Could not find"):
        service.describe(f"{trained}0")
    with pytest.raises(ClientError, match=r"ValidationException.*less than or equal to 40"):
        service.endpoint(trained, "x" * 41)
    with pytest.raises(service.client.exceptions.InvalidRequestException) as caught:
        service.client.classify_document(EndpointArn=service.endpoint(trained), Bytes=b"%PDF-")
    assert caught.value.response["Detail"] == {"Reason": "UNSUPPORTED_DOC_TYPE"}


def test_the_operation_in_the_path_is_signed(service):
    def redirect(request, **_):
        request.url = request.url.replace("ListEndpoints", "ListDocumentClassifiers")

    service.client.meta.events.register_first("before-send", redirect)
    with pytest.raises(ClientError, match="InvalidSignatureException"):
        service.client.list_endpoints()


def test_numbers_and_times_have_the_types_of_the_service_model():
    scores = CborProtocol().encode("ClassifyDocument", {"Classes": [{"Score": 0.1}, {"Score": 0}]})
    assert b"\xfa" + struct.pack(">f", 0.1) in scores
    assert scores.endswith(b"\xfa\0\0\0\0")
    policy = cbor2.loads(CborProtocol().encode("DescribeResourcePolicy", {"CreationTime": 1.5}))
    assert policy == {"CreationTime": datetime.fromtimestamp(1.5, UTC)}


@given(st.binary(max_size=30))
def test_any_value_is_a_page_size_or_is_refused(value):
    body = b"\xa1" + cbor2.dumps("MaxResults") + value
    assert parse_request("ListEndpoints", CborProtocol().decode(body[:12] + b"\x07")) == {"MaxResults": 7}
    try:
        assert 1 <= parse_request("ListEndpoints", CborProtocol().decode(body)).get("MaxResults", 1) <= 500
    except ServiceError as error:
        assert error.kind in ("SerializationException", "ValidationException")
