import os
import re
from contextlib import contextmanager

import pytest
import requests

import sayso
from sayso.errors import SaysoError
from sayso.server.single_model.start import serve_model
from tests.forking import start_command
from tests.server.conftest import wait_for

TEXTS = ["The fit is perfect, but the price is far too high.", ""]
KEY = "0123456789abcdef"


@contextmanager
def serving(model, home, key=""):
    variables, log = {**os.environ, "SAYSO_API_KEY": key, "SAYSO_HOME": str(home)}, home.with_name("log")
    log.touch()
    process = start_command(["serve", "--model", model, "--port", 0], [os.devnull, os.devnull, log], env=variables)
    try:
        wait_for(lambda: log.read_text().endswith("\n"))
        yield re.fullmatch(r"Serving .* at (\S+)\n", log.read_text())[1]
    finally:
        process.terminate()
    assert process.wait(180) == 0
    assert TEXTS[0] not in log.read_text()
    assert not home.exists()


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_on_loopback_it_predicts_as_the_library_does(review_model, tmp_path):
    model = sayso.load(review_model)
    expected = [each.to_dict() for each in model.predict(TEXTS, scores=True, review_below=0.8)]
    with serving(review_model, tmp_path / "home") as url:
        for route in ("/predict", "/api/v1/projects/any/predict"):
            reply = requests.post(url + route, json={"texts": TEXTS, "scores": True, "review_below": 0.8})
            assert reply.json() == {"predictions": expected}
        assert requests.get(f"{url}/healthz").json() == {"status": "ok"}
        assert requests.get(f"{url}/model").json()["metrics"] == model.metrics
        assert re.search(r"^sayso_predicted_texts_total.* 4", requests.get(f"{url}/metrics").text, re.MULTILINE)
        assert "/predict" in requests.get(f"{url}/openapi.json").json()["paths"]

        for body in ({"text": "a"}, {"texts": "a"}, {"texts": [1]}, {"texts": [], "review_below": 2}):
            assert refusal(requests.post(f"{url}/predict", json=body)) == (400, "bad-request")
        assert refusal(requests.post(f"{url}/predict", data=b"\xff{")) == (400, "bad-request")
        assert refusal(requests.post(f"{url}/predict", json={"texts": [""] * 1001})) == (413, "too-large")
        assert refusal(requests.get(f"{url}/predict")) == (405, "method-not-allowed")
        assert refusal(requests.get(f"{url}/model", headers={"Host": "elsewhere.test"})) == (400, "bad-request")
        for route in ("/", "/sign-in"):
            assert "POST /predict" in requests.get(url + route).json()["error"]["message"]


def test_with_a_key_only_the_health_check_is_open(review_model, tmp_path):
    with serving(review_model, tmp_path / "home", KEY) as url:
        assert requests.get(f"{url}/healthz").status_code == 200
        for method, route in [("POST", "/predict"), ("POST", "/api/v1/projects/a/predict"), ("GET", "/model")]:
            for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {KEY}é"}):
                reply = requests.request(method, url + route, json={"texts": TEXTS}, headers=headers)
                assert refusal(reply) == (401, "unauthorized")
        assert requests.get(f"{url}/metrics").status_code == 401
        headers = {"Authorization": f"Bearer {KEY}", "Host": "sayso.test"}
        assert len(requests.post(f"{url}/predict", json={"texts": TEXTS}, headers=headers).json()["predictions"]) == 2


@pytest.mark.parametrize(
    ("host", "options", "code"),
    [
        ("0.0.0.0", {}, "key-needed"),
        ("", {}, "key-needed"),
        ("127.0.0.1", {"public_url": "https://sayso.test"}, "key-needed"),
        ("0.0.0.0", {"key": "short"}, "bad-key"),
    ],
)
def test_beyond_loopback_it_does_not_start_without_a_good_key(tmp_path, host, options, code):
    with pytest.raises(SaysoError, match="SAYSO_API_KEY") as caught:
        serve_model(tmp_path / "no model, so it never listens", host, 0, print, **options)
    assert caught.value.code == code


def test_a_workspaces_flags_are_refused(cli, tmp_path):
    assert "--home is for a workspace" in cli("serve", "--model", tmp_path, "--home", tmp_path, status=2).stderr
