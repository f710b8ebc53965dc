import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from sayso.server.weekly.webhook import deliveries
from tests.server.api.conftest import call  # noqa: F401
from tests.server.pages.conftest import ann  # noqa: F401
from tests.server.projects import project, seeded, upload  # noqa: F401


class Receiver(HTTPServer):
    """On loopback. It holds its port, and refuses connections until it is opened."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self.socket.bind(self.server_address)
        self.port = self.socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/hook?token=hush"
        self.requests, self.statuses, self.is_open, self.reason = [], [], False, b""

    def open(self):
        self.server_activate()
        self.is_open = True
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(path=self.path, headers=self.headers, body=body, json=json.loads(body or "null"))
        self.server.requests.append(request)
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.reason)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server
        if server.is_open:
            server.shutdown()


@pytest.fixture
def webhook(project, receiver, settings):  # noqa: F811
    settings.WEBHOOK_ALLOW = "127.0.0.1"
    return deliveries.set_webhook(project, receiver.open().url, "https://sayso.example.com/")
