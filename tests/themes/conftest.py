import csv

import pytest
from sayso.themes.embedding import CachedEmbedder


@pytest.fixture(scope="session")
def english():
    return CachedEmbedder.for_texts(["This is in English."])


@pytest.fixture(scope="session")
def multilingual():
    return CachedEmbedder.for_texts(["这是中文。"])


@pytest.fixture(scope="session")
def sample_rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
