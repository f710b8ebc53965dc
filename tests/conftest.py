import gc
import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import settings

from tests.findings import pytest_addoption, pytest_sessionfinish, start_record  # noqa: F401
from tests.forking import run_command

# Tests reach loopback only, model downloads aside.
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_EC2_METADATA_DISABLED="true",
    ORT_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
)
# Tests run side by side, and threads that spin for a busy core would only slow them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Tests start hundreds of processes, and each would compile sayso again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Workers take a file at a time. With the slow ones first, they finish together."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
    gc.freeze()  # or each full collection would walk every library that has been imported


def pytest_configure(config):
    start_record(config)
    config.addinivalue_line("markers", "slow: takes ten seconds or more, so its file is started early")
    config.addinivalue_line("markers", "database: depends on the database's own behaviour, so is run on PostgreSQL too")


@pytest.fixture(scope="session")
def sample():
    """The path of the bundled clothing reviews."""
    return files("sayso") / "sample" / "reviews.csv"


@pytest.fixture(scope="session")
def cli():
    """Run the real command in a process of its own, and check its exit status. A `fresh` one starts a new Python."""

    def run(*args, status=0, fresh=False, **options):
        if fresh:
            command = [sys.executable, "-m", "sayso", *map(str, args)]
            result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        else:
            result = run_command(args, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def review_model(sample, tmp_path_factory):
    """The folder of a fast model trained on the sample."""
    import sayso

    folder = tmp_path_factory.mktemp("models") / "reviews"
    sayso.train(sample, preset="fast").save(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: Django refuses queries while Playwright's event loop runs."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
