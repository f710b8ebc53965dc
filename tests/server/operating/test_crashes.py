"""kill -9, SIGTERM and a database that goes away. Nothing acknowledged is lost, and nothing half-written is served."""

import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import boto3
import psutil
import pytest
import requests

pytestmark = pytest.mark.database

ROWS_STORED = 'INSERT INTO "workspace_rowlabel"'
PUBLISHING = 'INSERT INTO "workspace_snapshotrow"'  # the model's files are written, and its version is not
TEXTS = {"texts": ["Far too tight."]}


def _is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _is_closed(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) != 0


def test_the_server_killed_during_an_upload(victim, tickets, rows_file, pause_after, meanwhile):
    row = victim.api("GET", f"{tickets}/rows?label=billing").json()["items"][0]
    victim.api("PATCH", f"{tickets}/rows/{row['id']}", json={"labels": ["login"]})
    before = victim.api("GET", f"{tickets}/rows").json()
    with pause_after(ROWS_STORED) as wait:
        upload = meanwhile(victim.api, "POST", f"{tickets}/uploads", files=rows_file(1000, start=100))
        wait()
        victim.kill()
    assert isinstance(upload.exception(), requests.ConnectionError)

    victim.start()
    assert victim.api("GET", f"{tickets}/rows").json() == before
    assert len(victim.api("GET", f"{tickets}/uploads").json()["items"]) == 1
    again = victim.api("POST", f"{tickets}/uploads", files=rows_file(1000, start=100)).json()
    assert again["upload"]["added"] == 1000


@pytest.mark.parametrize(("killed", "reason"), [("server", "The server stopped"), ("job", "status -9")])
def test_a_kill_during_a_training(victim, tickets, pause_after, killed, reason):
    with pause_after(PUBLISHING) as wait:
        victim.api("POST", f"{tickets}/models")
        job = wait()
        assert victim.api("GET", f"{tickets}/models/1").json()["status"] == "training"
        victim.kill() if killed == "server" else psutil.Process(job).kill()
        victim.wait_for(lambda: _is_gone(job))
    if killed == "server":
        victim.start()
    version = victim.settled(f"{tickets}/models/1")
    assert (version["status"], version["metrics"]) == ("failed", None)
    assert reason in version["message"]
    victim.api("POST", f"{tickets}/models/1/deploy", status=409)
    assert victim.api("GET", f"{tickets}/models/1/test-rows").json()["items"] == []


def test_the_server_killed_during_a_deployment(victim, two_models, pause_after, meanwhile):
    before = victim.api("POST", f"{two_models}/predict", json=TEXTS).json()
    with pause_after('UPDATE "workspace_project"') as wait:
        meanwhile(victim.api, "POST", f"{two_models}/models/2/deploy")
        wait()
        assert victim.api("POST", f"{two_models}/predict", json=TEXTS).json() == before
        victim.kill()
    assert victim.start().api("POST", f"{two_models}/predict", json=TEXTS).json() == before
    victim.api("POST", f"{two_models}/rollback", status=409)


def test_sigterm_finishes_requests_and_hands_back_jobs(victim, tickets, pause_after, meanwhile):
    # A training reads its rows with this, and so does a request for them.
    with pause_after('WHERE "workspace_rowlabel"."row_id" IN') as wait:
        victim.api("POST", f"{tickets}/models")
        wait(1)
        request = meanwhile(victim.api, "GET", f"{tickets}/rows")
        wait(2)
        victim.process.terminate()
        victim.wait_for(lambda: _is_closed(victim.url))
        assert not request.done()
    assert len(request.result().json()["items"]) == 40
    assert victim.process.wait(180) == 0
    assert victim.start().settled(f"{tickets}/models/1")["status"] == "trained"


def test_a_restart_of_the_database(postgres, victim, tickets, two_models, rows_file, pause_after, meanwhile):
    if not postgres:
        pytest.skip("SQLite has no server to restart")
    before = victim.api("POST", f"{two_models}/predict", json=TEXTS).json()
    try:
        with pause_after(ROWS_STORED) as wait:
            upload = meanwhile(victim.api, "POST", f"{tickets}/uploads", files=rows_file(10, start=100), status=503)
            wait()
            postgres.crash()
        assert upload.result().json()["error"]["code"] == "unavailable"
        victim.api("POST", f"{two_models}/predict", json=TEXTS, status=503)
        assert requests.get(f"{victim.url}/healthz").status_code == 503
    finally:
        postgres.start()
    assert victim.api("POST", f"{two_models}/predict", json=TEXTS).json() == before
    assert sum(victim.api("GET", tickets).json()["rows"].values()) == 40

    with pause_after('SET "stage"') as wait:
        victim.api("POST", f"{tickets}/models")
        wait()
        postgres.crash()
        postgres.start()
    assert victim.settled(f"{tickets}/models/1")["status"] == "trained"


@pytest.fixture
def outage(postgres):
    """PostgreSQL is down in this block."""
    if not postgres:
        pytest.skip("SQLite has no server to restart")

    @contextmanager
    def down():
        postgres.crash()
        try:
            yield
        finally:
            postgres.start()

    return down


def test_a_job_that_loses_its_transaction_starts_again(outage, victim, tickets, pause_after):
    with pause_after(PUBLISHING) as wait:
        victim.api("POST", f"{tickets}/models")
        wait()
        with outage():
            pass
    assert victim.settled(f"{tickets}/models/1")["status"] == "trained"


def test_a_comprehend_job_that_ends_while_the_database_is_down_completes(outage, victim, tickets, storage, pause_after):
    victim.api("POST", f"{tickets}/models")
    victim.settled(f"{tickets}/models/1")
    keys = {f"aws_{name}": value for name, value in victim.create_key("--comprehend").items()}
    comprehend = boto3.client("comprehend", "us-east-1", endpoint_url=victim.url, **keys)
    (storage / "data").mkdir()
    (storage / "data" / "new.txt").write_text("refund the invoice")
    classifier = f"arn:aws:comprehend:us-east-1:123456789012:document-classifier/{tickets.split('/')[-1]}/version/1"
    with ExitStack() as paused:
        wait = paused.enter_context(pause_after('WHERE "comprehend_classificationjob"."job_id"'))  # its last query
        job = comprehend.start_document_classification_job(
            DocumentClassifierArn=classifier,
            DataAccessRoleArn="arn:aws:iam::123456789012:role/any",
            InputDataConfig={"S3Uri": "s3://data/new.txt"},
            OutputDataConfig={"S3Uri": "s3://out"},
        )["JobId"]
        wait()
        with outage():
            paused.close()
            victim.wait_for(lambda: list(storage.glob("out/*/output/output.tar.gz")))

    def ended():
        found = comprehend.describe_document_classification_job(JobId=job)["DocumentClassificationJobProperties"]
        return "EndTime" in found and found

    assert victim.wait_for(ended)["JobStatus"] == "COMPLETED"
