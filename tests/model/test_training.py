import json
import random
from dataclasses import replace

import numpy as np
import pytest

import sayso
from sayso.datasets.reader import read_dataset
from sayso.engines.interface import Logits
from sayso.model.calibration import Calibration
from sayso.schema import Origin, Task
from sayso.training.options import TrainOptions
from sayso.training.partition import partition
from tests.tickets import SUBJECTS, tickets


def fast(data, **options):
    return sayso.train(data, preset="fast", **options)


def said(model, text):
    return {(answer.category, answer.label) for answer in model.predict([text])[0].labels}


def test_rows_sorted_by_label_train_and_test_every_class():
    model = fast(tickets())
    assert model.metrics["task"] == "multi-class"
    assert model.metrics["accuracy"] == 1
    assert {figures["support"] for figures in model.metrics["labels"].values()} == {4}
    assert said(model, "I was charged twice") == {(None, "billing")}


def test_a_text_gets_several_labels_or_one():
    chance = random.Random(0)
    picks = [chance.sample(sorted(SUBJECTS), chance.choice([1, 1, 2])) for _ in range(150)]
    rows = [
        {"text": f"Case {number}: " + ", and ".join(chance.choice(SUBJECTS[label]) for label in own), "labels": own}
        for number, own in enumerate(picks)
    ]
    model = fast(rows)
    assert said(model, "The parcel is late, and my invoice is wrong") == {(None, "delivery"), (None, "billing")}
    assert said(model, "I forgot my password") == {(None, "login")}


def test_a_scale_of_words_works_in_a_script_without_spaces():
    opinions = {"价格": {"好": "价格很便宜", "差": "价格太贵了"}, "服务": {"好": "服务员很热情", "差": "服务态度冷淡"}}
    rows = [
        {
            "text": f"第{number}次来，{opinions['价格'][price]}，{opinions['服务'].get(service, '别的不说了')}。",
            "价格": price,
            "服务": service,
        }
        for number in range(12)
        for price in "好差"
        for service in ("好", "差", "")
    ]
    [prediction] = fast(rows, task="review").predict(["价格太贵了，服务员很热情。"])
    found = {answer.category: (answer.label, answer.evidence[0].text) for answer in prediction.labels}
    assert found == {"价格": ("差", "价格太贵了"), "服务": ("好", "服务员很热情")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [(tickets(billing=30), "one class 'billing'"), (tickets(billing=2, login=1), "only 3 different")],
)
def test_data_that_cannot_teach_is_refused(rows, message):
    with pytest.raises(sayso.SaysoError, match=message):
        fast(rows, task="multi-class")


def test_a_label_with_one_example_reaches_training_and_is_named_as_cautious(tmp_path):
    model = fast(tickets(billing=40, login=40, delivery=1))
    assert [None, "delivery", 1] in model.info["label_counts"]
    assert model.info["cautious"] == ["delivery"]
    model.save(tmp_path / "model")
    assert "cautious" in (tmp_path / "model" / "report.html").read_text(encoding="utf-8")


def test_the_same_logits_give_less_confidence_in_a_category_with_few_held_out_examples():
    one, none = np.ones(1), np.zeros(3)
    calibration = Calibration(one, none, one, none, np.array([1.0, 0, 0]), held_out=np.array([1, 5, 200]))
    probabilities = calibration.probabilities(Task.REVIEW, [Logits(np.full((1, 3), 4.0), np.tile([4.0, 0], (1, 3, 1)))])
    [[rarest, rare, common]] = calibration.confidence(Task.REVIEW, probabilities)
    assert 0.5 < rarest < rare < common == pytest.approx(probabilities.of_best[0, 2])


def test_a_label_that_the_model_never_saw_counts_as_missed():
    model = fast(tickets(billing=30, login=30))
    figures = model.evaluate([row | {"text": f"{row['text']}."} for row in tickets(billing=10, delivery=10)]).to_dict()
    assert figures["accuracy"] == 0.5
    assert figures["labels"]["delivery"]["recall"] == 0


def test_a_model_whose_validation_rows_hold_another_label_opens_again(tmp_path):
    fast(tickets(billing=30, login=30), validation=tickets(login=5, delivery=5)).save(tmp_path / "model")
    assert said(sayso.load(tmp_path / "model"), "I was charged twice") == {(None, "billing")}


def test_capping_skew_leaves_the_test_rows_alone():
    rows = tickets(billing=300, login=10)
    whole, capped = fast(rows), fast(rows, max_skew=10)
    assert capped.info["label_counts"] == [[None, "billing", 90], [None, "login", 9]]
    assert capped.info["rows"]["test"] == whole.info["rows"]["test"] == 31


def test_the_same_data_and_seed_give_the_same_model(sample, review_model, cli, tmp_path):
    def checksums(folder):
        return json.loads((folder / "model.json").read_text())["files"]

    for seed in (0, 1):
        cli("train", sample, "--preset", "fast", "--seed", seed, "--out", tmp_path / str(seed), fresh=not seed)
    assert checksums(tmp_path / "0") == checksums(review_model) != checksums(tmp_path / "1")


def test_a_failed_encoder_stops_training_only_if_it_was_asked_for(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr("sayso.engines.finetuned.plan.ENGLISH", str(tmp_path))
    rows = tickets(billing=200, login=200)
    assert sayso.train(rows).info["preset"] == "fast"
    assert "Using the fast preset. Cannot load the encoder" in caplog.text
    with pytest.raises(sayso.SaysoError, match="Cannot load the encoder"):
        sayso.train(rows, preset="balanced")


def test_rows_that_were_left_out_are_reported():
    rows = tickets(billing=100, login=5)
    model = fast(rows, max_skew=5, validation=rows[-8:], test_size=0)
    messages = {finding.code: finding.message for finding in model.manifest.findings}
    assert messages["skew-capped"].startswith("75 training rows were left out")
    assert "validation rows were left out" in messages["validation-overlap"]


def test_training_prints_a_few_findings_a_line_each(cli, tmp_path):
    rows = tickets(billing=200, login=3, delivery=2)
    data = tmp_path / "tickets.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in [*rows, *rows[:9], rows[0] | {"label": "login"}]))
    printed = cli("train", data, "--preset", "fast", "--out", tmp_path / "model").stderr.splitlines()
    findings = sayso.load(tmp_path / "model").manifest.findings
    assert sum(line.startswith(("Warning: ", "Notice: ")) for line in printed) == 3 < len(findings)
    assert any(line.startswith(f"The report has {len(findings) - 3} more finding") for line in printed)


def test_validation_leaves_the_picked_rows_and_each_labels_last_row_to_be_learnt():
    dataset = read_dataset(tickets(billing=150, login=150, delivery=1))
    examples = [replace(one, origin=Origin.PICKED) if at % 3 == 1 else one for at, one in enumerate(dataset.examples)]
    rows = partition(replace(dataset, examples=tuple(examples)), TrainOptions(test_size=0), None, None)
    [held] = ([rows.learning[at] for at in own] for own in rows.held_out(1, seed=0))
    assert 50 <= len(held) <= 70 and {one.origin for one in held} == {Origin.PERSON}
    assert {label for one in held for _, label in one.labels} == {"billing", "login"}
