import pytest

from sayso.text.set_aside import MACHINE_MAILS, NO_TEXT, NON_ANSWERS
from scripts import reference


@pytest.fixture(scope="module")
def findings():
    return reference.finding_codes()


def test_the_reference_is_what_the_code_gives():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.reference(), "Run python -m scripts.reference"


def test_every_finding_is_explained(findings):
    assert set(findings) == set(reference.FINDINGS), "Each code needs a line in scripts/findings.toml"


def test_a_code_that_is_a_constant_is_found(findings):
    assert {NO_TEXT, NON_ANSWERS, MACHINE_MAILS} <= set(findings)
