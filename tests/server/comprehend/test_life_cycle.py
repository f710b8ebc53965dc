"""boto3 against a running server, with a local S3 server between them."""

import json
import re
import shutil
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

import boto3
import pytest
import requests
from botocore.exceptions import ClientError
from moto.server import ThreadedMotoServer

from tests.documents import pdf

pytestmark = pytest.mark.slow

ROLE = "arn:aws:iam::111122223333:role/comprehend"
ARN = "arn:aws:comprehend:eu-west-1:111122223333:"
MANUAL = Path(__file__).parents[3] / "docs" / "comprehend.md"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def s3():
    moto = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    moto.start()
    client = boto3.client("s3", region_name="us-east-1", endpoint_url=f"http://127.0.0.1:{moto.get_host_and_port()[1]}")
    for bucket in ("tickets", "private"):
        client.create_bucket(Bucket=bucket)
    yield client
    moto.stop()


@pytest.fixture(scope="module")
def proxy_port():
    return free_port()


@pytest.fixture(scope="module")
def server(start_server, s3, proxy_port):
    flags = ["--s3-bucket", "tickets", "--aws-account-id", "111122223333", "--aws-region", "eu-west-1"]
    flags += ["--public-url", f"http://127.0.0.1:{proxy_port}"]
    running = start_server(*flags, env={"AWS_ENDPOINT_URL_S3": s3.meta.endpoint_url})
    yield running
    running.stop()


@pytest.fixture(scope="module")
def key(server):
    return server.create_key("--comprehend")


@pytest.fixture(scope="module")
def comprehend(connect, server, key):
    return connect(server.url, **key, region_name="eu-west-1")


def put(s3, key, text, bucket="tickets"):
    s3.put_object(Bucket=bucket, Key=key, Body=text.encode())
    return f"s3://{bucket}/{key}"


def get(s3, uri):
    return s3.get_object(Bucket="tickets", Key=uri.removeprefix("s3://tickets/"))["Body"].read()


def train(server, comprehend, name, **members):
    request = {"DocumentClassifierName": name, "DataAccessRoleArn": ROLE, "LanguageCode": "en", **members}
    arn = comprehend.create_document_classifier(**request)["DocumentClassifierArn"]

    def ended():
        found = comprehend.describe_document_classifier(DocumentClassifierArn=arn)["DocumentClassifierProperties"]
        return found["Status"] not in ("SUBMITTED", "TRAINING") and found

    return server.wait_for(ended)


def run_job(server, comprehend, arn, uri):
    places = {"InputDataConfig": {"S3Uri": uri}, "OutputDataConfig": {"S3Uri": "s3://tickets/out/"}}
    started = comprehend.start_document_classification_job(DocumentClassifierArn=arn, DataAccessRoleArn=ROLE, **places)
    assert started["JobStatus"] == "SUBMITTED"

    def ended():
        reply = comprehend.describe_document_classification_job(JobId=started["JobId"])
        found = reply["DocumentClassificationJobProperties"]
        return found["JobStatus"] not in ("SUBMITTED", "IN_PROGRESS") and found

    return server.wait_for(ended)


def listed(comprehend, operation, member):
    pages = comprehend.get_paginator(operation).paginate(PaginationConfig={"PageSize": 1})
    return list(pages.search(f"*[][].{member}"))


