import csv

import numpy as np
import pytest

from sayso.engines.pretrained.embedder import Embedder


class Remembering:
    """The real embedder, reading each text once in all the tests."""

    def __init__(self, language_sample):
        self._embedder, self._vectors = Embedder.for_texts([language_sample]), {}

    def embed(self, texts, report=None):
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        self._vectors.update(zip(new, self._embedder.embed(new, report), strict=True))
        return np.array([self._vectors[text] for text in texts]) if len(texts) else self._embedder.embed([])


@pytest.fixture(scope="session")
def english():
    return Remembering("This is in English.")


@pytest.fixture(scope="session")
def multilingual():
    return Remembering("这是中文。")


@pytest.fixture(scope="session")
def sample_rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
