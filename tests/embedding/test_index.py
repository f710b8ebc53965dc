import numpy as np
import pytest

import sayso
from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.transformer.encoder import Encoder
from tests.groups.texts import flights, index_of

TEXTS = ["The zip broke, but the colour is lovely.", "", "<p>Fish &amp; chips were <b>cold</b></p>", "👍", "Too small"]


def test_spans_point_into_the_text_as_given_and_strings_are_the_writers_words():
    index = index_of(TEXTS)
    assert index.owners.tolist() == [0, 0, 2, 4]
    assert list(index.strings) == ["The zip broke", "the colour is lovely", "Fish & chips were cold", "Too small"]
    assert TEXTS[2][slice(*index.spans[2])] == "Fish &amp; chips were <b>cold"


def test_sentences_that_are_run_together_each_get_their_own_tone():
    index = index_of(["The staff are lovely....but the room was filthy!avoid example.com"])
    assert list(index.strings) == ["The staff are lovely", "the room was filthy!", "avoid example.com"]
    assert index.tones[:2].argmax(axis=1).tolist() == [2, 0]


def test_a_phrase_does_not_depend_on_its_batch():
    together, alone = index_of([*flights(40)[0], *TEXTS]).take(range(40, 45)), index_of(TEXTS)
    assert np.array_equal(together.codes, alone.codes) and together.tones == pytest.approx(alone.tones, abs=2e-3)


def test_stored_entries_give_the_same_index():
    index = index_of(TEXTS)
    again = PhraseIndex.from_entries([index.entry(text) for text in range(len(TEXTS))], index.embedder)
    for name in ("bounds", "strings", "spans", "codes", "tones", "text_codes", "texts"):
        assert np.array_equal(getattr(again, name), getattr(index, name)), name


def test_a_repeated_phrase_is_embedded_once(monkeypatch):
    embedder, rows, states = Embedder.of("english"), [], Encoder.states
    monkeypatch.setattr(Encoder, "states", lambda self, ids: rows.append(len(ids)) or states(self, ids))
    assert len(embedder.embed(["too small", "too big"] * 50)) == 100
    assert sum(rows) == 2


def test_the_insights_cut_and_embed_a_collection_once(monkeypatch):
    texts, built, build = flights()[0], [], PhraseIndex.of.__func__
    monkeypatch.setattr(
        PhraseIndex, "of", classmethod(lambda cls, own, *more: built.append(len(own)) or build(cls, own, *more))
    )
    rows = [{"text": text, "date": f"2026-{1 + at % 12:02}-10"} for at, text in enumerate(texts)]
    found = sayso.insights(rows, task="review").to_dict()
    assert built == [len(texts)] and found["issues"] and found["topics"]
