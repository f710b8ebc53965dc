import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import sayso
from sayso.embedding.embedder import Embedder
from sayso.embedding.transformer.tokenizer import WindowTokenizer
from sayso.engines.finetuned import plan
from sayso.engines.finetuned.backbone import load_backbone
from sayso.engines.finetuned.engine import EncoderEngine
from sayso.engines.finetuned.export import export
from sayso.engines.finetuned.head import Head
from sayso.schema import Preset, Schema, Task
from tests.encoders import SHAPES, save_tiny_encoder
from tests.tickets import tickets

pytestmark = pytest.mark.slow

SCHEMA = Schema(Task.MULTI_CLASS, labels=("billing", "login"))


@pytest.mark.parametrize(("model_type", "has_sample"), [*((shape, True) for shape in SHAPES), ("bert", False)])
def test_the_exported_graph_computes_what_torch_does(model_type, has_sample, sample, tmp_path):
    backbone = load_backbone(str(save_tiny_encoder(tmp_path, sample, model_type)))
    head = Head(SCHEMA, torch.eye(32))
    torch.nn.init.normal_(head.choice)
    typical = backbone.tokenizer.ids([row["text"] for row in tickets()]) if has_sample else ()
    engine = EncoderEngine(SCHEMA, export(backbone, head, typical))
    weights, bias = head.as_linear_map()
    for ids in backbone.tokenizer.ids(["Fine.", "The parcel came a week late, and it cost a fortune."]):
        [(_, states)] = backbone.frozen_states([ids])
        wanted = states.numpy() @ weights + bias
        [window] = backbone.tokenizer.windows(ids)
        assert np.abs(engine._token_logits(window[None])[0] - wanted).max() < 0.1 * wanted.std()


def test_an_e5_model_reads_its_prefix_before_each_text_and_keeps_it_once_saved(sample, tmp_path):
    tokenizers = [load_backbone(str(save_tiny_encoder(tmp_path / name, sample))).tokenizer for name in ("e5-a", "b")]
    prefixed, plain = (WindowTokenizer(one.json) for one in tokenizers)
    assert prefixed.first_windows(["too small"])[0].tolist() == plain.first_windows(["query: too small"])[0].tolist()
    assert prefixed.encode("too small").offsets == plain.encode("too small").offsets


def test_the_held_out_figures_are_those_of_the_model_that_is_saved(tiny_encoder, sample, tmp_path):
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))
    trained = sayso.train(rows[:60], validation=rows[60:120], test_size=0, preset="best", encoder=tiny_encoder)
    trained.save(tmp_path / "model")
    loaded = sayso.load(tmp_path / "model")
    assert loaded.info["engines"] == ["ngram", "encoder"]
    again = sayso.score(rows[60:120], loaded.predict([row["text"] for row in rows[60:120]]))
    assert again.to_dict()["mentions"] == trained.metrics["mentions"]


def test_the_same_data_and_seed_give_the_same_encoder(tiny_encoder, tmp_path):
    for name in "ab":
        sayso.train(tickets(), encoder=tiny_encoder).save(tmp_path / name)
    first, second = (json.loads((tmp_path / name / "model.json").read_text()) for name in "ab")
    assert first["engines"] == ["ngram", "encoder"]
    assert (first["files"], first["calibration"]) == (second["files"], second["calibration"])
    assert first["cross_validated"]["rows"] == 108


@pytest.mark.parametrize(
    ("count", "options", "engine"), [(80, {}, "encoder"), (79, {}, "zero-shot"), (80, {"distil": False}, "zero-shot")]
)
def test_one_encoder_runs_however_few_the_labels(count, options, engine, tiny_encoder, sample, monkeypatch):
    monkeypatch.setattr(plan, "ENGLISH", str(tiny_encoder))
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))[:count]
    model = sayso.train(rows, test_size=0, **options)
    assert (model.info["engines"], model.metrics["source"]) == (["ngram", engine], "cross-validation")


def test_a_useless_encoder_gets_no_weight(sample, tiny_encoder, monkeypatch):
    def noise(self, windows):
        shape = len(windows), windows.shape[1] - 2, 15
        return np.random.default_rng(windows.sum()).normal(0, 100, shape).astype(np.float32)

    monkeypatch.setattr(EncoderEngine, "_token_logits", noise)
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))
    data = {"data": rows[:300], "validation": rows[300:], "test_size": 0}
    tuned, fast = sayso.train(**data, encoder=tiny_encoder, time_limit=0.01), sayso.train(**data, preset="fast")
    assert tuned.manifest.calibration.presence_weights[1] < 0.01
    assert tuned.metrics["mentions"]["f1"] > fast.metrics["mentions"]["f1"] - 0.03


def test_a_time_limit_that_has_passed_still_gives_a_model(tiny_encoder, monkeypatch, caplog):
    monkeypatch.setattr(Head, "loss", lambda *_: pytest.fail("tuned past the limit"))
    model = sayso.train(tickets(), encoder=tiny_encoder, time_limit=1e-6)
    assert model.predict(["I was charged twice"])[0].labels[0].label == "billing"
    assert "The time limit cut short" in caplog.text


@pytest.mark.parametrize(
    ("others", "encoder"),
    [
        ([], plan.ENGLISH),
        (["배송이 너무 늦어요"], plan.ENGLISH),
        (["배송이 너무 늦어요"] * 20, plan.MULTILINGUAL),
        (["Die Lieferung kam leider viel zu spät und das Paket war kaputt."] * 40, plan.MULTILINGUAL),
    ],
)
def test_a_real_minority_of_another_language_gets_the_multilingual_encoder(others, encoder):
    texts = [row["text"] for row in tickets()] + others
    assert plan.choose_encoder(SCHEMA, texts, Preset.BALANCED, None) == encoder


def test_an_encoder_without_its_tokenizer_is_refused(tiny_encoder, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(Path(tiny_encoder, name), tmp_path)
    with pytest.raises(sayso.SaysoError, match="tokenizer is missing"):
        load_backbone(str(tmp_path))


def test_without_the_models_that_read_names_the_encoder_is_tuned_alone(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_PRETRAINED", str(tmp_path))
    monkeypatch.setattr(Embedder, "of", staticmethod(Embedder.of.__wrapped__))
    monkeypatch.setattr(plan, "ENGLISH", str(tiny_encoder))
    assert sayso.train(tickets(), preset="balanced").info["engines"] == ["ngram", "encoder"]
