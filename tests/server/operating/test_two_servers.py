"""Two processes on one folder and one database."""

import threading

import pytest

pytestmark = pytest.mark.database

TEXTS = {"texts": ["Far too tight."]}


@pytest.fixture(scope="module")
def twin(pausing_server, start_server):
    twin = start_server(home=pausing_server.home)
    twin.key = pausing_server.key
    yield twin
    twin.stop()


def test_two_people_correct_one_row(victim, twin, tickets, pause_after, meanwhile):
    row = victim.api("GET", f"{tickets}/rows?label=billing&split=train").json()["items"][0]
    path, seen = f"{tickets}/rows/{row['id']}", {"revision": row["revision"]}
    with pause_after('UPDATE "workspace_row"') as wait:
        first = meanwhile(victim.api, "PATCH", path, json={"labels": ["login"], **seen})
        wait()
        second = meanwhile(twin.api, "PATCH", path, json={"labels": ["billing"], **seen}, status=409)
        assert twin.api("GET", path).json() == row
    assert "set topic to login after you saw it" in second.result().json()["error"]["message"]
    assert twin.api("GET", path).json() == first.result().json() != row


def test_deployments_are_followed_without_a_failed_request(victim, twin, two_models, meanwhile):
    done = threading.Event()

    def keep_asking():
        while not done.is_set():
            twin.api("POST", f"{two_models}/predict", json=TEXTS)

    clients = [meanwhile(keep_asking) for _ in range(2)]
    try:
        for version in (2, 1, 2):
            victim.api("POST", f"{two_models}/models/{version}/deploy")
            assert twin.api("POST", f"{two_models}/predict", json=TEXTS).json()["version"] == version
    finally:
        done.set()
    assert [client.exception() for client in clients] == [None, None]


def test_deleting_a_model_that_is_in_use(victim, twin, two_models, pause_after, meanwhile):
    twin.api("DELETE", f"{two_models}/models/1", status=409)
    with pause_after('FROM "workspace_version"') as wait:
        request = meanwhile(victim.api, "POST", f"{two_models}/predict", json={**TEXTS, "version": 2}, status=404)
        wait()
        twin.api("DELETE", f"{two_models}/models/2", status=204)
    assert "has been deleted" in request.result().json()["error"]["message"]


def test_a_revoked_key_fails_at_once_everywhere(victim, twin, two_models):
    created = victim.api("POST", f"{two_models}/keys", json={}).json()
    asking = {"json": TEXTS, "headers": {"Authorization": f"Bearer {created['key']}"}}
    twin.api("POST", f"{two_models}/predict", status=200, **asking)
    victim.api("DELETE", f"{two_models}/keys/{created['id']}")
    twin.api("POST", f"{two_models}/predict", status=401, **asking)


def test_each_training_runs_once_and_one_at_a_time(victim, twin, tickets):
    assert [server.api("POST", f"{tickets}/models").json()["version"] for server in (victim, twin)] == [1, 2]
    assert [twin.settled(f"{tickets}/models/{number}")["status"] for number in (1, 2)] == ["trained"] * 2
    jobs = twin.api("GET", f"{tickets}/jobs").json()["items"]
    for job in jobs:
        assert (victim.log + twin.log).count(f'"job started", "job": {job["id"]},') == 1
    first, second = sorted(jobs, key=lambda job: job["started"])
    assert first["finished"] <= second["started"]
