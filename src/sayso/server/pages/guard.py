"""Every view behind sign-in goes through here: who is asking, whether they may, and how a refusal is shown."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh

from sayso.errors import SaysoError
from sayso.server.accounts import access
from sayso.server.errors import STATUSES, Forbidden
from sayso.server.pages.errors import refusal
from sayso.server.pages.rendering import url
from sayso.server.pages.wording import explained
from sayso.server.workspace.models import Role

View = Callable[..., HttpResponse]

ADMINISTRATOR = "administrator"
ROUTES: list[URLPattern] = []


def _route(methods: list[str], route: str, name: str, role: str | None = None, **given: Any) -> Callable[[View], View]:
    """With a project's role, the route is under that project's path, and the view is given the project."""
    if isinstance(role, Role):
        route = f"projects/<project>/{route}".removesuffix("/")

    def add(view: View) -> View:
        ROUTES.append(path(route, _guarded(view, role, methods), given, name))
        return view

    return add


page = partial(_route, ["GET", "HEAD"])  # a view that only reads
action = partial(_route, ["POST"])


def local_address(request: HttpRequest, address: str | None) -> str:
    """The address if it is on this server, and otherwise the first page."""
    is_ours = url_has_allowed_host_and_scheme(address, {request.get_host()})
    return address if address and is_ours and "/" in address else url("projects")


def go_back(request: HttpRequest, success: str = "") -> HttpResponse:
    """Return to the page that held the form."""
    if success:
        messages.success(request, success)
    return redirect(local_address(request, request.headers.get("Referer")))


def _guarded(view: View, role: str | None, methods: list[str]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return _ask_to_sign_in(request)
        if request.method not in methods:
            return HttpResponseNotAllowed(methods)
        try:
            arguments = _authorised(request, role, arguments)
        except SaysoError as error:
            return _refuse(request, error)
        try:
            return view(request, **arguments)
        except SaysoError as error:
            if request.method != "POST" or request.htmx:
                return _refuse(request, error)
            messages.error(request, explained(error.message))
            return go_back(request)

    return guarded


def _authorised(request: HttpRequest, role: str | None, arguments: dict[str, Any]) -> dict[str, Any]:
    if role == ADMINISTRATOR and not access.reaches_everything(request.user):
        raise Forbidden("not-administrator", "Only the workspace's administrator may do this.")
    if role in (None, ADMINISTRATOR):
        return arguments
    return arguments | {"project": access.project_for(request.user, arguments["project"], role)}


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRefresh()
    returns_here = request.method == "GET" and request.path != "/"
    return redirect(url("sign-in", next=request.get_full_path() if returns_here else None))


def _refuse(request: HttpRequest, error: SaysoError) -> HttpResponse:
    return refusal(request, STATUSES.get(type(error), 400), explained(error.message))
