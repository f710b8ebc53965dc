"""Training with few labels or none. These tests download two small pretrained models, once."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import sayso
from sayso.api.verbs import train_model
from sayso.datasets.reader import read_dataset
from sayso.embedding.download import HubModel
from sayso.labelling.pick import pick, pick_at_random
from sayso.schema import Example, Origin, Preset
from sayso.training.options import TrainOptions
from tests.tickets import tickets

NAMES = ["fit", "quality", "comfort", "price", "delivery"]


@pytest.fixture(scope="module")
def reviews(sample):
    rows = csv.DictReader(sample.read_text(encoding="utf-8").splitlines())
    return [{key: row[key] for key in ("text", *NAMES)} for row in rows][:260]


@pytest.fixture(scope="module")
def unmeasured(reviews):
    return sayso.train(texts_of(reviews), categories=NAMES)


def texts_of(rows):
    return [{"text": row["text"]} for row in rows]


def said(model, text):
    return {(answer.category, answer.label) for answer in model.predict([text])[0].labels}


def test_names_alone_give_categories_sentiments_and_evidence(unmeasured):
    [prediction] = unmeasured.predict(["The price is great, but the delivery was far too slow."])
    found = {answer.category: (answer.label, answer.evidence[0].text) for answer in prediction.labels}
    assert found == {
        "price": ("positive", "The price is great"),
        "delivery": ("negative", "the delivery was far too slow"),
    }


@pytest.mark.parametrize(
    ("text", "category", "label"),
    [
        ("The delivery was not delayed.", "delivery", "positive"),
        ("Their delivery is never late.", "delivery", "positive"),
        ("The delivery was not on time.", "delivery", "negative"),
        ("The price is not bad at all.", "price", "positive"),
        ("It is not comfortable.", "comfort", "negative"),
        ("Good price, but the quality is poor.", "price", "positive"),
        ("Good price, but the quality is poor.", "quality", "negative"),
    ],
)
def test_negation_and_contrast_need_no_labels(unmeasured, text, category, label):
    assert (category, label) in said(unmeasured, text)


def test_a_model_without_labels_says_that_it_is_not_measured(unmeasured, tmp_path):
    assert (unmeasured.metrics, unmeasured.held_out, unmeasured.manifest.labels_to_measure) == (None, None, 30)
    assert unmeasured.predict(["Too small."])[0].to_dict()["calibrated"] is False
    unmeasured.save(tmp_path / "model")
    assert "not yet measured" in (tmp_path / "model" / "report.html").read_text(encoding="utf-8").lower()


def test_a_saved_model_needs_no_download_and_no_answer_depends_on_its_batch(unmeasured, reviews, tmp_path, monkeypatch):
    texts = [*(row["text"] for row in reviews[:5]), "", "👍", "Soft. " * 300]
    unmeasured.save(tmp_path / "model")
    monkeypatch.setattr(HubModel, "folder", lambda _: pytest.fail("downloaded"))
    loaded = sayso.load(tmp_path / "model")
    for together, text in zip(unmeasured.predict(texts), texts, strict=True):
        [alone] = loaded.predict([text])
        assert [replace(one, confidence=0) for one in alone.labels] == [
            replace(one, confidence=0) for one in together.labels
        ]
        assert [one.confidence for one in alone.labels] == pytest.approx(
            [one.confidence for one in together.labels], abs=1e-3
        )


def test_each_step_of_labels_gives_a_better_model_on_the_users_own_scale(reviews):
    def trained(count, **options):
        return sayso.train(reviews[:count], test_size=0, distil=False, **options)

    few, more = (trained(count, categories=NAMES, unlabelled=texts_of(reviews[count:160])) for count in (12, 120))
    scores = [model.evaluate(reviews[160:]).headline.value for model in (few, more, trained(120, preset="fast"))]
    assert scores[1] > max(scores[0], scores[2]) + 0.05
    assert (few.metrics, few.manifest.labels_to_measure) == (None, 18)
    assert (more.metrics["source"], more.metrics["rows"]) == ("cross-validation", 120)
    assert said(more, "The delivery was not delayed.") <= {("delivery", "1"), ("delivery", "2"), ("delivery", "0")}
    assert more.held_out.probabilities.sum(axis=2) == pytest.approx(np.ones((120, 5)), abs=1e-3)


def test_a_category_added_to_labelled_reviews_gets_answers_at_once(reviews):
    older = [{key: value for key, value in row.items() if key != "delivery"} for row in reviews[:200]]
    model = sayso.train(older, categories=NAMES, distil=False)
    assert {category for category, _ in said(model, "The delivery took three weeks.")} == {"delivery"}


def test_a_class_added_to_labelled_tickets_gets_answers_at_once():
    model = sayso.train(tickets(billing=25, login=25), categories={"billing": "", "login": "", "delivery": "parcels"})
    texts = ["My parcel has not been delivered", "I was charged twice", "I forgot my password"]
    assert [one.labels[0].label for one in model.predict(texts)] == ["delivery", "billing", "login"]


@pytest.mark.parametrize("task", ["multi-class", "multi-label"])
def test_a_classifier_starts_from_names(task):
    rows = tickets(billing=30, login=30, delivery=30)
    names = {"billing": "invoices, charges and refunds", "login": "passwords and signing in", "delivery": "parcels"}
    model = sayso.train(texts_of(rows), categories=names, task=task)
    assert model.evaluate(rows, task=task).headline.value > 0.75


def test_a_language_models_labels_teach_but_never_measure():
    dataset = read_dataset(tickets())
    by_model = [replace(example, origin=Origin.MODEL) for example in dataset.examples]
    for people, rows in ((0, None), (40, 40)):
        examples = (*dataset.examples[::3][:people], *by_model)
        model = train_model(replace(dataset, examples=examples), TrainOptions(Preset.FAST))
        assert (model.metrics and model.metrics["rows"]) == rows
        assert said(model, "I was charged twice") == {(None, "billing")}


def test_picks_spread_over_the_categories_and_a_random_sample_is_fair(unmeasured, reviews):
    texts = [Example(row["text"], row=number) for number, row in enumerate(reviews)]
    picked = pick(unmeasured, texts, 8)
    assert {answer.category for guess in picked for answer in guess.labels} == set(NAMES)
    assert {guess.columns["sayso:origin"] for guess in picked} == {"picked"}
    drawn = pick_at_random(unmeasured, texts, 100)
    assert {guess.columns["sayso:origin"] for guess in drawn} == {"person"}
    assert 35 < sum(guess.row < 130 for guess in drawn) < 65


def test_fast_says_that_it_cannot_start_from_names(reviews):
    with pytest.raises(sayso.SaysoError, match="downloads nothing"):
        sayso.train(texts_of(reviews), categories=NAMES, preset="fast")


def test_a_missing_pretrained_model_says_what_to_do(tmp_path, monkeypatch):
    model = HubModel("someone/encoder", "0" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(sayso.SaysoError, match=r"Offline mode is on.*SAYSO_PRETRAINED"):
        model.folder()
    monkeypatch.setenv("SAYSO_PRETRAINED", str(tmp_path))
    (tmp_path / model.name).mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        (tmp_path / model.name / name).touch()
    with pytest.raises(sayso.SaysoError, match=r"lacks tokenizer\.json"):
        model.folder()
    (tmp_path / model.name / "tokenizer.json").touch()
    assert model.folder() == tmp_path / model.name


def test_the_command_trains_from_names_without_torch(reviews, cli, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (tmp_path / "names.csv").write_text("name\nprice\ndelivery\n")
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in texts_of(reviews[:20])))
    result = cli("train", "texts.jsonl", "--categories", "names.csv", "--out", "model", cwd=tmp_path)
    assert "not yet measured" in (result.stdout + result.stderr).lower()


def test_an_encoder_learns_from_the_answers_for_unlabelled_texts(tiny_encoder, tmp_path):
    names = {"billing": "invoices, charges and refunds", "login": "passwords and signing in"}
    rows = tickets(billing=260, login=260)
    sayso.train(texts_of(rows), categories=names, task="multi-class", encoder=tiny_encoder).save(tmp_path / "model")
    model = sayso.load(tmp_path / "model")
    assert (model.manifest.engines, model.metrics) == (("encoder",), None)
    assert model.evaluate(rows[::10]).accuracy > 0.9
