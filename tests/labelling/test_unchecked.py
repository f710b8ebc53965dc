import sayso
from sayso.datasets.reader import read_dataset
from sayso.labelling.pick import pick_at_random
from sayso.predictions.writer import write_predictions
from sayso.schema import Example, Origin
from tests.datasets.tables import finding


def test_a_picked_file_that_nobody_changed_counts_as_a_models_and_says_so(review_model, sample, tmp_path):
    model = sayso.load(review_model)
    texts = [Example(f"Well. {example.text}") for example in read_dataset(sample).examples[:40]]
    write_predictions(pick_at_random(model, texts, 30), model.schema, tmp_path / "picked.csv")
    dataset = read_dataset(tmp_path / "picked.csv")
    assert "Nobody has changed a guess" in finding(dataset, "unchecked-guesses").message
    assert {example.origin for example in dataset.examples} == {Origin.MODEL}
