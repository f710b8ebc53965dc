"""The kernel refuses the server's writes: past a cap on the size of its files, as it does on a full disk."""

from contextlib import contextmanager

import psutil
import pytest

pytestmark = [pytest.mark.database, pytest.mark.skipif(not psutil.LINUX, reason="needs prlimit")]


@contextmanager
def no_room(pid, size):
    process = psutil.Process(pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        if process.is_running():
            process.rlimit(psutil.RLIMIT_FSIZE, before)


def test_requests_are_refused_whole_and_predictions_go_on(
    postgres, victim, tickets, two_models, rows_file, review_archive
):
    before, models = victim.api("GET", f"{tickets}/rows").json(), set((victim.home / "models").iterdir())
    refused = [
        ("POST", f"{tickets}/uploads", {"files": rows_file(1000, start=100)}),  # as it is kept
        ("POST", f"{tickets}/uploads", {"files": rows_file(20_000, start=100)}),  # as it arrives
        ("POST", f"{two_models}/import", {"files": {"file": review_archive}}),
        ("GET", f"{two_models}/models/1/download", {}),
        ("GET", f"{tickets}/export", {}),
        ("GET", f"{tickets}/export?format=xlsx", {}),
    ]
    if not postgres:
        refused.append(("PATCH", f"{tickets}/rows/{before['items'][0]['id']}", {"json": {"split": "test"}}))
    with no_room(victim.process.pid, 1000):
        for method, path, options in refused:
            assert victim.api(method, path, status=507, **options).json()["error"]["code"] == "disk-full"
        victim.api("POST", f"{two_models}/predict", json={"texts": ["Far too tight."]})
    assert victim.api("GET", f"{tickets}/rows").json() == before
    assert set((victim.home / "models").iterdir()) == models
    victim.api("POST", f"{tickets}/uploads", files=rows_file(1000, start=100), status=201)


def test_a_training_fails_and_leaves_no_model(victim, tickets, pause_after):
    models = set((victim.home / "models").iterdir())
    with pause_after('SET "stage"') as wait:
        victim.api("POST", f"{tickets}/models")
        psutil.Process(wait()).rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))
    version = victim.settled(f"{tickets}/models/1")
    assert version["status"] == "failed"
    assert "disk" in version["message"] and str(victim.home) not in version["message"]
    assert set((victim.home / "models").iterdir()) == models
