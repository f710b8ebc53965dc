"""Answers `POST /` before sessions and CSRF see it: Comprehend's clients are known by their signatures alone."""

import json
import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from sayso.server.comprehend import keys
from sayso.server.comprehend.routing import perform
from sayso.server.comprehend.wire import signature
from sayso.server.comprehend.wire.errors import ServiceError
from sayso.server.comprehend.wire.validation import operation_named
from sayso.server.middleware import Handler

logger = logging.getLogger(__name__)


def comprehend_requests(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and request.path_info == "/":
            response = _answer(request)
            response["x-amzn-RequestId"] = request.id
            return response
        return get_response(request)

    return handle


def _answer(request: HttpRequest) -> HttpResponse:
    try:
        body = _signed_body(request)
        return _reply(perform(operation_named(request.headers["x-amz-target"]), body), 200)
    except ServiceError as error:
        return _reply(error.body(), error.status)
    except Exception:
        logger.exception("A Comprehend request failed")
        return _reply(ServiceError("InternalServerException", "The server failed. Its log says why.").body(), 500)


def _signed_body(request: HttpRequest) -> bytes:
    try:
        body = request.body
    except RequestDataTooBig:
        message = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        raise ServiceError("RequestEntityTooLargeException", message, status=413) from None
    hosts = signature.known_hosts(request.headers.get("host", ""), settings.PUBLIC_URL)
    signed = signature.SignedRequest(hosts, request.META.get("QUERY_STRING", ""), request.headers, body)
    signature.verify(signed, keys.secret_of, timezone.now())
    return body


def _reply(members: dict[str, Any], status: int) -> HttpResponse:
    body = json.dumps(members).encode()
    headers = {"Content-Length": str(len(body))}
    return HttpResponse(body, status=status, content_type="application/x-amz-json-1.1", headers=headers)
