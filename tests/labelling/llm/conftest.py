"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = json.loads(body["messages"][-1]["content"])["text"]
        seen = {"path": self.path, "key": self.headers["Authorization"], "headers": str(self.headers), "text": text}
        self.server.requests.append(seen | body)
        reply = self.server.answer(text, body)
        if not isinstance(reply, tuple):
            content = reply if isinstance(reply, str) else json.dumps({"answers": reply})
            reply = 200, {"choices": [{"message": {"role": "assistant", "content": content}}]}
        status, content = reply[0], json.dumps(reply[1]).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        if self.server.names_a_time:
            self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Set `answer(text, request)` to give a list of answers, a raw reply, or a status and a body."""
    monkeypatch.delenv("SAYSO_LLM_KEY", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.names_a_time = True
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()
