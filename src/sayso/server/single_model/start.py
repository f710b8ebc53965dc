"""Start Django with no apps and no database, and serve one model with it."""

from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from sayso.errors import SaysoError
from sayso.model.model import load_model
from sayso.server import http, limits, logs

MIN_KEY_LENGTH = 16


def serve_model(
    folder: Path,
    host: str,
    port: int,
    announce: Callable[[str], None],
    *,
    key: str = "",
    public_url: str | None = None,
    max_waiting: int = limits.MAX_WAITING_REQUESTS,
) -> None:
    private = _is_loopback(host) and not public_url
    _check_key(key, needed=not private)
    model = load_model(folder)
    listener = http.listen(host, port)
    # With no key, refusing other host names keeps a web page from reaching the server through its own DNS.
    own_name = urlsplit(http.address_of(listener)).netloc.rpartition(":")[0]
    settings.configure(
        SERVED_MODEL=model,
        SERVED_NAME=folder.resolve().name,
        API_KEY=key,
        ALLOWED_HOSTS=["*"] if key else ["localhost", own_name],
        ROOT_URLCONF="sayso.server.single_model.routes",
        MIDDLEWARE=["sayso.server.middleware.observe", "sayso.server.single_model.routes.json_errors"],
        DATA_UPLOAD_MAX_MEMORY_SIZE=limits.MAX_JSON_BYTES,
        LOGGING_CONFIG=None,
        USE_I18N=False,
    )
    django.setup()
    logs.start_logging()
    get_resolver().check()  # import the routes now, and not during the first request
    application, stopping = WSGIHandler(), http.stop_signal()
    announce(f"Serving {folder} at {http.address_of(listener)}")
    http.serve_until(stopping, application, listener, max_waiting=max_waiting, max_body_bytes=limits.MAX_JSON_BYTES)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _check_key(key: str, *, needed: bool) -> None:
    advice = " Set SAYSO_API_KEY to a secret of at least {length} letters and digits, such as `openssl rand -hex 24`'s."
    if needed and not key:
        template = "Other machines could reach this server, so it needs a key." + advice
        raise SaysoError("key-needed", template, length=MIN_KEY_LENGTH)
    if key and not (len(key) >= MIN_KEY_LENGTH and key.isascii() and key.isprintable() and " " not in key):
        template = "The key is too short, or has a space or another character that a header cannot hold." + advice
        raise SaysoError("bad-key", template, length=MIN_KEY_LENGTH)
