"""Print, for each platform, the Python versions on which all that sayso needs has a wheel. It takes uv.

python scripts/platforms.py [EXTRA ...]
"""

import os
import subprocess
import sys
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# uv's name for each, and the version of macOS.
PLATFORMS = {
    "Windows, x86-64": ("x86_64-pc-windows-msvc", ""),
    "Windows, Arm": ("aarch64-pc-windows-msvc", ""),
    "macOS 14 or later, Apple silicon": ("aarch64-apple-darwin", "14.0"),
    "macOS 13, Apple silicon": ("aarch64-apple-darwin", "13.0"),
    "macOS 13 or later, Intel": ("x86_64-apple-darwin", "13.0"),
    "Linux with glibc 2.28, x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux with glibc 2.28, Arm": ("aarch64-manylinux_2_28", ""),
}


def resolves(platform: str, macos: str, python: str, extras: list[str]) -> bool:
    command = ["uv", "pip", "compile", "pyproject.toml", "--only-binary=:all:", f"--python-platform={platform}"]
    command += [f"--python-version={python}", *(f"--extra={extra}" for extra in extras)]
    variables = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    result = subprocess.run(command, cwd=Path(__file__).parent.parent, env=variables, capture_output=True, text=True)
    if result.returncode and "No solution found" not in result.stderr:
        sys.exit(result.stderr)  # a lost connection says nothing of the platform
    return not result.returncode


if __name__ == "__main__":
    print("| Platform | Python |\n|---|---|")
    for name, (platform, macos) in PLATFORMS.items():
        working = [python for python in PYTHONS if resolves(platform, macos, python, sys.argv[1:])]
        print(f"| {name} | {', '.join(working) or 'None'} |", flush=True)
