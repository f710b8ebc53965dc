"""The two routes for operators."""

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sayso.errors import SaysoError
from sayso.server import monitoring
from sayso.server.api import auth, errors
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError as error:
        return errors.answer(request, error)
    return JsonResponse({"status": "ok"})


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """It names projects and labels, so it takes a key for the whole workspace."""
    try:
        auth.WORKSPACE(request)
        for status in queue.ACTIVE:
            monitoring.JOBS.labels(status).set(Job.objects.filter(status=status).count())
    except (SaysoError, DatabaseError) as error:
        return errors.answer(request, error)
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)
