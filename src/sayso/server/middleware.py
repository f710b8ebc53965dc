"""What happens to every request."""

import logging
import re
import time
import uuid
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from sayso.server import logs, monitoring

log = logging.getLogger("sayso.requests")

Handler = Callable[[HttpRequest], HttpResponse]
_REQUEST_ID = re.compile(r"[A-Za-z0-9_-]{8,64}")


def observe(get_response: Handler) -> Handler:
    """Give the request an id, count it and log it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        given = request.headers.get("X-Request-Id", "")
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


def _route(request: HttpRequest) -> str:
    """The pattern and not the address, which may hold a search or a link's secret."""
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "comprehend" if "X-Amz-Target" in request.headers else "other"
