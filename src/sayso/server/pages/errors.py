"""What a person sees when a request is refused or goes wrong."""

from django.http import HttpRequest, HttpResponse

from sayso.server.pages.rendering import render

_HEADINGS = {403: "That is not allowed", 404: "There is no such page", 500: "Something went wrong"}


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """A page, or for htmx a plain sentence, which app.js shows over the page that asked."""
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return render(request, "error", status=status, heading=_HEADINGS.get(status, "That did not work"), message=message)


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refusal(request, 400, "The request was malformed or too large, or used a name that is not this server's.")


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refusal(request, 403, "Your account may not do this.")


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refusal(request, 404, "The address may be mistyped, or what was here has been deleted.")


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal(request, 500, "The fault is sayso's, not yours. The server's log has the details.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "The form was out of date or came from another site. Go back, reload the page and try again. "
        "If sayso runs behind a proxy, it needs --public-url."
    )
    return refusal(request, 403, message)
