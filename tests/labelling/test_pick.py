import pytest

import sayso
from sayso.datasets.reader import read_dataset
from sayso.labelling.pick import pick, varied
from tests.tickets import SUBJECTS, tickets

KNOWN = tickets(billing=20, login=20)


@pytest.fixture(scope="module")
def model():
    return sayso.train(KNOWN, preset="fast", test_size=0)


def test_texts_of_a_kind_that_the_model_lacks_are_picked_first(model):
    rows = tickets(login=200, billing=200, delivery=20)
    picked = pick(model, read_dataset(rows).examples, 6)
    assert sum(rows[guess.row]["label"] == "delivery" for guess in picked) >= 4


def test_repeats_and_texts_already_learnt_are_passed_over(model):
    new = tickets(delivery=3)
    picked = pick(model, read_dataset([*KNOWN, *new, *new]).examples, 10)
    assert sorted(guess.text for guess in picked) == sorted(row["text"] for row in new)


def test_with_no_model_the_picks_cover_every_kind():
    picked = varied(read_dataset(tickets(billing=300, login=40, delivery=40)).examples, 12)
    assert {label for example in picked for _, label in example.labels} == set(SUBJECTS)
