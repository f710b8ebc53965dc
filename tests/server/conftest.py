"""Django for the tests that call it directly, and real servers for the rest.

Both use SQLite, or with SAYSO_TEST_DATABASE=postgresql a throwaway PostgreSQL cluster.
"""

import atexit
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from unittest import mock

import django
import numpy as np
import pytest
import requests
from django.conf import settings
from django.utils import timezone

from sayso.server.database import SQLITE_FILE
from sayso.server.home import open_home
from tests.forking import Forked, cheap_passwords, run_command, start_command
from tests.server.postgres import Cluster

PATIENCE = 180  # seconds
DATABASE = os.environ.get("SAYSO_TEST_DATABASE", "sqlite")
assert DATABASE in ("sqlite", "postgresql"), "SAYSO_TEST_DATABASE is sqlite or postgresql"
POSTGRES = Cluster() if DATABASE == "postgresql" else None
os.environ.pop("SAYSO_DATABASE_URL", None)  # no test may reach a real workspace


def _start_django():
    home = Path(tempfile.mkdtemp(prefix="sayso-tests-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for folder in ("models", "files", "tmp", "locks"):
        (home / folder).mkdir()
    variables = {"SAYSO_HOME": str(home), "SAYSO_SECRET_KEY": "for tests", "SAYSO_DEFAULT_PRESET": "fast"}
    if POSTGRES:
        variables["SAYSO_DATABASE_URL"] = POSTGRES.new_database()
    # Only while the settings are read, so that the commands that tests run do not inherit them.
    with mock.patch.dict(os.environ, variables, DJANGO_SETTINGS_MODULE="sayso.server.settings"):
        django.setup()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


_start_django()


def wait_for(condition):
    """The first true value that `condition` returns."""
    deadline, pause = time.monotonic() + PATIENCE, 0.02
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause := min(1.3 * pause, 0.25))  # asking often takes time from what is awaited
    return value


class Server:
    """A `sayso serve` on a free loopback port."""

    wait_for = staticmethod(wait_for)

    def __init__(self, home, args, env, prepare, fresh):
        self.home, self.args, self.env = home, args, env
        self._prepare, self._fresh = prepare, fresh
        self._log = home.parent / f"{uuid.uuid4().hex}.log"
        self._key = None

    def start(self):
        args = ["serve", "--home", self.home, "--port", 0, *self.args]
        with self._log.open("w") as log:
            if self._fresh:
                command = [sys.executable, "-m", "sayso", *map(str, args)]
                self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.env)
            else:
                streams = os.devnull, self._log, self._log
                self.process = start_command(args, streams, [cheap_passwords, *self._prepare], env=self.env)
        self.url = wait_for(self._announced)[1]
        link = re.search(r"first account at (\S+)", self.log)
        self.first_account_url = link and link[1]
        return self

    def _announced(self):
        assert self.process.poll() is None, self.log
        return re.search(r"^Serving .* at (\S+)\n", self.log, re.MULTILINE)

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def run(self, *args):
        """The output of a sayso command on this server's workspace."""
        result = run_command([*args, "--home", self.home], env=self.env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def create_key(self, *flags):
        return json.loads(self.run("key", "create", "--json", *flags))

    @property
    def key(self):
        self._key = self._key or self.create_key()["key"]
        return self._key

    @key.setter
    def key(self, key):
        self._key = key

    def api(self, method, path, *, status=None, **options):
        """Call /api/v1 with a key for the whole workspace."""
        headers = {"Authorization": f"Bearer {self.key}", **options.pop("headers", {})}
        response = requests.request(method, f"{self.url}/api/v1{path}", headers=headers, timeout=PATIENCE, **options)
        assert response.status_code == status if status else response.ok, response.text
        return response

    def settled(self, path):
        """The version or job at this path, once it has ended."""

        def ended():
            found = self.api("GET", path).json()
            return found["status"] not in ("queued", "training", "running") and found

        return wait_for(ended)

    def imported_project(self, name, archive):
        self.api("POST", "/projects", json={"name": name})
        self.api("POST", f"/projects/{name}/import", files={"file": archive})
        self.api("POST", f"/projects/{name}/models/1/deploy")
        return f"/projects/{name}"

    def deployed_project(self, name, file):
        self.api("POST", "/projects", json={"name": name})
        self.api("POST", f"/projects/{name}/uploads", files={"file": (file.name, file.read_bytes())})
        self.api("POST", f"/projects/{name}/models", json={"preset": "fast"})
        version = self.settled(f"/projects/{name}/models/1")
        assert version["status"] == "trained", version
        self.api("POST", f"/projects/{name}/models/1/deploy")


@pytest.fixture(scope="session")
def postgres():
    """The cluster, or None on SQLite."""
    return POSTGRES


@cache
def _empty_workspace():
    """Its SQLite file or its PostgreSQL database, to copy. The migrations take longer than the rest of a start."""
    home = settings.HOME / "empty"
    database = {"SAYSO_DATABASE_URL": POSTGRES.new_database("empty")} if POSTGRES else {}
    opening = Forked([os.devnull] * 3, (), {**os.environ, **database}, target=open_home, args=(home,))
    opening.start()
    assert opening.wait() == 0
    return "empty" if POSTGRES else home / SQLITE_FILE


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """start_server(*flags, env={}, home=None) gives a running Server. Those with one home share a database.

    It and its jobs first call each of `prepare`. A `fresh` one starts from nothing, with a new Python for each.
    """
    databases = {}
    with ExitStack() as cleanup:

        def start(*flags, env=(), home=None, prepare=(), fresh=False):
            empty = None if home or fresh else _empty_workspace()
            home = home or tmp_path_factory.mktemp("server") / "home"
            variables = {**os.environ, "SAYSO_DEFAULT_PRESET": "fast", "OMP_NUM_THREADS": "1"}
            if POSTGRES:
                databases[home] = databases.get(home) or POSTGRES.new_database(like=empty)
                variables["SAYSO_DATABASE_URL"] = databases[home]
            elif empty:
                home.mkdir(mode=0o700)
                with closing(sqlite3.connect(empty)) as source, closing(sqlite3.connect(home / SQLITE_FILE)) as copy:
                    source.backup(copy)
            server = Server(home, flags, {**variables, **dict(env)}, prepare, fresh).start()
            cleanup.callback(server.stop)
            return server

        yield start


def run_queued_jobs(before_each=lambda: None):
    from sayso.server.jobs import child, queue
    from sayso.server.jobs.models import Job

    while job := Job.objects.filter(status="queued").order_by("id").first():
        assert queue.claim(job, "tests/runner/claim")
        before_each()
        child.run(job)


@pytest.fixture
def run_jobs(db):
    """A function that does the queued jobs here and now, for tests without a server."""
    return run_queued_jobs


_EMBEDDED = {}


@pytest.fixture(autouse=True)
def _each_text_embedded_once(monkeypatch):
    """These tests read the same reviews again and again, and a text's vector does not depend on its batch."""
    from sayso.embedding.transformer.encoder import Encoder

    def pooled(encoder, texts, pool, report=None, *, real=Encoder.pooled):
        known = _EMBEDDED.setdefault((hash(encoder.graph), pool.__code__), {})
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, real(encoder, new, pool, report), strict=True))
        return np.array([known[text] for text in texts]) if len(texts) else real(encoder, texts, pool)

    monkeypatch.setattr(Encoder, "pooled", pooled)


