import csv

import numpy as np

import sayso
from tests.tickets import tickets


def test_a_class_that_training_lacked_is_novel_and_needs_review(tmp_path):
    sayso.train(tickets(billing=60, login=60), preset="fast").save(tmp_path / "model")
    texts = [row["text"] for row in tickets(delivery=30)]
    predictions = sayso.load(tmp_path / "model").predict([*texts, ""], review_below=0.01)
    assert all(one.novelty > 0.95 and one.needs_review for one in predictions[:-1])
    assert predictions[-1].novelty is None


def test_ordinary_texts_spread_evenly_and_another_subject_stands_out(sample):
    rows = list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))
    model = sayso.train(rows[::2], preset="fast", test_size=0)
    ordinary = np.array([one.novelty for one in model.predict([row["text"] for row in rows[1::2]])])
    assert 0.3 < ordinary.mean() < 0.6
    assert (ordinary > 0.95).mean() < 0.1
    assert model.predict(["Kernel panic: unable to mount root filesystem"])[0].novelty > 0.95


def test_a_model_with_few_held_out_rows_gives_no_novelty():
    [prediction] = sayso.train(tickets(billing=10, login=10), preset="fast").predict(["Hello"])
    assert "novelty" not in prediction.to_dict()
