"""What Windows asks of a server. These run on every platform."""

import socket
import threading
from unittest import mock

from sayso.server import http


def test_a_job_runs_in_a_child_that_takes_no_module_from_the_servers_folder(
    start_server, sample, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    server = start_server(fresh=True)
    server.api("POST", "/projects", json={"name": "shop"})
    rows = b"".join(sample.read_bytes().splitlines(keepends=True)[:80])
    server.api("POST", "/projects/shop/uploads", files={"file": ("reviews.csv", rows)})
    (tmp_path / "multiprocessing.py").write_text("raise SystemExit(3)")
    server.api("POST", "/projects/shop/models", json={"preset": "fast"})
    assert server.settled("/projects/shop/models/1")["status"] == "trained"
    server.stop()


def test_without_poll_no_more_sockets_are_opened_than_select_takes(monkeypatch):
    monkeypatch.delattr("select.poll", raising=False)
    (stopping := threading.Event()).set()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setattr(http, "create_server", made := mock.Mock(wraps=http.create_server))
        http.serve_until(stopping, print, listener, max_waiting=1)
    assert made.call_args.kwargs["connection_limit"] <= 512
