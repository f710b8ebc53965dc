import csv
import time
from itertools import cycle, islice

import pytest

from sayso.datasets.reader import read_texts


@pytest.fixture(scope="session")
def texts_file(sample, tmp_path_factory):
    """Make a CSV of this many different reviews, some with line breaks, each with its row number as `id`."""
    reviews = [example.text.replace("! ", "!\n") for example in read_texts(sample)]

    def write(count):
        path = tmp_path_factory.mktemp("texts") / "texts.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = ([row, f"{review} Commande n° {row}."] for row, review in enumerate(islice(cycle(reviews), count)))
            csv.writer(file).writerows([["id", "text"], *rows])
        return path

    return write


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    """On a slow machine a run in this process would start some."""
    monkeypatch.setattr("sayso.batch.local.usable_cores", lambda: 1)


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (result := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)
        return result

    return wait
