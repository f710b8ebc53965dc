"""botocore signs, and we verify."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from hypothesis import given
from hypothesis import strategies as st

from sayso.server.comprehend.wire.errors import ServiceError
from sayso.server.comprehend.wire.signature import SignedRequest, known_hosts, verify

SECRETS = {"KEY": "secret"}


def signed(url="http://localhost:8000/", body=b"{}", key="KEY", secret="secret", service="comprehend", **headers):
    headers = {"X-Amz-Target": "Comprehend_20171127.ListEndpoints", **headers}
    request = AWSRequest("POST", url, {name: value for name, value in headers.items() if value}, body)
    SigV4Auth(Credentials(key, secret), service, "eu-west-1").add_auth(request)
    parts = urlsplit(url)
    sent = {"host": parts.netloc, **{name.lower(): value for name, value in request.headers.items()}}
    return SignedRequest([parts.netloc], parts.query, sent, body)


def refusal(request, minutes_later=0):
    """The name of the error, or None if the request is accepted."""
    try:
        verify(request, SECRETS.get, datetime.now(UTC) + timedelta(minutes=minutes_later))
    except ServiceError as error:
        return error.kind
    return None


def with_header(request, name, value):
    return replace(request, headers={**request.headers, name: value})


@given(st.binary(), st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_whatever_botocore_signs_is_accepted(body, header):
    assert refusal(signed("http://localhost:8000/?b=2&a=1&a-b=3", body, Extra=header)) is None


def test_a_wrong_secret_key_or_service_is_refused():
    assert refusal(signed(secret="guess")) == "InvalidSignatureException"
    assert refusal(signed(key="OTHER")) == "UnrecognizedClientException"
    assert refusal(signed(service="s3")) == "InvalidSignatureException"


def test_nothing_signed_can_be_changed():
    request = signed()
    changed = [
        replace(request, body=b"{ }"),
        replace(request, query="a=1"),
        replace(request, hosts=["localhost:8001"]),
        with_header(request, "x-amz-target", "Comprehend_20171127.DeleteEndpoint"),
    ]
    assert {refusal(each) for each in changed} == {"InvalidSignatureException"}


def test_the_body_and_the_operation_must_be_signed():
    assert refusal(signed(**{"X-Amz-Content-SHA256": "UNSIGNED-PAYLOAD"})) == "InvalidSignatureException"
    added_later = with_header(signed(**{"X-Amz-Target": None}), "x-amz-target", "Comprehend_20171127.ListEndpoints")
    assert refusal(added_later) == "IncompleteSignatureException"


@pytest.mark.parametrize(("minutes", "accepted"), [(-7, False), (-3, True), (3, True), (7, False)])
def test_the_clock_window(minutes, accepted):
    assert refusal(signed(), minutes) == (None if accepted else "InvalidSignatureException")


@pytest.mark.parametrize(
    ("public_url", "client_url"),
    [
        ("https://sayso.test", "https://sayso.test/"),
        ("https://Sayso.test:443/", "https://sayso.test"),
        ("https://sayso.test:8443", "https://sayso.test:8443/"),
    ],
)
def test_behind_a_proxy_the_public_url_is_what_was_signed(public_url, client_url):
    request = with_header(signed(client_url), "host", "127.0.0.1:8000")
    assert refusal(replace(request, hosts=known_hosts("127.0.0.1:8000", public_url))) is None
    assert refusal(replace(request, hosts=known_hosts("127.0.0.1:8000", ""))) == "InvalidSignatureException"


@given(st.sampled_from(["authorization", "x-amz-date"]), st.integers(0, 220), st.integers(0, 3), st.text(max_size=3))
def test_a_damaged_header_is_refused_and_never_crashes(name, start, cut, inserted):
    request = signed()
    original = request.headers[name]
    start %= len(original) + 1
    damaged = original[:start] + inserted + original[start + cut :]
    if damaged.replace(" ", "") != original.replace(" ", ""):
        assert refusal(with_header(request, name, damaged)) is not None
