"""Past a limit the answer comes before the work, so the server's memory is capped while it refuses."""

import http.client
import io
import json
import zipfile
from concurrent.futures import FIRST_COMPLETED, wait
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from sayso.server import limits
from sayso.server.http import THREADS


@pytest.fixture
def capped(victim, tickets, two_models):
    if not psutil.LINUX:
        pytest.skip("needs prlimit")
    process = psutil.Process(victim.process.pid)
    before = process.rlimit(psutil.RLIMIT_DATA)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 300 * 2**20, before[1]))
    yield victim
    process.rlimit(psutil.RLIMIT_DATA, before)


def test_a_full_queue_answers_503_at_once(victim, pause_after, meanwhile):
    def ask():
        return requests.get(f"{victim.url}/api/v1/projects", headers={"Authorization": "Bearer none"}, timeout=180)

    with pause_after("FROM workspace_apikey") as paused:
        for count in range(1, THREADS + 1):
            meanwhile(ask)
            paused(count)
        three = [meanwhile(ask) for _ in range(3)]
        [refused], waiting = wait(three, return_when=FIRST_COMPLETED)
        response = refused.result()
    assert (response.status_code, response.json()["error"]["code"]) == (503, "busy")
    assert response.headers["Retry-After"] == "1"
    assert [request.result().status_code for request in waiting] == [401, 401]


@pytest.mark.parametrize(
    ("route", "limit"), [("uploads", limits.MAX_UPLOAD_BYTES), ("import", limits.MAX_ARCHIVE_BYTES)]
)
def test_a_body_too_large_is_refused_from_its_header(victim, route, limit):
    connection = http.client.HTTPConnection(urlsplit(victim.url).netloc, timeout=180)
    connection.request("POST", f"/api/v1/projects/any/{route}", headers={"Content-Length": limit + 2**21})
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "too-large")


def test_the_other_limits(capped, tickets, two_models):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("model.json", "{}")
        archive.getinfo("model.json").file_size = limits.MAX_ARCHIVE_BYTES + 1
    many_rows = {"file": ("many.csv", "text,topic\n" + "a b,login\n" * 10 * limits.MAX_ROWS_PER_UPLOAD)}
    for path, options, words in [
        (f"{two_models}/predict", {"json": {"texts": [""] * 2_000_000}}, "texts"),
        (f"{two_models}/predict", {"json": {"texts": ["x" * 600_000] * 2}}, "characters"),
        (f"{two_models}/predict", {"json": {"texts": ["x" * limits.MAX_JSON_BYTES]}}, "10 MB"),
        (f"{two_models}/import", {"files": {"file": bomb.getvalue()}}, "unpacks"),
        (f"{tickets}/uploads", {"files": many_rows}, "200,000 rows"),
        (f"{tickets}/uploads", {"files": many_rows, "data": {"split": "unlabelled"}}, "200,000 rows"),
    ]:
        assert words in capped.api("POST", path, status=413, **options).json()["error"]["message"]
