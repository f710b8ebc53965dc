import numpy as np
from sayso.themes import embedding
from sayso.themes.embedding import CachedEmbedder

from sayso.embedding.embedder import Embedder


def test_vectors_are_the_same_whether_kept_or_not(monkeypatch):
    monkeypatch.setattr(embedding, "_MOST_KEPT", 2)
    cached, plain = CachedEmbedder.for_texts(["it is"]), Embedder.for_texts(["it is"])
    for texts in (["one", "two", "one"], ["three", "one"], ["two", "three", "three"], []):
        assert np.array_equal(cached.embed(texts), plain.embed(texts))
