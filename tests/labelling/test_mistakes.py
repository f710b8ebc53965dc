import pytest

import sayso
from sayso.datasets.reader import read_dataset
from sayso.labelling.mistakes import likely_mistakes
from tests.labelling.planting import plant, share_found
from tests.tickets import tickets


@pytest.mark.parametrize("encoder", [False, True])
def test_planted_mistakes_come_first_with_the_true_label_suggested(encoder):
    dataset = read_dataset(tickets())
    examples, planted = plant(dataset.schema, dataset.examples, 0.05, seed=0)
    suspects = likely_mistakes(dataset.schema, examples, encoder=encoder, notify=pytest.fail)
    assert share_found(suspects, planted) == 1
    for suspect in suspects[: len(planted)]:
        assert {(None, *suspect.suggested)} == dataset.examples[suspect.example.row].labels


def test_in_reviews_the_suspect_is_one_cell(sample):
    dataset = read_dataset(sample)
    examples, planted = plant(dataset.schema, dataset.examples, 0.1, seed=0)
    suspects = likely_mistakes(dataset.schema, examples, encoder=False)
    assert share_found(suspects, planted) > 0.3
    assert all(one.category in dataset.schema.categories and one.given != one.suggested for one in suspects)


def test_too_few_rows_are_refused():
    with pytest.raises(sayso.SaysoError, match="needs 20"):
        sayso.check(tickets(billing=5, login=5), mistakes=True)


def test_check_names_the_row_that_looks_wrong():
    rows = tickets(billing=30, login=30)
    rows[7]["label"] = {"billing": "login", "login": "billing"}[rows[7]["label"]]
    findings = {finding.code: finding for finding in sayso.check(rows, mistakes=True).findings}
    assert findings["likely-mislabelled"].rows[0] == 7
