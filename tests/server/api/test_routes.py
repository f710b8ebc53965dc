import csv
import io
import json

import pytest
from django.core.files.base import ContentFile

import sayso
from sayso.server import limits

pytestmark = pytest.mark.database

P = "/projects/sample"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/projects", {"name": "two words"}, 400, "inner hyphens"),
        ("POST", "/projects", {"name": "sample"}, 409, "already"),
        ("POST", "/projects", "{", 400, "cannot be read"),
        ("POST", "/projects", "[" * 100_000, 400, "cannot be read"),
        ("POST", f"{P}/models", {"preset": "../folder"}, 400, "preset"),
        ("POST", f"{P}/models", {"encoder": "any/model"}, 400, "encoder"),
        ("POST", f"{P}/models", {}, 409, "no labelled rows"),
        ("POST", f"{P}/predict", {"texts": "one"}, 400, "texts"),
        ("POST", f"{P}/predict", {"texts": ["one"]}, 409, "no deployed model"),
        ("POST", f"{P}/predict", {"texts": ["x" * limits.MAX_JSON_BYTES]}, 413, "10 MB"),
        ("POST", f"{P}/rows", {"texts": ["x"] * 1001}, 413, "1,001 texts"),
        ("POST", f"{P}/uploads", {}, 400, "file"),
        ("GET", f"{P}/rows?limit=501", None, 400, "limit"),
        ("GET", f"{P}/models/{10**30}", None, 400, "version"),
        ("GET", "/nowhere", None, 404, "/api/v1/docs"),
        ("PUT", "/projects", {}, 405, "/api/v1/docs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_have_one_shape(call, method, path, body, status, words):
    call("POST", "/projects", {"name": "sample"}, status=201)
    error = call(method, path, json.dumps(body) if body == {} else body, status=status).json()["error"]
    assert error.keys() == {"code", "message"}
    assert words in error["message"]


def test_lists_page(project, call):
    for path, total in (
        (f"{P}/rows", project.rows.count()),
        (f"{P}/models/1/test-rows", project.deployed.metrics["rows"]),
    ):
        ids, after = [], 0
        while after is not None:
            page = call("GET", f"{path}?limit=25&after={after}").json()
            ids, after = ids + [item["id"] for item in page["items"]], page["next"]
        assert len(set(ids)) == len(ids) == total


def test_correcting_a_row(project, call):
    row = call("GET", f"{P}/rows?split=train&category=fit&limit=1").json()["items"][0]
    change = {"categories": {"fit": "NONE", "price": "-2"}, "split": "test", "revision": row["revision"]}
    changed = call("PATCH", f"{P}/rows/{row['id']}", change, status=200).json()
    assert changed["split"] == "test" and changed["inference"]["disagrees"]
    assert {each["category"]: each["label"] for each in changed["labels"]}.items() >= {"price": "-2"}.items()
    call("PATCH", f"{P}/rows/{row['id']}", change, status=409)


def test_checking_keeps_nothing_and_an_upload_can_be_undone(project, call):
    def form():
        return {"file": ContentFile(b"text\nA new one.\n", "new.csv"), "split": "unlabelled"}

    before = call("GET", P).json()
    assert call("POST", f"{P}/check", form=form(), status=200).json()["rows"] == 1
    assert call("GET", P).json() == before
    upload = call("POST", f"{P}/uploads", form=form(), status=201).json()["upload"]
    assert call("GET", P).json()["rows"]["unlabelled"] == upload["added"] == 1
    call("POST", f"{P}/uploads/{upload['id']}/undo", status=200)
    assert call("GET", P).json() == before


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_an_export_uploads_again_as_the_same_rows(project, call, sample, tmp_path, file_format):
    def labels(name):
        rows = map(json.loads, call("GET", f"/projects/{name}/export?format=jsonl").getvalue().splitlines())
        fields = "text", "split", "labels", "unknown"
        return [[*map(row.get, fields), [*filter(all, row["columns"].items())]] for row in rows]

    path = tmp_path / f"rows.{file_format}"
    path.write_bytes(call("GET", f"{P}/export?format={file_format}").getvalue())
    assert sayso.check(path).counts == sayso.check(sample).counts

    call("POST", f"{P}/rows", {"texts": ["=SUM(A1) is all it says"]}, status=201)
    call("PATCH", f"{P}/rows/{project.rows.first().pk}", {"categories": {"price": None}}, status=200)
    exported = call("GET", f"{P}/export?format={file_format}").getvalue()
    call("POST", "/projects", {"name": "copy"}, status=201)
    for name in ("copy", "sample"):
        before = labels("sample")
        call("POST", f"/projects/{name}/uploads", form={"file": ContentFile(exported, path.name)}, status=201)
        assert labels(name) == before


def test_an_export_runs_nothing_in_a_spreadsheet(project, call):
    call("POST", f"{P}/rows", {"texts": ["=SUM(A1)"]}, status=201)
    exported = call("GET", f"{P}/export?split=unlabelled").getvalue().decode("utf-8-sig")
    assert [row["text"] for row in csv.DictReader(io.StringIO(exported))] == ["'=SUM(A1)"]


def test_the_docs_are_served_from_here(client):
    page = client.get("/api/v1/docs").text
    assert "/static/ninja/" in page and "https://" not in page


def test_a_queue_and_a_comparison(project, call, run_jobs):
    call("POST", f"{P}/rows", {"texts": ["Too tight.", "Far too dear."]}, status=201)
    job = call("POST", f"{P}/queues/label-next", status=202).json()
    run_jobs()
    assert call("GET", f"{P}/jobs/{job['id']}").json()["result"]["rows"] == 2
    first, second = call("GET", f"{P}/queues/label-next").json()["items"]
    accepted = call("POST", f"{P}/queue-items/{first['id']}/accept", status=200).json()
    assert (accepted["split"], accepted["unknown"]) == ("train", [])
    call("POST", f"{P}/queue-items/{second['id']}/dismiss", status=204)
    assert call("GET", f"{P}/queues/label-next").json() == {"items": [], "next": None}

    archive = ContentFile(call("GET", f"{P}/models/1/download").getvalue(), "model.zip")
    call("POST", f"{P}/import", form={"file": archive}, status=201)
    assert call("GET", f"{P}/compare?a=1&b=2", status=200).json()["rows"] == project.deployed.metrics["rows"]


def test_insights_wait_for_the_models_answers_and_can_be_narrowed(project, call, run_jobs):
    assert "still labelling" in call("GET", f"{P}/insights", status=409).json()["error"]["message"]
    run_jobs()
    whole = call("GET", f"{P}/insights", status=200).json()
    assert whole["rows"] == project.rows.count() and len(whole["problems"]) > 1
    assert {one["topic"] for one in call("GET", f"{P}/insights?category=fit").json()["problems"]} == {"fit"}
    assert "`period" in call("GET", f"{P}/insights?period=soon", status=400).json()["error"]["message"]


def test_a_write_names_what_it_saw_and_is_in_the_history_until_it_is_undone(project, call):
    row = f"{P}/rows/{project.rows.first().pk}"
    call("PATCH", row, {"categories": {"price": "2"}, "saw": {"categories": {"price": "NONE"}}}, status=200)
    stale = call("PATCH", row, {"categories": {"price": "1"}, "saw": {"categories": {"price": "NONE"}}}, status=409)
    assert "set price to 2" in stale.json()["error"]["message"]
    last = call("GET", f"{row}/history").json()["items"][-1]
    assert last["cells"] == [{"question": "price", "before": "NONE", "after": "2"}]
    call("POST", f"{P}/changes/{last['change']['id']}/undo", status=200)
    assert "price" not in [label["category"] for label in call("GET", row).json()["labels"]]


def test_a_merge_that_would_drop_labels_has_to_say_which(project, call):
    merge = {"old": "comfort", "new": "fit"}
    assert "`keep=source`" in call("POST", f"{P}/categories/rename", merge, status=409).json()["error"]["message"]
    call("POST", f"{P}/categories/rename", merge | {"keep": "neither"}, status=200)
    call("POST", f"{P}/labels/tone", {"name": "0", "tone": "bad"}, status=200)
    left = call("POST", f"{P}/categories/delete", {"name": "price"}, status=200).json()
    assert (left["categories"], left["tones"]["0"]) == (["fit", "quality", "delivery"], "bad")


@pytest.mark.parametrize("task", ["multi-class", "multi-label"])
def test_a_classifiers_row_is_labelled_and_taken_back_as_a_whole(call, task):
    call("POST", "/projects", {"name": "sample", "task": task}, status=201)
    for name in ("bug", "idea"):
        call("POST", f"{P}/labels", {"name": name}, status=200)
    call("POST", f"{P}/rows", {"texts": ["It crashed"]}, status=201)
    row = f"{P}/rows/{call('GET', f'{P}/rows').json()['items'][0]['id']}"
    assert (
        call("PATCH", row, {"labels": ["bug"], "saw": {"categories": {"": None}}}, status=200).json()["unknown"] == []
    )
    call("PATCH", row, {"labels": ["idea"], "saw": {"labels": []}}, status=409)
    assert call("PATCH", row, {"categories": {"": None}}, status=200).json()["split"] == "unlabelled"
