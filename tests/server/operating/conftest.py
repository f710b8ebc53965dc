import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest

from tests.server.operating.pausing import allow_pauses

_numbers = itertools.count()


@pytest.fixture(scope="session")
def pauses(tmp_path_factory):
    return tmp_path_factory.mktemp("pauses")


@pytest.fixture(scope="session")
def storage(tmp_path_factory):
    return tmp_path_factory.mktemp("s3")


@pytest.fixture(scope="session")
def pausing_server(start_server, pauses, storage):
    return start_server("--max-waiting", 2, "--s3-folder", storage, prepare=[partial(allow_pauses, pauses)])


@pytest.fixture
def victim(pausing_server):
    """A server that a test may pause, kill and start again."""
    return pausing_server if pausing_server.process.poll() is None else pausing_server.start()


@pytest.fixture
def pause_after(victim, pauses):
    """In this block, threads halt after a statement that holds `sql`. `wait(n)` gives the process once n have."""

    @contextmanager
    def pausing(sql):
        def wait(count=1):
            victim.wait_for(lambda: len(list(pauses.glob("*.paused"))) >= count)
            return int(next(pauses.glob("*.paused")).name.split(".")[0])

        for mark in pauses.glob("*.paused"):
            mark.unlink()
        (pauses / "after").write_text(sql)
        try:
            yield wait
        finally:
            (pauses / "after").unlink()

    return pausing


@pytest.fixture
def meanwhile():
    """Call a function in another thread, and get its Future."""
    with ThreadPoolExecutor(16) as threads:
        yield threads.submit


@pytest.fixture(scope="session")
def rows_file():
    def make(count, start=0):
        topics = {"billing": "refund the invoice", "login": "password is locked"}
        lines = (f"Ticket {n}: {text},{topic}" for n in range(start, start + count) for topic, text in topics.items())
        return {"file": ("tickets.csv", "\n".join(["text,topic", *itertools.islice(lines, count)]))}

    return make


@pytest.fixture
def tickets(victim, rows_file):
    """The API path of a new project with 40 labelled rows."""
    name = f"tickets-{next(_numbers)}"
    victim.api("POST", "/projects", json={"name": name})
    victim.api("POST", f"/projects/{name}/uploads", files=rows_file(40))
    return f"/projects/{name}"


@pytest.fixture
def two_models(victim, review_archive):
    """The API path of a new project with two versions, the first of them deployed."""
    project = victim.imported_project(f"reviews-{next(_numbers)}", review_archive)
    victim.api("POST", f"{project}/import", files={"file": review_archive})
    return project
