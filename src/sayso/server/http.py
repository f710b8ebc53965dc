"""waitress, with a bounded queue, a limit on bodies by route, and a stop that lets requests finish.

It has no public option for these, so this subclasses its internals, and pyproject.toml caps its version.
"""

import copy
import json
import select
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher
from waitress.utilities import Error, RequestEntityTooLarge

from sayso.errors import SaysoError
from sayso.server import limits, monitoring
from sayso.server.errors import FULL_DISK, is_full_disk

THREADS = 8
DRAIN_SECONDS = 30
_MOST_IN_SELECT = 500  # Windows has no poll(), and its select() fails with more than 512 sockets
_FORM_BYTES = 2**20  # what a form may hold beside its file


class _JsonError(Error):
    def __init__(self, status: int, reason: str, code: str, message: str) -> None:
        super().__init__(json.dumps({"error": {"code": code, "message": message}}))
        self.code, self.reason = status, reason

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        monitoring.REFUSED.labels(self.code).inc()
        headers = [("Content-Type", "application/json"), *([("Retry-After", "1")] if self.code == 503 else [])]
        return f"{self.code} {self.reason}", headers, self.body.encode()


class _Parser(HTTPRequestParser):
    """Refuses a body that is too large from its header, before it is stored."""

    adj: Any
    error: Error | None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.path.endswith("/import") and self.adj.max_request_body_size > limits.MAX_UPLOAD_BYTES:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = limits.MAX_ARCHIVE_BYTES + _FORM_BYTES

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError as error:  # waitress writes a large body to a temporary file
            if not is_full_disk(error):
                raise
            self.error, self.completed = _JsonError(507, "Insufficient Storage", "disk-full", FULL_DISK), True
            return len(data)
        if isinstance(self.error, RequestEntityTooLarge):
            message = f"The request is larger than {self.adj.max_request_body_size // 2**20 - 1:,} MB. Send less."
            self.error = _JsonError(413, "Content Too Large", "too-large", message)
            self.expect_continue = False
        return consumed

    def close(self) -> None:
        with suppress(OSError):  # closing that temporary file flushes it, which fails on a full disk
            super().close()


class _Channel(HTTPChannel):
    parser_class = _Parser

    def writable(self) -> bool:
        """False while a worker thread is sending, or the main loop would spin and keep the GIL from that thread."""
        if not (super().writable() and self.outbuf_lock.acquire(blocking=False)):
            return False
        self.outbuf_lock.release()
        return True


class _BoundedDispatcher(ThreadedTaskDispatcher):
    def __init__(self, max_waiting: int, stopping: threading.Event) -> None:
        super().__init__()
        self.set_thread_count(THREADS)
        self._max_waiting, self._stopping = max_waiting, stopping
        self._refusals = ThreadedTaskDispatcher()
        self._refusals.set_thread_count(1)
        monitoring.WAITING.set_function(lambda: len(self.queue))

    def add_task(self, channel: HTTPChannel) -> None:
        if self._stopping.is_set():  # or a busy client would never let go of its connection
            channel.requests[0].headers["CONNECTION"] = "close"
        if len(self.queue) + self.active_count < self._max_waiting + THREADS:
            super().add_task(channel)
            return
        message = f"{self._max_waiting} requests are waiting already. Try again in a moment."
        channel.requests[0].error = _JsonError(503, "Service Unavailable", "busy", message)
        self._refusals.add_task(channel)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        template = "Cannot listen on {host} port {port}: {reason}. Try another {@port}."
        raise SaysoError("cannot-listen", template, host=host, port=port, reason=error.strerror) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def stop_signal() -> threading.Event:
    """Set by SIGTERM or Ctrl-C."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def proxy_adjustments(listener: socket.socket, public_url: str, trusted_proxy: str | None) -> dict[str, Any]:
    """Sign-in is throttled by the client's address, which behind a proxy only the proxy knows."""
    if not public_url and not trusted_proxy:
        return {}
    return {
        "url_scheme": urlsplit(public_url).scheme or "http",
        "trusted_proxy": trusted_proxy or ("::1" if listener.family == socket.AF_INET6 else "127.0.0.1"),
        "trusted_proxy_headers": {"x-forwarded-for"},
    }


def serve_until(
    stopping: threading.Event,
    application: Callable[..., Any],
    listener: socket.socket,
    *,
    max_waiting: int,
    max_body_bytes: int = limits.MAX_UPLOAD_BYTES,
    **adjustments: Any,
) -> None:
    sockets: dict[int, Any] = {}
    server = create_server(
        application,
        map=sockets,
        sockets=[listener],
        _dispatcher=_BoundedDispatcher(max_waiting, stopping),
        ident="sayso",
        connection_limit=1000 if hasattr(select, "poll") else _MOST_IN_SELECT,
        max_request_body_size=max_body_bytes + _FORM_BYTES,
        **adjustments,
    )
    server.channel_class = _Channel
    poll = partial(wasyncore.loop, timeout=0.2, map=sockets, use_poll=True, count=1)
    while not stopping.is_set():
        poll()
    wasyncore.dispatcher.close(server)  # closes only the listening socket
    deadline = time.monotonic() + DRAIN_SECONDS
    poll()
    while time.monotonic() < deadline and any(map(_is_busy, list(server.active_channels.values()))):
        poll()
    wasyncore.close_all(sockets)


def _is_busy(channel: HTTPChannel) -> bool:
    return bool(channel.request or channel.requests or channel.total_outbufs_len)
