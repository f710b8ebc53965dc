import csv

import pytest

from tests.groups.texts import index_of


@pytest.fixture(scope="session")
def sample_rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def sample_texts(sample_rows):
    return [row["text"] for row in sample_rows]


@pytest.fixture(scope="session")
def sample_index(sample_texts):
    return index_of(sample_texts)
