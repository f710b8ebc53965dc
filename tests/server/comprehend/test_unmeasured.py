"""A model that no person's labels have measured answers, and says so."""

import pytest

from sayso.api.verbs import train_model
from sayso.datasets.build import build_dataset
from sayso.schema import Example, Origin, Preset, Task
from sayso.server.accounts import keys
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import archives, versions
from sayso.training.options import TrainOptions

ARN = "arn:aws:comprehend:us-east-1:123456789012:document-classifier/new/version/1"


@pytest.fixture
def unmeasured(db, tickets, tmp_path):
    examples = [
        Example(text, frozenset({(None, label)}), row=row, origin=Origin.MODEL)
        for row, ([label], text) in enumerate(tickets.rows(40))
    ]
    train_model(build_dataset(Task.MULTI_CLASS, examples), TrainOptions(preset=Preset.FAST)).save(tmp_path / "model")
    return archives.import_folder(projects.create_project("new"), tmp_path / "model")


def test_comprehend_leaves_out_its_metrics(service, unmeasured):
    found = service.describe(ARN)
    assert (found["Status"], found["Message"][:16]) == ("TRAINED", "Not yet measured")
    assert "EvaluationMetrics" not in found["ClassifierMetadata"]
    reply = service.client.classify_document(EndpointArn=service.endpoint(ARN), Text="the site is down")
    assert reply["Classes"][0]["Name"] == "outage"
    assert service.finished(service.start(ARN, service.put("in", "down")))["JobStatus"] == "COMPLETED"


def test_allganize_marks_its_confidence(client, unmeasured):
    versions.deploy(unmeasured)
    headers = {"API-KEY": keys.create_key(unmeasured.project)[1]}
    reply = client.post("/api/inference", {"text": "the site is down"}, "application/json", headers=headers).json()
    assert (reply["intent"]["id"], reply["calibrated"]) == ("outage", False)
