import json

import pytest
from django.test import Client

import sayso
from sayso.server.accounts import keys
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import archives, versions

TEXT = "🙂 The fit is perfect, but the price is far too high."


def deployed(folder):
    project = projects.create_project("shop")
    versions.deploy(archives.import_folder(project, folder))
    return project, keys.create_key(project, role="viewer")[1]


def classifier(tmp_path, second_label):
    records = [{"text": f"hello there {n}", "label": "greeting"} for n in range(10)]
    records += [{"text": f"goodbye now {n}", "label": second_label} for n in range(10)]
    sayso.train(records, preset="fast").save(tmp_path / "model")
    return deployed(tmp_path / "model")[1]


def infer(key, body):
    content = body if isinstance(body, bytes) else json.dumps(body)
    client = Client(enforce_csrf_checks=True)
    return client.post("/api/inference", content, content_type="application/json", headers={"API-KEY": key})


def refusal(key, body):
    reply = infer(key, body)
    assert set(reply.json()) == {"type", "code", "message"}
    return reply.status_code, reply.json()["code"]


def test_a_review_gets_sentiments_with_keywords(db, review_model):
    project, key = deployed(review_model)
    reply = infer(key, {"text": TEXT}).json()
    [expected] = sayso.load(review_model).predict([TEXT])
    assert reply["inputText"] == TEXT
    assert len(expected.labels) > 0
    for found, answer in zip(reply["reviewSentiments"], expected.labels, strict=True):
        keywords = found.pop("keywords")
        assert found == {"category": answer.category, "sentiment": answer.label, "confidence": answer.confidence}
        assert keywords
        assert all(TEXT.startswith(keyword["text"], keyword["index"]) for keyword in keywords)

    assert not project.rows.exists()
    projects.update_project(project, keep_api_texts=True)
    infer(key, {"text": TEXT})
    assert project.rows.get().text == TEXT


def test_a_classifier_gets_an_intent(db, tmp_path):
    reply = infer(classifier(tmp_path, "parting"), {"text": "hello there"}).json()
    assert 0.5 < reply["intent"].pop("confidence") <= 1
    assert reply == {"inputText": "hello there", "intent": {"id": "greeting", "displayText": "greeting"}}


def test_a_multi_label_model_is_refused(db, tmp_path):
    assert refusal(classifier(tmp_path, "parting|polite"), {"text": "hello"}) == (400, 7003)


def test_only_a_live_key_of_one_project_works(db, review_model):
    project, key = deployed(review_model)
    keys.revoke_key(project, project.keys.get().pk)
    for bad in ("", "guess", key, keys.create_key(None)[1]):
        assert refusal(bad, {"text": TEXT}) == (403, 7001)


def test_bad_requests_have_their_codes(db, review_model):
    project, key = deployed(review_model)
    for body in (b"{", b"\xff\xff\xff", b"[" * 100_000):
        assert refusal(key, body) == (403, 7002)
    for body in ([], {}, {"text": 1}, {"text": " "}, {"text": "a" * 1_000_001}):
        assert refusal(key, body) == (400, 7003)
    assert infer(key, {"text": "half an emoji \ud83d and a \0"}).status_code == 200
    versions.undeploy(project)
    assert refusal(key, {"text": TEXT}) == (400, 7003)


@pytest.mark.django_db
def test_a_model_that_cannot_be_loaded_is_a_server_error():
    project = projects.create_project("shop")
    project.deployed = versions.new_version(project, "review", status="trained", folder="lost")
    project.save()
    assert refusal(keys.create_key(project)[1], {"text": TEXT}) == (500, 7000)
