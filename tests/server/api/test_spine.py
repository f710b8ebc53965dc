"""The routes that an engineer starts with, on a real server."""

import csv
import io
import json
import zipfile

import pytest
import requests

import sayso

pytestmark = pytest.mark.database

TEXTS = ["The fit is perfect but it arrived late.", "", "Far too dear for such thin cloth."]


def test_from_an_upload_to_a_prediction(server, sample, tmp_path):
    assert requests.get(f"{server.url}/healthz").status_code == 200
    server.api("POST", "/projects", json={"name": "spine"}, status=201)
    files = {"file": ("reviews.csv", sample.read_bytes())}
    uploaded = server.api("POST", "/projects/spine/uploads", files=files, status=201).json()
    checked = sayso.check(sample).to_dict()
    for finding in (*checked["findings"], *uploaded["findings"]):  # each interface words them in its own way
        finding.update(message=None, source=None)
    assert {name: uploaded[name] for name in checked} == checked

    server.api("POST", "/projects/spine/predict", json={"texts": TEXTS}, status=409)
    started = server.api("POST", "/projects/spine/models", json={"preset": "fast"}, status=202).json()
    assert (started["version"], started["status"]) == (1, "queued")
    trained = server.settled("/projects/spine/models/1")
    assert trained["status"] == "trained", trained
    assert trained["metrics"]["rows"] == server.api("GET", "/projects/spine").json()["rows"]["test"] > 0
    server.api("POST", "/projects/spine/models/1/deploy", status=200)
    served = server.api("POST", "/projects/spine/predict", json={"texts": TEXTS, "scores": True}).json()

    archive = server.api("GET", "/projects/spine/models/1/download").content
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    assert served["predictions"] == [each.to_dict() for each in sayso.load(tmp_path).predict(TEXTS, scores=True)]

    assert server.settled(f"/projects/spine/jobs/{_last_job(server)}")["status"] == "done"
    rows = server.api("GET", "/projects/spine/rows", params={"limit": 500}).json()["items"]
    assert {row["inference"]["version"] for row in rows} == {1}


def _last_job(server):
    return server.api("GET", "/projects/spine/jobs").json()["items"][-1]["id"]


def test_a_file_is_labelled_in_a_job(server, reviews):
    files = {"file": ("새 리뷰.csv", f"shop,text\nA,{TEXTS[0]}\nB,{TEXTS[2]}\n")}
    job = server.api("POST", f"{reviews}/predict-file", files=files, status=202).json()
    assert server.settled(f"{reviews}/jobs/{job['id']}")["result"]["rows"] == 2
    labelled = server.api("GET", f"{reviews}/jobs/{job['id']}/download").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(labelled)))
    assert [row["shop"] for row in rows] == ["A", "B"]
    assert "predicted:fit" in rows[0]


def test_a_key_from_the_command_line_reaches_its_project_alone(server, reviews):
    key = json.loads(server.run("key", "create", "--project", "reviews", "--json"))["key"]
    headers = {"Authorization": f"Bearer {key}"}
    server.api("POST", f"{reviews}/predict", json={"texts": TEXTS}, headers=headers, status=200)
    assert [each["name"] for each in server.api("GET", "/projects", headers=headers).json()["items"]] == ["reviews"]
    server.api("POST", "/projects", json={"name": "another"}, headers=headers, status=403)
