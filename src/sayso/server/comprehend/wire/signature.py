"""Verifies AWS Signature Version 4."""

import hmac
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import sha256
from urllib.parse import quote, urlsplit

from sayso.server.comprehend.wire.errors import ServiceError

CLOCK_WINDOW = timedelta(minutes=5)

_ALGORITHM = "AWS4-HMAC-SHA256"
_AUTHORIZATION = re.compile(
    rf"{_ALGORITHM} +Credential=(?P<key>\w{{1,128}})/"
    r"(?P<scope>(?P<day>\d{8})/[\w-]{1,64}/(?P<service>[\w-]{1,64})/aws4_request), *"
    r"SignedHeaders=(?P<headers>[a-z0-9;._-]{1,2000}), *Signature=(?P<signature>[0-9a-f]{64})",
    re.ASCII,
)
# Were these not signed, a request could be replayed at another time or on another server.
_MUST_BE_SIGNED = ("host", "x-amz-date")
_TIME_FORMAT = "%Y%m%dT%H%M%SZ"

_incomplete = partial(ServiceError, "IncompleteSignatureException")
_invalid = partial(ServiceError, "InvalidSignatureException", status=403)


@dataclass(frozen=True)
class SignedRequest:
    """A POST. A proxy can change the Host header, so `hosts` are all that the client may have signed."""

    hosts: Sequence[str]
    query: str
    headers: Mapping[str, str]  # looked up in lower case
    body: bytes
    path: str = "/"


def verify(request: SignedRequest, secret_of: Callable[[str], str | None], now: datetime) -> None:
    claim = _claim(request)
    _check_time(request.headers["x-amz-date"], claim["day"], now)
    secret = secret_of(claim["key"])
    if secret is None:
        message = "The access key is unknown here, or was revoked. Make one with `sayso key create --comprehend`."
        raise ServiceError("UnrecognizedClientException", message, status=403)
    expected = (_signature(request, host, claim, secret) for host in request.hosts)
    if not any(hmac.compare_digest(signature, claim["signature"]) for signature in expected):
        raise _invalid(
            "The signature does not match the request. Check the secret access key and, "
            "behind a proxy, that --public-url is the address that the client uses."
        )


def _claim(request: SignedRequest) -> re.Match[str]:
    headers = request.headers
    if "authorization" not in headers:
        raise ServiceError("MissingAuthenticationTokenException", "The request is not signed.", status=403)
    claim = _AUTHORIZATION.fullmatch(headers["authorization"])
    if claim is None:
        raise _incomplete(f"Authorization must be {_ALGORITHM} with Credential, SignedHeaders and Signature.")
    signed = claim["headers"].split(";")
    if len(set(signed)) < len(signed):
        raise _incomplete("SignedHeaders names a header twice.")
    # So must the operation be. It is in this header, or else in the path, which is always signed.
    operation = ["x-amz-target"] if request.path == "/" else []
    for name in (*_MUST_BE_SIGNED, *operation, *signed):
        if name not in signed or name not in headers:
            raise _incomplete(f"The header {name} must be both sent and signed.")
    if claim["service"] != "comprehend":
        raise _invalid("The credential must be scoped to the service 'comprehend'.")
    return claim


def _check_time(stamp: str, day: str, now: datetime) -> None:
    try:
        signed_at = datetime.strptime(stamp, _TIME_FORMAT).replace(tzinfo=UTC)
    except ValueError:
        raise _incomplete("X-Amz-Date must look like 20260131T235959Z.") from None
    if not stamp.startswith(day):
        raise _invalid("The date in Credential is not the date in X-Amz-Date.")
    if abs(now - signed_at) > CLOCK_WINDOW:
        # AWS's SDKs correct their clocks when a message starts with these words.
        verdict = "Signature expired" if signed_at < now else "Signature not yet current"
        raise _invalid(
            f"{verdict}: {stamp} is more than {CLOCK_WINDOW.seconds // 60} minutes from "
            f"the server's time, {now:{_TIME_FORMAT}}. Check both clocks."
        )


def _signature(request: SignedRequest, host: str, claim: re.Match[str], secret: str) -> str:
    canonical = _canonical_request(request, host, claim["headers"])
    to_sign = "\n".join([_ALGORITHM, request.headers["x-amz-date"], claim["scope"], sha256(canonical).hexdigest()])
    key = f"AWS4{secret}".encode()
    for part in (*claim["scope"].split("/"), to_sign):
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def _canonical_request(request: SignedRequest, host: str, signed_headers: str) -> bytes:
    pairs = sorted(pair.partition("=")[::2] for pair in request.query.split("&") if pair)
    lines = ["POST", quote(request.path), "&".join(f"{name}={value}" for name, value in pairs)]
    for name in signed_headers.split(";"):
        value = host if name == "host" else request.headers[name]
        lines.append(f"{name}:{' '.join(value.split())}")
    # The body is always hashed here. A header that claims a hash, or UNSIGNED-PAYLOAD, is never believed.
    return "\n".join([*lines, "", signed_headers, sha256(request.body).hexdigest()]).encode()


def known_hosts(host_header: str, public_url: str) -> list[str]:
    if not public_url:
        return [host_header]
    public = urlsplit(public_url)
    default_port = ":443" if public.scheme == "https" else ":80"
    return [host_header, public.netloc.lower().removesuffix(default_port)]
