import csv
import random
import string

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


def test_with_many_classes_a_saved_model_compares_a_text_with_held_out_ones_and_keeps_its_scale(tmp_path):
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(60)]

    def text(topic):
        return " ".join(chance.sample(words[4 * topic : 4 * topic + 4], 2) + chance.sample(words[48:], 3))

    rows = [{"text": text(topic), "label": f"topic {topic}"} for topic in range(12) for _ in range(30)]
    trained = sayso.train(rows, preset="fast", test_size=0)
    for _ in range(2):
        trained.save(tmp_path / "model", force=True)
    assert (tmp_path / "model" / "novelty-landmarks.npy").exists()
    ordinary = [text(topic % 12) for topic in range(300)]
    blends = [" ".join(words[4 * topic] for topic in chance.sample(range(12), 5)) for _ in range(30)]
    predictions = sayso.load(tmp_path / "model").predict([*ordinary, *blends])
    assert predictions == trained.predict([*ordinary, *blends])
    is_novel = np.array([one.novelty > 0.95 for one in predictions])
    assert is_novel[:300].mean() < 0.1 and is_novel[300:].all()
