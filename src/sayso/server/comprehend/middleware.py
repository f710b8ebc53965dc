"""Answers Comprehend's requests before sessions and CSRF see them: its clients are known by their signatures alone."""

import logging

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from sayso.server.comprehend import keys
from sayso.server.comprehend.routing import perform
from sayso.server.comprehend.wire import signature
from sayso.server.comprehend.wire.errors import ServiceError
from sayso.server.comprehend.wire.protocols import WireProtocol, protocol_at
from sayso.server.middleware import Handler

logger = logging.getLogger(__name__)


def comprehend_requests(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        protocol = protocol_at(request.path_info) if request.method == "POST" else None
        if protocol is None:
            return get_response(request)
        status, body = _answer(request, protocol)
        headers = {**protocol.headers, "Content-Length": len(body), "x-amzn-RequestId": request.id}
        return HttpResponse(body, status=status, headers=headers)

    return handle


def _answer(request: HttpRequest, protocol: WireProtocol) -> tuple[int, bytes]:
    try:
        body = _signed_body(request)
        operation = protocol.operation(request.path_info, request.headers)
        return 200, protocol.encode(operation, perform(operation, protocol.decode(body)))
    except ServiceError as error:
        return error.status, protocol.encode_error(error)
    except Exception:
        logger.exception("A Comprehend request failed")
        failure = ServiceError("InternalServerException", "The server failed. Its log says why.")
        return 500, protocol.encode_error(failure)


def _signed_body(request: HttpRequest) -> bytes:
    try:
        body = request.body
    except RequestDataTooBig:
        message = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        raise ServiceError("RequestEntityTooLargeException", message, status=413) from None
    hosts = signature.known_hosts(request.headers.get("host", ""), settings.PUBLIC_URL)
    query = request.META.get("QUERY_STRING", "")
    signed = signature.SignedRequest(hosts, query, request.headers, body, request.path_info)
    signature.verify(signed, keys.secret_of, timezone.now())
    return body