@pytest.mark.parametrize(("mode", "member"), [("MULTI_CLASS", "Classes"), ("MULTI_LABEL", "Labels")])
def test_from_upload_to_deletion(server, comprehend, s3, tickets, unpack, mode, member):
    name, multi_label = mode.lower().replace("_", "-"), mode == "MULTI_LABEL"
    data = {
        "S3Uri": put(s3, f"{name}/train.csv", tickets.csv(120, multi_label=multi_label)),
        "TestS3Uri": put(s3, f"{name}/train.csv.test", tickets.csv(30, multi_label=multi_label, seed=1)),
    }
    first = train(
        server, comprehend, name, Mode=mode, InputDataConfig=data, OutputDataConfig={"S3Uri": "s3://tickets/out"}
    )
    assert first["Status"] == "TRAINED", first
    arn = first["DocumentClassifierArn"]
    assert arn == f"{ARN}document-classifier/{name}"
    assert first["SubmitTime"] < first["TrainingStartTime"] < first["TrainingEndTime"] < first["EndTime"]
    assert first["InputDataConfig"].get("LabelDelimiter") == ("|" if multi_label else None)
    metrics = first["ClassifierMetadata"].pop("EvaluationMetrics")
    assert first["ClassifierMetadata"] == {
        "NumberOfLabels": 4,
        "NumberOfTrainedDocuments": 120,
        "NumberOfTestDocuments": 30,
    }
    assert len(metrics) == 8
    assert metrics["Accuracy"] > 0.8

    uri = first["OutputDataConfig"]["S3Uri"]
    assert re.fullmatch(r"s3://tickets/out/111122223333-CLR-[0-9a-f]{32}/output/output\.tar\.gz", uri)
    archive = unpack(get(s3, uri))
    assert list(archive) == ["output", "output/confusion_matrix.json"]
    confusion = json.loads(archive["output/confusion_matrix.json"])
    assert (confusion["type"], confusion["labels"]) == (mode.lower(), tickets.labels)
    tables = confusion["confusion_matrix"] if multi_label else [confusion["confusion_matrix"]]
    assert [sum(map(sum, table)) for table in tables] == [30] * (4 if multi_label else 1)

    endpoint = comprehend.create_endpoint(EndpointName=name, ModelArn=arn, DesiredInferenceUnits=2)["EndpointArn"]
    assert comprehend.describe_endpoint(EndpointArn=endpoint)["EndpointProperties"]["Status"] == "IN_SERVICE"
    answer = comprehend.classify_document(EndpointArn=endpoint, Text="I was charged twice")
    assert set(answer) == {member, "ResponseMetadata"}
    assert (len(answer[member]), answer[member][0]["Name"]) == (3, "billing")

    job = run_job(server, comprehend, arn, put(s3, f"{name}/new.txt", "I was charged twice\nthe site is down\n"))
    assert job["JobStatus"] == "COMPLETED", job
    assert job["OutputDataConfig"]["S3Uri"] == f"s3://tickets/out/111122223333-CLN-{job['JobId']}/output/output.tar.gz"
    archive = unpack(get(s3, job["OutputDataConfig"]["S3Uri"]))
    assert list(archive) == ["predictions.jsonl"]
    rows = [json.loads(line) for line in archive["predictions.jsonl"].splitlines()]
    rounded = [{**entry, "Score": round(entry["Score"], 4)} for entry in answer[member]]
    assert rows[0] == {"File": "new.txt", "Line": "0", member: rounded}
    assert [(row["Line"], row[member][0]["Name"]) for row in rows] == [("0", "billing"), ("1", "outage")]

    renamed = put(s3, f"{name}/v2.csv", tickets.csv(60, multi_label=multi_label).replace("billing", "money"))
    second = train(server, comprehend, name, Mode=mode, VersionName="v2", InputDataConfig={"S3Uri": renamed})
    assert second["DocumentClassifierArn"] == f"{arn}/version/v2"
    assert 4 <= second["ClassifierMetadata"]["NumberOfTestDocuments"] <= 8
    comprehend.update_endpoint(EndpointArn=endpoint, DesiredModelArn=f"{arn}/version/v2")
    assert comprehend.classify_document(EndpointArn=endpoint, Text="I was charged twice")[member][0]["Name"] == "money"

    history = server.api("GET", f"/projects/{name}/models/1").json()
    assert round(history["metrics"]["accuracy"], 4) == metrics["Accuracy"]
    assert listed(comprehend, "list_document_classifiers", "DocumentClassifierArn")[-2:] == [arn, f"{arn}/version/v2"]
    assert listed(comprehend, "list_endpoints", "ModelArn") == [f"{arn}/version/v2"]

    with pytest.raises(comprehend.exceptions.ResourceInUseException, match=f"endpoint {name}"):
        comprehend.delete_document_classifier(DocumentClassifierArn=f"{arn}/version/v2")
    comprehend.delete_endpoint(EndpointArn=endpoint)
    for each in (arn, f"{arn}/version/v2"):
        comprehend.stop_training_document_classifier(DocumentClassifierArn=each)
        comprehend.delete_document_classifier(DocumentClassifierArn=each)
        with pytest.raises(comprehend.exceptions.ResourceNotFoundException):
            comprehend.describe_document_classifier(DocumentClassifierArn=each)
    server.api("GET", f"/projects/{name}", status=404)
    assert not list((server.home / "models").iterdir())
    assert listed(comprehend, "list_document_classification_jobs", "JobId")[-1] == job["JobId"]
    assert "charged" not in server.log


