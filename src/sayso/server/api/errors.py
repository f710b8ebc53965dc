"""One shape for every error: {"error": {"code", "message"}}."""

import logging
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import HttpError, ValidationError

from sayso.errors import SaysoError
from sayso.server import limits
from sayso.server.api.shapes import worded
from sayso.server.errors import FULL_DISK, STATUSES, is_full_disk
from sayso.server.middleware import Handler

log = logging.getLogger("sayso.api")
CODES = {
    400: "bad-request",
    401: "unauthorized",
    403: "forbidden",
    404: "not-found",
    405: "method-not-allowed",
    409: "conflict",
    413: "too-large",
    500: "internal",
    503: "unavailable",
    507: "disk-full",
}


def answer(request: HttpRequest, error: Any) -> HttpResponse:
    status, message = _explained(error)
    if status >= 500:
        log.error("request failed", exc_info=error)
    return _response(status, message)


def one_error_shape(get_response: Handler) -> Handler:
    """For what Django refuses before a route is reached: an unknown path, method or host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if status < 400 or not request.path.startswith("/api/v1") or isinstance(response, JsonResponse):
            return response
        shaped = _response(status, f"{HTTPStatus(status).description}. The routes are listed at /api/v1/docs.")
        if "Allow" in response:
            shaped["Allow"] = response["Allow"]
        return shaped

    return middleware


def _explained(error: Exception) -> tuple[int, str]:
    if is_full_disk(error):
        return 507, FULL_DISK
    if isinstance(error, SaysoError):
        return STATUSES.get(type(error), 400), worded(error.message)
    if isinstance(error, ValidationError):
        faults = (f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors[:5])
        return 400, f"{'; '.join(faults)}."
    if isinstance(error, RequestDataTooBig):
        return 413, f"The body is larger than {limits.MAX_JSON_BYTES // 2**20} MB. Send less, or send a file."
    if isinstance(error, HttpError | SuspiciousOperation | MultiPartParserError):
        return 400, "The body cannot be read. Send JSON in UTF-8 or, with a file, multipart/form-data."
    if isinstance(error, OperationalError | InterfaceError):
        return 503, "The database does not answer. Try again in a moment."
    return 500, "sayso met a fault of its own. The server's log has it under this response's X-Request-Id."


def _field(location: tuple[str | int, ...]) -> str:
    # ninja puts the name of the view's parameter between "body" and the field.
    return ".".join(map(str, location[2:] if location[0] == "body" else location[1:])) or "the body"


def _response(status: int, message: str) -> JsonResponse:
    response = JsonResponse({"error": {"code": CODES.get(status, "error"), "message": message}}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response
