"""Running the server on a workspace that `home.open_home` has opened."""

import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress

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
from sayso.server.weekly.clock import Clock
from sayso.server.workspace.tidying import tidy


def run_server(
    listener: socket.socket,
    announce: Callable[[str], None],
    *,
    max_waiting: int = limits.MAX_WAITING_REQUESTS,
    trusted_proxy: str | None = None,
    opening: str = "",
    show: Callable[[str], object] = lambda _: None,
) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests that have begun.

    `opening` is the path of a page to start on, and `show` is given the address that leads there.
    """
    logs.start_logging()
    tempfile.tempdir = str(settings.HOME / "tmp")  # large requests wait there
    application = WSGIHandler()
    get_resolver().check()  # import every view now, and not during the first request

    _make_administrator()

    stopping = http.stop_signal()
    runner, clock = Runner(chore=tidy), Clock()
    runner.start()
    clock.start()

    address, proxy = http.address_of(listener), http.proxy_adjustments(listener, settings.PUBLIC_URL, trusted_proxy)
    site = settings.PUBLIC_URL or address
    if path := first_account_path():
        path += f"?next={opening}" if opening else ""
        announce(f"Create the first account at {site}{path}")
    if opening:
        announce(f"Read the insights at {site}{opening}")
        show(site + (path or opening))
    announce(f"Serving {settings.HOME} at {address}")
    try:
        http.serve_until(stopping, application, listener, max_waiting=max_waiting, **proxy)
    finally:
        runner.stop()
        clock.stop()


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
