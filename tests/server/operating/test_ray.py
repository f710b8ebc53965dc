"""`predict --ray` and `serve --ray` on a cluster of two nodes."""

import json
import tarfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

import boto3
import psutil
import pytest

from tests.batch.running import lose_a_ray_worker, small_batches
from tests.batch.two_nodes import QUICK, two_nodes

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")]


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as running:
        yield running


def _trainer(cluster):
    for process in psutil.Process(cluster.second_node).children():
        with suppress(psutil.Error):
            if "ray::_train" in " ".join(process.cmdline()):
                return process


def test_two_nodes_give_the_local_result_though_a_worker_is_killed(cluster, cli, review_model, sample, tmp_path):
    arguments, accident = ["predict", review_model, sample], partial(lose_a_ray_worker, tmp_path / "killed")
    far = cli(*arguments, "--ray", cluster.address, env=cluster.environment, prepare=[small_batches, accident])
    assert (tmp_path / "killed").exists()
    assert far.stdout.splitlines() == cli(*arguments).stdout.splitlines()


def test_a_training_outlives_its_worker_and_files_are_labelled(cluster, start_server, rows_file, tmp_path):
    server = start_server("--ray", cluster.address, "--s3-folder", tmp_path, env=cluster.environment)
    server.api("POST", "/projects", json={"name": "far"})
    server.api("POST", "/projects/far/uploads", files=rows_file(40))
    server.api("POST", "/projects/far/models")
    worker = server.wait_for(lambda: _trainer(cluster))
    worker.kill()
    assert server.wait_for(lambda: (found := _trainer(cluster)) != worker and found)
    version = server.settled("/projects/far/models/1")
    assert version["status"] == "trained", version["message"]

    files = {"file": ("new.csv", "text\nrefund the invoice\npassword is locked\n")}
    job = server.api("POST", "/projects/far/predict-file", data={"version": 1}, files=files).json()
    ended = server.settled(f"/projects/far/jobs/{job['id']}")
    assert ended["status"] == "done", ended["message"]
    lines = server.api("GET", f"/projects/far/jobs/{job['id']}/download").text.splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == ["billing", "login"]

    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "new.txt").write_text("password is locked")
    keys = {f"aws_{name}": value for name, value in server.create_key("--comprehend").items()}
    boto3.client("comprehend", "us-east-1", endpoint_url=server.url, **keys).start_document_classification_job(
        DocumentClassifierArn="arn:aws:comprehend:us-east-1:123456789012:document-classifier/far/version/1",
        DataAccessRoleArn="arn:aws:iam::123456789012:role/any",
        InputDataConfig={"S3Uri": "s3://data/new.txt"},
        OutputDataConfig={"S3Uri": "s3://out"},
    )
    [output] = server.wait_for(lambda: list(tmp_path.glob("out/*/output/output.tar.gz")))
    with tarfile.open(output) as archive:
        assert json.load(archive.extractfile("predictions.jsonl"))["Classes"][0]["Name"] == "login"
    server.stop()


def test_a_training_that_runs_out_of_memory_fails_with_that_reason(start_server, rows_file):
    # Ray's memory monitor takes any use of memory for too much, and kills what it runs.
    no_memory = {"RAY_memory_usage_threshold": "0.001", "RAY_min_memory_free_bytes": "-1"}
    server = start_server("--ray", "local", env=QUICK | no_memory)
    server.api("POST", "/projects", json={"name": "large"})
    server.api("POST", "/projects/large/uploads", files=rows_file(40))
    server.api("POST", "/projects/large/models")
    version = server.settled("/projects/large/models/1")
    assert version["status"] == "failed"
    assert "ran out of memory" in version["message"]
    server.stop()
