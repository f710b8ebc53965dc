"""What happens to every request."""

import logging
import re
import time
import uuid
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path

from sayso.server import logs, monitoring

log = logging.getLogger("sayso.requests")

Handler = Callable[[HttpRequest], HttpResponse]
_REQUEST_ID = re.compile(r"[A-Za-z0-9_-]{8,64}")


def observe(get_response: Handler) -> Handler:
    """Give the request an id, count it and log it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        request.id = given if _REQUEST_ID.fullmatch(given) else str(uuid.uuid4())
        logs.request_id.set(request.id)
        start = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - start
        response["X-Request-Id"] = request.id

        route = _route(request)
        monitoring.REQUESTS.labels(route, response.status_code).inc()
        monitoring.SECONDS.labels(route).observe(seconds)
        fields = {"method": request.method, "route": route, "status": response.status_code}
        log.info("request", extra={"fields": {**fields, "ms": round(seconds * 1000, 1)}})
        return response

    return middleware


def straight_to_api(get_response: Handler) -> Handler:
    """Let POSTs to the APIs skip the middleware for sessions, CSRF and pages. They need none, and it is slow."""

    def middleware(request: HttpRequest) -> HttpResponse:
        path = request.path_info
        if not (request.method == "POST" and path.startswith("/api/") and (match := is_valid_path(path))):
            return get_response(request)
        request.get_host()  # refuses a name that is not this server's
        request.resolver_match = match
        response = match.func(request, **match.kwargs)
        response["Content-Length"] = len(response.content)  # or the connection could not be used again
        return response

    return middleware


def _route(request: HttpRequest) -> str:
    """The pattern and not the address, which may hold a search or a link's secret."""
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "comprehend" if "X-Amz-Date" in request.headers else "other"
