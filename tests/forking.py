"""Real processes that start at once, for they are forked from one that has already imported the libraries.

A new Python spends seconds on imports. Where a process's start is the point, a test uses subprocess instead.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from multiprocessing import context, forkserver
from pathlib import Path

from tests.findings import note_findings

# None of these may read, as it is imported, a variable that a test sets. So Django's apps are not among them.
_IMPORTED = [
    "annotated_types",
    "boto3.s3.transfer",
    "cbor2",
    "cryptography.fernet",
    "django.contrib.staticfiles.handlers",
    "django.core.management.commands.migrate",
    "django.db.backends.sqlite3.base",
    "django.shortcuts",
    "django.test",
    "filelock",
    "openpyxl",
    "prometheus_client",
    "pydantic.dataclasses",
    "pydantic.main",
    "pytest",
    "rich.progress",
    "sayso.api.checking",
    "sayso.api.measuring",
    "sayso.api.picking",
    "sayso.api.understanding",
    "sayso.api.verbs",
    "sayso.batch.predicting",
    "sayso.cli.main",
    "sayso.report.model_report",
    "sayso.report.rendering",
    "sayso.training.train",
    "sklearn.svm",
    "waitress",
    "xlsxwriter",
]
_ADDRESS = ("_forkserver_address", "_forkserver_authkey")
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
_CONTEXT.set_forkserver_preload(_IMPORTED)


class Forked(_CONTEXT.Process):
    """`streams` are the files of its input, output and errors. It and its children first call each of `prepare`."""

    def __init__(self, streams, prepare, env=None, cwd=None, **process):
        super().__init__(**process)
        self.streams, self.prepare = streams, prepare
        self.env, self.cwd = dict(env or os.environ), cwd or Path.cwd()
        if _CAN_FORK:
            forkserver.ensure_running()
            self.source = {name: one for name, one in vars(forkserver._forkserver).items() if name in _ADDRESS}

    def run(self):
        gc.freeze()  # or the collector would walk, and so copy, all that was imported
        os.chdir(self.cwd)
        os.environ.clear()
        os.environ.update(self.env)
        with ExitStack() as files:
            for number, (path, mode) in enumerate(zip(self.streams, "raa", strict=True)):
                os.dup2(files.enter_context(Path(path).open(mode)).fileno(), number)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
        if _CAN_FORK:
            self._fork_children_too()
        for step in [note_findings, *self.prepare]:
            step()
        super().run()

    def _fork_children_too(self):
        """There is no public way to share a fork server, and one of its own would import everything again."""
        vars(forkserver._forkserver).update(self.source, ensure_running=lambda: None)
        forkserver.ensure_running = lambda: None
        context.SpawnContext.Process = staticmethod(partial(Forked, self.streams, self.prepare))

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        assert self.exitcode is not None, "it is still running"
        return self.exitcode


def start_command(args, streams, prepare=(), **options):
    """Start `sayso` with these arguments."""
    process = Forked(streams, prepare, target=_command, args=(list(map(str, args)),), **options)
    process.start()
    return process


def run_command(args, input="", **options):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("input", "output", "errors")]
        streams[0].write_text(input, encoding="utf-8")
        process = start_command(args, streams, **options)
        try:
            status = process.wait()
        finally:
            process.kill()
        return subprocess.CompletedProcess(args, status, *(path.read_text(encoding="utf-8") for path in streams[1:]))


def _command(args):
    from sayso.cli.main import main

    sys.argv = ["sayso", *args]
    main()


def cheap_passwords():
    from django.conf import global_settings

    # The others still read the passwords of stored workspaces.
    global_settings.PASSWORD_HASHERS.insert(0, "django.contrib.auth.hashers.MD5PasswordHasher")
