"""The compact preset, on a real pretrained encoder."""

import csv

import pytest
import torch

import sayso
from sayso.engines.finetuned import plan
from sayso.engines.finetuned.backbone import load_backbone
from sayso.engines.finetuned.pruning import prune
from sayso.engines.finetuned.tuning import layers_of
from tests.encoders import save_tiny_encoder
from tests.tickets import tickets


def weights_in(backbone):
    return sum(one.numel() for layer in layers_of(backbone.model) for one in layer.parameters())


def test_a_pruned_encoder_is_far_smaller_and_reads_unseen_texts_much_as_before(sample):
    backbone = load_backbone(plan.SHALLOW_ENGLISH)
    rows = csv.DictReader(sample.read_text(encoding="utf-8").splitlines())
    texts = backbone.tokenizer.ids([row["text"] for row in rows])

    def means():
        vectors = torch.stack([states.mean(dim=0) for _, states in backbone.frozen_states(texts[:40])])
        return vectors - vectors.mean(dim=0)

    before, whole = means(), weights_in(backbone)
    prune(backbone, texts[40:])
    assert weights_in(backbone) < 0.65 * whole
    assert torch.cosine_similarity(before, means()).mean() > 0.9


def test_a_compact_models_answers_do_not_depend_on_the_batch(tiny_encoder, tmp_path):
    sayso.train(tickets(), preset="compact", encoder=tiny_encoder).save(tmp_path / "model")
    model, texts = sayso.load(tmp_path / "model"), [row["text"] for row in tickets()]
    assert (model.info["preset"], model.info["engines"]) == ("compact", ["ngram", "encoder"])
    together = model.predict(texts, scores=True)
    assert all(prediction.labels[0].evidence for prediction in together)
    assert [one.scores for one in together] == [model.predict([text], scores=True)[0].scores for text in texts]


def test_an_encoder_that_cannot_be_pruned_is_refused(sample, tmp_path):
    with pytest.raises(sayso.SaysoError, match="compact preset cannot shrink"):
        sayso.train(tickets(), preset="compact", encoder=save_tiny_encoder(tmp_path, sample, "distilbert"))
