import csv
import subprocess
import sys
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


@pytest.fixture
def start():
    """Start `sayso predict` with pipes on all three streams. Whatever still runs after the test is killed."""
    started = []

    def run(*args, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "sayso", "predict", *map(str, args)]
        started.append(subprocess.Popen(command, encoding="utf-8", **{**pipes, **options}))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (result := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)
        return result

    return wait
