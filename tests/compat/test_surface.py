"""What programs may rely on. Anything new goes into surface.txt, and what leaves it needs a step in CHANGELOG.md."""

from pathlib import Path

import tests.server.conftest  # noqa: F401  (starts Django)
from tests.compat.surface import surface


def promises(lines):
    things = [line.partition(": ") for line in lines]
    return {f"{thing} {part}".strip() for thing, _, parts in things for part in ["", *parts.split()]}


def test_the_public_names_flags_routes_and_fields_are_those_promised():
    promised = promises(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())
    found = promises(surface())
    assert sorted(promised - found) == [], "Programs rely on these"
    assert sorted(found - promised) == [], "Run python -m tests.compat.surface > tests/compat/surface.txt"
