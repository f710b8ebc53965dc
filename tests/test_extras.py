import sys
from importlib.metadata import PathDistribution

import pytest

from sayso import extras

METADATA = """Name: sayso
Requires-Dist: numpy>=2
Requires-Dist: pillow>=13; extra == 'ocr'
Requires-Dist: rapidocr<4,>=3.10; extra == "ocr"
Requires-Dist: openai>=2; extra == 'llm'
"""


@pytest.mark.parametrize(
    ("file", "content", "start"),
    [
        ("INSTALLER", "pip\n", "pip install"),
        ("INSTALLER", "uv", 'uv pip install --python "{prefix}"'),
        ("pipx_metadata.json", "{}", "pipx inject sayso"),
    ],
)
def test_the_command_is_the_installers_own_and_needs_no_clone(tmp_path, monkeypatch, file, content, start):
    (tmp_path / "METADATA").write_text(METADATA)
    (tmp_path / file).write_text(content)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "distribution", lambda _: PathDistribution(tmp_path))
    assert extras.install_command("ocr") == f'{start.format(prefix=tmp_path)} "pillow>=13" "rapidocr<4,>=3.10"'