def from_the_manual(heading, language, server):
    section = MANUAL.read_text(encoding="utf-8").partition(f"## {heading}\n")[2]
    code = re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]
    return code.replace("http://127.0.0.1:8000", server.url).replace("my-tickets", "tickets")


@pytest.fixture
def shell(monkeypatch, s3, key, tmp_path):
    """The environment that the manual assumes, with none of the developer's own AWS settings."""
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    for name, value in {
        "SAYSO_KEY_ID": key["access_key_id"],
        "SAYSO_KEY_SECRET": key["secret_access_key"],
        "AWS_ENDPOINT_URL_S3": s3.meta.endpoint_url,
        "AWS_CONFIG_FILE": tmp_path / "config",
        "AWS_SHARED_CREDENTIALS_FILE": tmp_path / "credentials",
    }.items():
        monkeypatch.setenv(name, str(value))


def test_the_manuals_clients_reach_a_service_each(server, shell, monkeypatch):
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)
    made = {}
    exec(from_the_manual("Point a client at it", "python", server), made)
    assert made["comprehend"].list_endpoints()["EndpointPropertiesList"] == []
    assert made["s3"].list_buckets()["Buckets"]


def test_the_manuals_flywheel_improves_and_classifies_a_pdf(server, comprehend, s3, tickets, tmp_path, monkeypatch):
    january = [line for line in tickets.csv(60).splitlines() if not line.startswith("outage")]
    for name, rows in {"january": "\n".join(january), "february": tickets.csv(60, seed=1)}.items():
        put(s3, f"{name}.csv", rows)
    put(s3, "test.csv", tickets.csv(40, seed=2))
    (tmp_path / "letter.pdf").write_bytes(pdf("Dear support,\nthe site is down."))
    monkeypatch.chdir(tmp_path)
    made = {"comprehend": comprehend}
    exec(from_the_manual("Flywheels", "python", server), made)
    assert 0 < made["before"] < made["result"]["TrainedModelMetrics"]["AverageF1Score"]
    assert made["classes"][0]["Name"] == "outage"
    comprehend.delete_endpoint(EndpointArn=made["endpoint"]["EndpointArn"])
    comprehend.delete_flywheel(FlywheelArn=made["flywheel"])
    server.api("DELETE", "/projects/support")


