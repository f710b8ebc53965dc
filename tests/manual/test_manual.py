"""The manual's commands and examples, run as they are written."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import sayso

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A reader leaves the server running in one terminal, and goes on in another.
IN_BACKGROUND = (
    r'\g<0> & trap "kill $!" EXIT; until curl -sf http://127.0.0.1:8000/healthz; do kill -0 $!; sleep 0.2; done'
)


def blocks(page):
    return re.findall(r"^```(\S*) ?(.*)\n((?s:.*?))^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.M)


def run(program, script, folder):
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run([*program, "-c", script], cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


def shell(script, folder):
    return run(["bash", "-e", "-o", "pipefail"], script, folder)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script = "".join(code for language, _, code in blocks("tutorial.md") if language == "sh")
    script = re.sub("^sayso serve.*", IN_BACKGROUND, script, flags=re.M).replace("8000", str(port))
    return folder / "sayso-demo", shell(script, folder)


def test_the_tutorial_goes_from_a_spreadsheet_to_an_api(tutorial):
    folder, printed = tutorial
    assert "What to fix first" in (folder / "insights.html").read_text(encoding="utf-8")
    assert '"category": "fit"' in printed.partition("Far too tight, and the zip broke.")[2]


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("models.md", "from-python"),
        ("improving.md", "to-label.xlsx"),
        ("insights.md", "tables.xlsx"),
        ("themes.md", "categories.xlsx"),
    ],
)
def test_a_pages_commands_run_in_the_demos_folder(page, made, tutorial, tmp_path):
    shutil.copytree(tutorial[0] / "model", tmp_path / "model")
    for name in ("reviews.csv", "export.csv"):
        shutil.copy(tutorial[0] / name, tmp_path)
    for language, _, code in blocks(page):
        if language == "sh":
            shell(code, tmp_path)
        elif language == "python":
            run([sys.executable], code, tmp_path)
    assert (tmp_path / made).exists()


@pytest.mark.parametrize(("suffix", "task", "content"), blocks("data.md"))
def test_each_layout_is_read_as_the_task_it_stands_for(suffix, task, content, tmp_path):
    (tmp_path / f"data.{suffix}").write_text(content, encoding="utf-8")
    assert sayso.check(tmp_path / f"data.{suffix}").task == task


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
