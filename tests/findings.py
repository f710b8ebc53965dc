"""Fails a run of the whole suite unless each finding was really made, during a test whose file names its code."""

import os
import tempfile
from functools import cache, wraps
from pathlib import Path

import pytest

from sayso.schema import Finding

_RECORD = "TESTED_FINDINGS"  # the variable that names the file where all processes note them


@cache
def _source(path):
    return (Path(__file__).parent.parent / path).read_text(encoding="utf-8")


def note_findings():
    make = Finding.__init__

    @wraps(make)
    def noting(self, *args, **keywords):
        make(self, *args, **keywords)
        path = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[0]
        if path and f'"{self.code}"' in _source(path):
            _note(str(self.code))

    Finding.__init__ = noting


@cache
def _note(code):
    with Path(os.environ[_RECORD]).open("a", encoding="utf-8") as record:
        print(code, file=record)


def start_record(config):
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ[_RECORD] = str(Path(folder.name, "findings"))
        Path(os.environ[_RECORD]).touch()
    note_findings()


def pytest_addoption(parser):
    parser.addoption("--every-finding", action="store_true", help="fail unless each finding is made in some test")


def pytest_sessionfinish(session, exitstatus):
    if exitstatus or hasattr(session.config, "workerinput") or not session.config.getoption("every_finding"):
        return
    from scripts.reference import finding_codes

    if untested := set(finding_codes()) - set(Path(os.environ[_RECORD]).read_text(encoding="utf-8").split()):
        session.config.get_terminal_writer().line(f"\nNo test makes and names {', '.join(sorted(untested))}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
