"""The manual's commands and examples, run as they are written."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import chdir
from itertools import pairwise, takewhile
from pathlib import Path

import pytest

import sayso
from tests.manual import promises

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A reader leaves the server running in one terminal, and goes on in another.
IN_BACKGROUND = (
    r'\g<0> & trap "kill $!" EXIT; until curl -sf http://127.0.0.1:8000/healthz; do kill -0 $!; sleep 0.2; done'
)
WITH_COMMANDS = [page.name for page in PAGES[1:] if "```sh" in page.read_text(encoding="utf-8")]
WITH_A_SERVER = {"api.md", "comprehend.md", "operating.md", "tutorial.md", "workspace.md"}


def blocks(page):
    return re.findall(r"^```(\S*) ?(.*)\n((?s:.*?))^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.M)


def shell(script):
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    result = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


def follow(script, cli):
    """Run each line, and hold each of sayso's commands to what it was asked for."""
    for line in script.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["cd"]:
            os.chdir(words[1])
        elif "sayso" in words:
            name, *arguments = words[words.index("sayso") + 1 :]
            printed = shell(line) if {"|", ">", "<"} & set(words) else cli(name, *arguments).stdout
            files = list(takewhile(lambda word: not word.startswith("--"), arguments))
            flags = {flag: value for flag, value in pairwise([*arguments, ""]) if flag.startswith("--")}
            getattr(promises, name)(files, flags, printed)
        else:
            shell(line)


def tutorial():
    """Its commands up to the server, and from there on."""
    script = "".join(code for language, _, code in blocks("tutorial.md") if language == "sh")
    return re.split("^(?=sayso serve)", script, maxsplit=1, flags=re.M)


@pytest.fixture(scope="module")
def demo(cli, tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("demo")):
        follow("sayso demo", cli)
    return folder / "sayso-demo"


def test_the_tutorial_goes_from_a_spreadsheet_to_an_api(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    first, last = tutorial()
    with chdir(tmp_path):
        follow(first, cli)
        printed = shell(re.sub("^sayso serve.*", IN_BACKGROUND, last).replace("8000", str(port)))
    assert '"category": "fit"' in printed.partition("Far too tight, and the zip broke.")[2]


@pytest.mark.parametrize("page", [page for page in WITH_COMMANDS if page not in WITH_A_SERVER])
def test_a_pages_commands_do_what_they_say_in_the_demos_folder(page, demo, cli, tmp_path, capsys):
    with chdir(shutil.copytree(demo, tmp_path / "sayso-demo")):
        for language, _, code in blocks(page):
            if language == "sh":
                follow(code, cli)
            elif language == "python":
                exec(code, {})
                assert len(capsys.readouterr().out.splitlines()) >= code.count("print(")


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
