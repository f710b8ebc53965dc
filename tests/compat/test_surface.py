"""What programs may rely on. Add a line to surface.txt for anything new, and never take one away."""

import subprocess
import sys
from pathlib import Path


def test_the_public_names_flags_and_routes_are_those_promised(tmp_path):
    found = subprocess.check_output([sys.executable, Path(__file__).with_name("surface.py"), tmp_path], text=True)
    assert set(found.splitlines()) == set(Path(__file__).with_name("surface.txt").read_text().splitlines())
