"""What earlier releases stored opens whole. The files hold a part of the sample, and keys that open nothing else."""

import json
import shutil
from pathlib import Path

import boto3
import pytest
import requests

import sayso
from sayso.model.folder import FORMAT_VERSION
from tests.server.conftest import start_server  # noqa: F401

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
MODELS = [model for folder in FORMATS for model in sorted(folder.glob("*-model"))]


def assert_holds(found, stored):
    """A later release may add keys. Processors round a little differently."""
    if isinstance(stored, dict):
        for key in stored:
            assert_holds(found[key], stored[key])
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(stored, abs=0.005) if isinstance(stored, float) else stored)


def expected(folder, name):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name]


def test_the_format_that_is_written_today_has_its_folder():
    assert {folder.name for folder in FORMATS} >= {f"format-{number + 1}" for number in range(FORMAT_VERSION)}


@pytest.mark.parametrize("model", MODELS, ids=lambda model: f"{model.parent.name}/{model.name}")
def test_a_stored_model_gives_the_same_predictions(model):
    stored = expected(model.parent, model.name)
    predictions = sayso.load(model).predict([one["text"] for one in stored], scores=True)
    assert_holds([prediction.to_dict() for prediction in predictions], stored)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_stored_workspace_has_its_rows_versions_accounts_and_keys(folder, start_server, tmp_path):  # noqa: F811
    stored = expected(folder, "workspace")
    shutil.unpack_archive(folder / "workspace.zip", tmp_path / "home")
    server = start_server(home=tmp_path / "home")
    server.key = stored["key"]
    for path, reply in stored["replies"].items():
        assert_holds(server.api("GET", path).json(), reply)
    for project, reply in stored["predictions"].items():
        assert_holds(server.api("POST", f"/projects/{project}/predict", json={"texts": stored["texts"]}).json(), reply)

    key = stored["comprehend_key"]
    secrets = {"aws_access_key_id": key["access_key_id"], "aws_secret_access_key": key["secret_access_key"]}
    comprehend = boto3.client("comprehend", "us-east-1", endpoint_url=server.url, **secrets)
    assert len(comprehend.list_document_classifiers()["DocumentClassifierPropertiesList"]) == 1

    with requests.Session() as person:
        token = person.get(f"{server.url}/sign-in").cookies.values()[0]
        form = {"username": "admin", "password": "only-for-this-fixture", "csrfmiddlewaretoken": token}
        assert "/projects/tickets" in person.post(f"{server.url}/sign-in", data=form).text
