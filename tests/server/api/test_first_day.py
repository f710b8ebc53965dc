"""Training from names, and measuring the result, through the API."""

import csv
import random

import pytest
from django.contrib.auth.models import User

from sayso.embedding import embedder
from sayso.server.workspace.insights import proposals
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import erasing
from tests.server.projects import add_rows

P = "/projects/shop"
TICKETS = {"billing": "I was charged twice on invoice {}", "login": "My password is refused on try {}"}


@pytest.fixture
def shop(db):
    return projects.create_project("shop")


@pytest.fixture
def raw(shop, sample):
    texts = [row["text"] for row in csv.DictReader(sample.read_text(encoding="utf-8").splitlines())]
    add_rows(shop, "text", *([text] for text in random.Random(0).sample(texts, 60)), split="unlabelled")
    return shop


@pytest.fixture
def tickets(shop):
    add_rows(shop, "text,topic", *((text.format(n), topic) for topic, text in TICKETS.items() for n in range(20)))
    return shop


def _trained(call, run_jobs, **body):
    number = call("POST", f"{P}/models", {"quick": True, "deploy": True, **body}, status=202).json()["version"]
    run_jobs()
    version = call("GET", f"{P}/models/{number}").json()
    assert (version["status"], version["deployed"]) == ("trained", True), version["message"]
    return version


def test_an_unmeasured_version_says_so_until_a_random_sample_measures_it(raw, call, run_jobs, client):
    assert "name categories" in call("POST", f"{P}/models", status=409).json()["error"]["message"]
    named = [{"name": "price"}, {"name": "fit", "description": "size"}, {"name": "Fit", "examples": ["too tight"]}]
    assert call("POST", f"{P}/descriptions", {"categories": named}).json()["categories"] == [
        {"name": "price", "description": "", "examples": []},
        {"name": "fit", "description": "size", "examples": ["too tight"]},
    ]
    assert "balanced" in call("POST", f"{P}/models", {"preset": "fast"}, status=409).json()["error"]["message"]

    first = _trained(call, run_jobs)
    assert [first[key] for key in ("measured", "labels_to_measure", "metrics", "headline")] == [False, 30, None, None]
    [prediction] = call("POST", f"{P}/predict", {"texts": ["Too dear"]}).json()["predictions"]
    shape = call("GET", "/openapi.json").json()["components"]["schemas"]["Prediction"]["properties"]
    assert prediction["calibrated"] is False and "model" in prediction and prediction.keys() <= shape.keys()
    insights = call("GET", f"{P}/insights").json()
    assert insights["correction"]["method"] == "uncorrected"
    assert "not-yet-measured" in {finding["code"] for finding in insights["findings"]}
    raw.jobs.filter(kind="themes").delete()
    client.force_login(User.objects.create_superuser("ann"))
    for page in ("", "/inference", "/models", "/models/1", "/label-next", "/random", "/categories", "/settings"):
        assert "Not yet measured" in client.get(P + page).text, page
    assert "Not yet measured" in client.get("/").text
    assert "only guesses" in client.post(f"{P}/inference/predict", {"texts": "Too dear", "version": 1}).text
    assert "only guesses" in client.get(f"{P}/rows/{raw.rows.first().pk}").text

    assert call("POST", f"{P}/sample").json() == call("POST", f"{P}/sample").json() == {"waiting": 30, "checked": 0}
    [skipped] = call("GET", f"{P}/queues/random?limit=1").json()["items"]
    call("POST", f"{P}/queue-items/{skipped['id']}/dismiss", status=204)
    items = call("GET", f"{P}/queues/random").json()["items"]
    assert len(items) == 30 and skipped not in items
    assert {call("POST", f"{P}/queue-items/{item['id']}/accept").json()["origin"] for item in items} == {"person"}

    second = _trained(call, run_jobs)
    assert (second["measured"], second["labels_to_measure"], second["metrics"]["rows"]) == (True, 0, 30)
    assert "yet measured" not in client.get(f"{P}/models/2").text
    assert call("POST", f"{P}/sample", {"count": 5}).json() == {"waiting": 5, "checked": 0}


def test_proposed_categories_quote_no_deleted_text(raw, call, run_jobs):
    job = call("POST", f"{P}/discover", status=202).json()
    run_jobs()
    result = call("GET", f"{P}/jobs/{job['id']}").json()["result"]
    assert (result["task"], result["texts"], call("GET", P).json()["categories"]) == ("review", 60, [])
    quote = result["categories"][0]["examples"][0]
    erasing.erase_rows(raw, list(raw.rows.filter(text__contains=quote).values_list("id", flat=True)))
    assert quote not in proposals.proposal_of(proposals.latest_job(raw)).categories[0].examples


def test_a_label_added_by_name_is_answered_after_the_next_training(tickets, call, run_jobs):
    call("POST", f"{P}/descriptions", {"categories": [{"name": "delivery", "description": "parcel, courier"}]})
    lost = ("My parcel {} never came", "The courier left delivery {} in the rain", "Delivery of parcel {} is late")
    add_rows(tickets, "text", *([text.format(n)] for text in lost for n in range(3)), split="unlabelled")
    _trained(call, run_jobs, preset="fast")
    assert "delivery" not in tickets.versions.get().schema.labels
    _trained(call, run_jobs)
    texts = ["The courier lost my parcel", TICKETS["billing"].format(99)]
    answers = call("POST", f"{P}/predict", {"texts": texts}).json()["predictions"]
    assert [answer["labels"][0]["label"] for answer in answers] == ["delivery", "billing"]


def test_with_no_pretrained_model_it_learns_from_the_labels_and_says_so(tickets, call, run_jobs, monkeypatch, tmp_path):
    monkeypatch.setenv("SAYSO_PRETRAINED", str(tmp_path))
    monkeypatch.setattr(embedder.Embedder, "of", staticmethod(embedder.Embedder.of.__wrapped__))
    call("POST", f"{P}/labels", {"name": "delivery"})
    version = _trained(call, run_jobs)
    assert version["preset"] == "fast" and "labels-alone" in {finding["code"] for finding in version["findings"]}
