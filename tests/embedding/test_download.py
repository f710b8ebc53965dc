"""The hub's real client, against a server on loopback that stands in for the hub or for a proxy."""

import errno
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from sayso.embedding.download import HubModel
from sayso.errors import SaysoError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(self.server.status)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()

    do_HEAD = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name == "SAYSO_PRETRAINED"]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.headers, server.place = 200, {}, f"127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", f"http://{server.place}/{{filename}}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        huggingface_hub.close_session()  # its client reads the proxies once
        yield server
        huggingface_hub.close_session()
        server.shutdown()


def failure():
    with pytest.raises(SaysoError, match="SAYSO_PRETRAINED") as refusal:
        HubModel("someone/encoder", "0" * 40).folder()
    return str(refusal.value)


@pytest.mark.parametrize(
    ("status", "cause"), [(403, "refused (403)"), (429, "limiting your"), (503, "is down"), (200, "Something else")]
)
def test_an_answer_is_not_called_a_lost_connection(hub, status, cause):
    hub.status = status
    assert cause in failure()


@pytest.mark.parametrize(
    ("scheme", "status", "cause"),
    [("http", 407, "sign in (407)"), ("http", 403, "through your proxy (403"), ("socks", 200, "socks5://")],
)
def test_a_proxy_is_named_without_its_password(hub, monkeypatch, scheme, status, cause):
    hub.status = status
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", f"https://{hub.place}/{{filename}}")
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://ann:hush@{hub.place}")
    assert cause in (said := failure()) and "hush" not in said


def test_a_socks_proxy_is_tried(hub, monkeypatch):
    greetings = []
    monkeypatch.setattr(Handler, "handle", lambda self: greetings.append(self.request.recv(1)))
    monkeypatch.setenv("ALL_PROXY", f"socks5://{hub.place}")
    assert "through your proxy" in failure()
    assert greetings[0] == b"\x05"


def test_offline_mode_and_a_lost_connection_are_told_apart(hub, monkeypatch):
    monkeypatch.setattr(Handler, "handle", lambda _: None)
    assert "Connect to the internet once" in failure()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Unset HF_HUB_OFFLINE" in failure()


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "is full"),
        (RuntimeError("Data processing error: No space left on device (os error 28)"), "is full"),
        (PermissionError(errno.EACCES, "Permission denied"), "cannot be written"),
    ],
)
def test_the_disk_is_named(hub, monkeypatch, tmp_path, error, cause):
    def fail(*_, **__):
        raise error

    hub.headers = {"X-Repo-Commit": "0" * 40, "ETag": '"a"', "Content-Length": "2"}
    monkeypatch.setattr("huggingface_hub.file_download.http_get", fail)
    assert f"{tmp_path} {cause}" in failure()


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [(429, {}, "limiting your"), (200, {}, "Something else"), (404, {"X-Error-Code": "RepoNotFound"}, "no such model")],
)
def test_an_encoder_to_fine_tune_names_the_cause_too(hub, monkeypatch, status, headers, cause):
    from sayso.engines.finetuned.backbone import load_backbone

    hub.status, hub.headers = status, headers
    monkeypatch.setattr(constants, "ENDPOINT", f"http://{hub.place}")
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it keeps the endpoint that it started with
    with pytest.raises(SaysoError, match=cause):
        load_backbone("someone/encoder")
