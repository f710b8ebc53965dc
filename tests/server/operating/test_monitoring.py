import json

import requests
from prometheus_client.parser import text_string_to_metric_families

SECRET = "Zanzibar"


def test_the_log_has_request_ids_and_no_users_text(server, reviews):
    response = server.api("POST", f"{reviews}/predict", json={"texts": [SECRET]}, headers={"X-Request-Id": "traced-01"})
    assert response.headers["X-Request-Id"] == "traced-01"
    server.api("POST", f"{reviews}/predict", json={SECRET: SECRET}, status=400)
    server.api("POST", f"{reviews}/check", files={"file": (f"{SECRET}.csv", f"{SECRET}\n")}, status=400)
    server.api("GET", f"{reviews}/rows", params={"search": SECRET})
    server.api("GET", f"/{SECRET}", status=404)
    server.api("POST", f"{reviews}/predict", json={"texts": []}, headers={"Host": f"{SECRET}.test"}, status=400)
    requests.get(f"{server.url}/join/{SECRET}")

    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    [line] = [line for line in lines if line.get("request_id") == "traced-01"]
    assert (line["route"], line["status"]) == ("/api/v1/projects/<name>/predict", 200)
    assert SECRET.lower() not in server.log.lower() and server.key not in server.log


def test_metrics_show_each_models_label_mix_and_doubts(server, review_archive):
    project = server.imported_project("watched", review_archive)
    texts = ["Far too tight.", "Good price and quick delivery.", "It is soft, I suppose, but thin.", "Hm."]
    predictions = server.api("POST", f"{project}/predict", json={"texts": texts}).json()["predictions"]
    page = requests.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {server.key}"}).text
    samples = [sample for family in text_string_to_metric_families(page) for sample in family.samples]

    def values(name):
        return [each for each in samples if each.name == name and each.labels["project"] == "watched"]

    answers = [(answer["category"], answer["label"]) for each in predictions for answer in each["labels"]]
    mix = {
        (each.labels["category"], each.labels["label"]): each.value for each in values("sayso_predicted_labels_total")
    }
    assert answers and mix == {answer: answers.count(answer) for answer in answers}
    doubtful = sum(any(answer["confidence"] < 0.6 for answer in each["labels"]) for each in predictions)
    assert [each.value for each in values("sayso_low_confidence_texts_total")] == [doubtful]
    assert [each.value for each in values("sayso_predicted_texts_total")] == [len(texts)]
