"""Running the server on a workspace that `home.open_home` has opened."""

import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.handlers.wsgi import WSGIHandler
from django.db import IntegrityError
from django.urls import get_resolver

from sayso.errors import SaysoError
from sayso.server import http, limits, logs
from sayso.server.accounts.invitations import first_account_path
from sayso.server.jobs.runner import Runner
from sayso.server.workspace.tidying import tidy


def run_server(
    listener: socket.socket,
    announce: Callable[[str], None],
    *,
    max_waiting: int = limits.MAX_WAITING_REQUESTS,
    trusted_proxy: str = "127.0.0.1",
) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests that have begun."""
    logs.start_logging()
    tempfile.tempdir = str(settings.HOME / "tmp")  # large requests wait there
    application = WSGIHandler()
    get_resolver().check()  # import every view now, and not during the first request

    _make_administrator()

    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    runner = Runner(chore=tidy)
    runner.start()

    address = _address(listener)
    if path := first_account_path():
        announce(f"Create the first account at {settings.PUBLIC_URL or address}{path}")
    announce(f"Serving {settings.HOME} at {address}")
    try:
        http.serve_until(stopping, application, listener, max_waiting=max_waiting, **_proxy(trusted_proxy))
    finally:
        runner.stop()


def _make_administrator() -> None:
    """Create the first account from the environment, for unattended set-ups. Does nothing once there is an account."""
    password = os.environ.pop("SAYSO_ADMIN_PASSWORD", None)
    if not password or User.objects.exists():
        return
    try:
        validate_password(password)
    except ValidationError as error:
        raise SaysoError("weak-password", "SAYSO_ADMIN_PASSWORD will not do. {why}", why=" ".join(error)) from None
    with suppress(IntegrityError):  # a server that started at the same moment was first
        User.objects.create_superuser(os.environ.get("SAYSO_ADMIN_USER", "admin"), password=password)


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _proxy(trusted_proxy: str) -> dict[str, Any]:
    if not settings.PUBLIC_URL:
        return {}
    # Sign-in is throttled by the client's address, which only the proxy knows.
    return {
        "url_scheme": urlsplit(settings.PUBLIC_URL).scheme,
        "trusted_proxy": trusted_proxy,
        "trusted_proxy_headers": {"x-forwarded-for"},
    }
