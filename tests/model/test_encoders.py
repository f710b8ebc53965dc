import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import sayso
from sayso.embedding.embedder import Embedder
from sayso.embedding.transformer.deberta import deberta_graph
from sayso.embedding.transformer.runtime import open_session
from sayso.embedding.transformer.tokenizer import WINDOW
from sayso.engines.finetuned import plan
from sayso.engines.finetuned.backbone import load_backbone
from sayso.engines.finetuned.engine import EncoderEngine
from sayso.engines.finetuned.export import export
from sayso.engines.finetuned.head import Head
from sayso.engines.finetuned.tuning import Tuner
from sayso.model.calibration import Calibration
from sayso.schema import Preset, Schema, Task
from sayso.training import recipe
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


@pytest.mark.parametrize("length", [9, WINDOW])
def test_deberta_sees_distances_as_in_transformers_both_in_training_and_once_exported(length, sample, tmp_path):
    # With the usual small weights, distances would make no difference.
    backbone = load_backbone(str(save_tiny_encoder(tmp_path, sample, "deberta-v2", initializer_range=0.15)))
    plain = replace(backbone, model=transformers.AutoModel.from_pretrained(tmp_path))
    ids = np.random.default_rng(length).integers(5, 600, length)
    [(_, in_training)], [(_, wanted)] = backbone.frozen_states([ids]), plain.frozen_states([ids])
    graph = deberta_graph(plain.model.config.to_dict(), lambda name: plain.model.state_dict()[name].numpy())
    [exported] = open_session(graph).run(None, {"ids": backbone.tokenizer.windows(ids)[0][None]})
    for found in (in_training.numpy(), exported[0, 1:-1]):
        assert (found - wanted.numpy()).std() < 0.05


@pytest.mark.parametrize("has_second", [True, False])
def test_best_tunes_a_second_encoder_for_english_reviews_if_it_can_be_had(
    has_second, tiny_encoder, sample, tmp_path, monkeypatch
):
    second = tmp_path / "second"
    second.mkdir()
    monkeypatch.setattr(plan, "BEST_ENGLISH", str(tiny_encoder))
    monkeypatch.setattr(
        recipe, "SECOND_ENGLISH", str(save_tiny_encoder(second, sample, "deberta-v2") if has_second else second)
    )
    # Random encoders would rightly be left out of the blend.
    monkeypatch.setattr(Calibration, "f1", lambda self, *_: len(self.choice_weights))
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))
    trained = sayso.train(rows[:40], validation=rows[40:70], test_size=0, preset="best")
    for _ in range(2):
        trained.save(tmp_path / "model", force=True)
    loaded, texts = sayso.load(tmp_path / "model"), [row["text"] for row in rows[70:80]]
    assert loaded.info["engines"] == ["ngram", "encoder", *["second-encoder"] * has_second, "zero-shot"]
    assert loaded.predict(texts, scores=True) == trained.predict(texts, scores=True)


def test_the_same_data_and_seed_give_the_same_encoder(tiny_encoder, tmp_path):
    for name in "ab":
        sayso.train(tickets(), encoder=tiny_encoder).save(tmp_path / name)
    first, second = (json.loads((tmp_path / name / "model.json").read_text()) for name in "ab")
    assert first["engines"] == ["ngram", "encoder"]
    assert (first["files"], first["calibration"]) == (second["files"], second["calibration"])
    assert first["cross_validated"]["rows"] == 108


def test_a_useless_encoder_is_left_out(sample, tiny_encoder, monkeypatch, caplog):
    def noise(self, windows):
        shape = len(windows), windows.shape[1] - 2, 15
        return np.random.default_rng(windows.sum()).normal(0, 100, shape).astype(np.float32)

    # With a prior that insists on both engines, the noise is certain to spoil the blend.
    monkeypatch.setattr(EncoderEngine, "_token_logits", noise)
    monkeypatch.setattr("sayso.training.calibration.most_probable", lambda loss, prior, *_, **__: prior)
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))
    data = {"data": rows[:300], "validation": rows[300:], "test_size": 0}
    tuned, fast = sayso.train(**data, encoder=tiny_encoder, time_limit=0.01), sayso.train(**data, preset="fast")
    assert tuned.info["engines"] == ["ngram"]
    assert "did not help" in caplog.text
    assert tuned.metrics == fast.metrics


def test_a_time_limit_that_has_passed_still_gives_a_model(tiny_encoder, monkeypatch, caplog):
    monkeypatch.setattr(Tuner, "_step", lambda _: pytest.fail("tuned past the limit"))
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