@pytest.mark.skipif(not shutil.which("aws"), reason="needs the AWS CLI")
def test_the_manuals_commands_run_in_the_aws_cli(server, comprehend, shell, tickets, tmp_path):
    (tmp_path / "train.csv").write_text(tickets.csv(120))
    (tmp_path / "new.txt").write_text("the site is down\nI cannot sign in\n")
    script = "".join(from_the_manual(at, "sh", server) for at in ("Point a client at it", "From training to deletion"))
    result = subprocess.run(["bash", "-e", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.findall(r"^[A-Z_]+$", result.stdout, re.MULTILINE) == ["TRAINED", "COMPLETED", "TRAINED"]
    assert re.search(r"^CLASSES\t(\w+)", result.stdout, re.MULTILINE)[1] == "billing"
    assert json.loads((tmp_path / "output/confusion_matrix.json").read_text())["labels"] == tickets.labels
    rows = map(json.loads, (tmp_path / "predictions.jsonl").read_text().splitlines())
    assert [row["Classes"][0]["Name"] for row in rows] == ["outage", "login"]
    assert listed(comprehend, "list_document_classifiers", "DocumentClassifierArn") == []


def test_only_the_named_buckets_are_reached(s3, tmp_path, monkeypatch):
    from sayso.errors import SaysoError
    from sayso.server.comprehend.files.s3 import S3Storage
    from sayso.server.comprehend.files.storage import Location

    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", s3.meta.endpoint_url)
    storage = S3Storage(["tickets", "missing"])
    for key in ("parts/", "parts/b", "parts/a", "parts2"):
        put(s3, key, key)
    assert [each.key for each in storage.find(Location("tickets", "parts"))] == [
        "parts/a",
        "parts/b",
        "parts2",
    ]
    with pytest.raises(SaysoError, match=r"NO_READ_ACCESS_TO_INPUT.*--s3-bucket private"):
        storage.find(Location.parse(put(s3, "train.csv", "a,b", bucket="private")))
    (tmp_path / "archive").touch()
    for bucket in ("private", "missing"):
        with pytest.raises(SaysoError, match="NO_WRITE_ACCESS_TO_OUTPUT"):
            storage.upload(tmp_path / "archive", Location(bucket, "out"))
        with pytest.raises(SaysoError, match="NO_WRITE_ACCESS_TO_OUTPUT"):
            storage.check_output(Location(bucket, "out"))
    storage.check_output(Location("tickets", "probe"))
    assert s3.list_objects_v2(Bucket="tickets", Prefix="probe")["KeyCount"] == 0
    assert not s3.list_multipart_uploads(Bucket="tickets").get("Uploads")
    assert s3.list_objects_v2(Bucket="private")["KeyCount"] == 1


def refusal(client):
    with pytest.raises(ClientError) as caught:
        client.list_endpoints(MaxResults=1)
    return caught.value.response["ResponseMetadata"]["HTTPStatusCode"], caught.value.response["Error"]["Code"]


def test_a_wrong_secret_an_altered_body_and_a_stale_date_are_refused(connect, server, key, comprehend):
    assert refusal(connect(server.url, key["access_key_id"], "a guess")) == (403, "InvalidSignatureException")

    altering = connect(server.url, **key)
    altering.meta.events.register("before-send", lambda request, **_: setattr(request, "body", b'{"MaxResults": 2}'))
    assert refusal(altering) == (403, "InvalidSignatureException")

    with mock.patch("botocore.auth.get_current_datetime", return_value=datetime.now(UTC) - timedelta(minutes=20)):
        assert refusal(comprehend) == (403, "InvalidSignatureException")

    unsigned = requests.post(server.url, json={}, headers={"X-Amz-Target": "Comprehend_20171127.ListEndpoints"})
    assert (unsigned.status_code, unsigned.json()["__type"]) == (403, "MissingAuthenticationTokenException")


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_signatures_hold_behind_a_proxy_that_changes_the_host(connect, server, key, proxy_port, tmp_path):
    folders = " ".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    site = f"server {{ listen 127.0.0.1:{proxy_port}; location / {{ proxy_pass {server.url}; }} }}"
    config = (
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {folders} {site} }}"
    )
    (tmp_path / "nginx.conf").write_text(config)
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            server.wait_for(lambda: (tmp_path / "pid").exists() or nginx.poll() is not None)
            assert "EndpointPropertiesList" in connect(f"http://127.0.0.1:{proxy_port}", **key).list_endpoints()
            assert refusal(connect(f"http://localhost:{proxy_port}", **key)) == (403, "InvalidSignatureException")
        finally:
            nginx.terminate()
