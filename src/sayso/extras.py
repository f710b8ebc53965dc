"""How to add an optional part to this installation."""

import sys
from importlib.metadata import distribution
from pathlib import Path


def install_command(extra: str) -> str:
    """It names the extra's packages, since the file or folder that sayso came from may be gone."""
    sayso, marker = distribution("sayso"), f"extra == '{extra}'"
    needs = (line.replace('"', "'").partition(";") for line in sayso.requires or ())
    # Double quotes mean the same in every shell, Windows' too.
    packages = " ".join(f'"{package.strip()}"' for package, _, condition in needs if marker in condition)
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject sayso {packages}"
    if (sayso.read_text("INSTALLER") or "").strip() == "uv":
        return f'uv pip install --python "{sys.prefix}" {packages}'
    return f"pip install {packages}"
