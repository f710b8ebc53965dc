import re

import pytest

from scripts import reference


@pytest.fixture(scope="module")
def findings():
    return reference.finding_codes()


def test_the_reference_is_what_the_code_gives():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.reference(), "Run python -m scripts.reference"


def test_every_finding_is_explained(findings):
    assert set(findings) == set(reference.FINDINGS), "Each code needs a line in scripts/findings.toml"


def test_every_finding_is_in_a_test(findings):
    tests = "".join(path.read_text(encoding="utf-8") for path in (reference.ROOT / "tests").rglob("test_*.py"))
    assert set(findings) - set(re.findall(r'"([a-z0-9-]+)"', tests)) == set()
