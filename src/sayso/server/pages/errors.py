"""What a person sees when a request is refused or goes wrong."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from sayso.server.pages.rendering import render

_HEADINGS = {403: "That is not allowed", 404: "There is no such page", 500: "Something went wrong"}


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """A page, or for htmx a plain sentence, which app.js shows over the page that asked."""
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return render(request, "error", status=status, heading=_HEADINGS.get(status, "That did not work"), message=message)


def _handler(status: int, message: str) -> Callable[..., HttpResponse]:
    return lambda request, *_, **__: refusal(request, status, message)


bad_request = _handler(400, "The request was malformed or too large, or used a name that is not this server's.")
forbidden = _handler(403, "Your account may not do this.")
not_found = _handler(404, "The address may be mistyped, or what was here has been deleted.")
server_error = _handler(500, "The fault is sayso's, not yours. The server's log has the details.")
csrf_failure = _handler(
    403,
    "The form was out of date or came from another site. Go back, reload the page and try again. "
    "If sayso runs behind a proxy, it needs --public-url.",
)