@pytest.fixture(autouse=True)
def _no_folders_left():
    """A test's rows are rolled back, and erasing a text would search its folders in every later test."""
    before = set(_stored_folders())
    yield
    for folder in set(_stored_folders()) - before:
        shutil.rmtree(folder, ignore_errors=True)


def _stored_folders():
    return [folder for parent in ("models", "files") for folder in (settings.HOME / parent).iterdir()]


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """built_once(name, build) fills the workspace. After the first time it is copied, which is far quicker."""
    from sayso.server.workspace.models import Project
    from tests.server.copying import Copy

    copies = {}

    def fill(name, build):
        is_empty = not Project.objects.exists()
        if is_empty and name in copies:
            copies[name].restore()
            Project.objects.update(created=timezone.now())  # what is cached of a project goes by this
        else:
            build()
            if is_empty:
                copies[name] = Copy(tmp_path_factory.mktemp(name))
        return Project.objects.get(name=name)

    return fill


@pytest.fixture(scope="session")
def seed_sample(sample, review_model, built_once):
    """A function that gives the sample's project."""
    from sayso.server.workspace.seeding import seed_project

    return lambda: built_once("sample", lambda: seed_project("sample", "Sample", sample, review_model))


@pytest.fixture(scope="session")
def server(start_server):
    """One server for all the tests that do it no harm."""
    return start_server()


@pytest.fixture(scope="session")
def review_archive(review_model, tmp_path_factory):
    return Path(shutil.make_archive(tmp_path_factory.mktemp("archive") / "model", "zip", review_model)).read_bytes()


@pytest.fixture(scope="session")
def reviews(server, review_archive):
    """The API path of a project on that server, with a model deployed and no rows."""
    return server.imported_project("reviews", review_archive)
