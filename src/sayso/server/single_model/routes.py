"""The routes of a server with one model. Requests, replies and errors have the shapes of the workspace's API."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import Field

from sayso.server import monitoring
from sayso.server.api import errors
from sayso.server.api.shapes import Body
from sayso.server.errors import Unauthorized
from sayso.server.middleware import Handler
from sayso.server.request_size import check_size

_ROUTES = 'The routes are POST /predict with {"texts": [...]}, and GET /model, /healthz, /metrics and /openapi.json.'


class ServerKey(HttpBearer):
    def __call__(self, request: HttpRequest) -> bool:
        if not super().__call__(request):
            raise Unauthorized("unauthorized", "Send the server's SAYSO_API_KEY as `Authorization: Bearer KEY`.")
        return True

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        return constant_time_compare(token.strip(), settings.API_KEY)


class TextsToPredict(Body):
    texts: list[str]
    scores: bool = False
    review_below: float | None = Field(None, ge=0, le=1)


api = NinjaAPI(title="sayso", version="1", auth=ServerKey() if settings.API_KEY else None, docs_url=None)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, errors.answer)


@api.post("/predict")
def predict(request: HttpRequest, body: TextsToPredict) -> JsonResponse:
    """One prediction for each text, as `sayso predict` prints it."""
    check_size(body.texts)
    predictions = settings.SERVED_MODEL.predict(body.texts, scores=body.scores, review_below=body.review_below)
    monitoring.count_predictions(settings.SERVED_NAME, "", predictions)
    return JsonResponse({"predictions": [each.to_dict() for each in predictions]})


@api.post("/api/v1/projects/{name}/predict")
def predict_as_project(request: HttpRequest, name: str, body: TextsToPredict) -> JsonResponse:
    """The same, for a program that was written for a workspace. The project's name makes no difference."""
    return predict(request, body)


@api.get("/model")
def describe_model(request: HttpRequest) -> dict[str, Any]:
    """The model's task, labels and categories, and its metrics, which are null if it is not yet measured."""
    return {**settings.SERVED_MODEL.schema.to_dict(), "metrics": settings.SERVED_MODEL.metrics}


@api.api_operation(["GET", "HEAD"], "/healthz", auth=None, include_in_schema=False)
def healthz(request: HttpRequest) -> dict[str, str]:
    return {"status": "ok"}


@api.get("/metrics", include_in_schema=False)
def metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)


def json_errors(get_response: Handler) -> Handler:
    """Check the host name, and give Django's own refusals the API's shape."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            response = _error(400, "A server with no SAYSO_API_KEY answers only under its loopback address")
        else:
            response = get_response(request)
        if response.status_code >= 400 and not isinstance(response, JsonResponse):
            response = _error(response.status_code, HTTPStatus(response.status_code).description)
        response["Content-Length"] = len(response.content)  # or the connection could not be used again
        return response

    return middleware


def _error(status: int, cause: str) -> JsonResponse:
    error = {"code": errors.CODES.get(status, "error"), "message": f"{cause}. {_ROUTES}"}
    return JsonResponse({"error": error}, status=status)


urlpatterns = [path("", api.urls)]
