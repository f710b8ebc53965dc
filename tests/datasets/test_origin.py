"""Rows that `pick` or `label` wrote keep their labels and their mark, however they meet the training rows."""

import pandas as pd
import pytest

from sayso.datasets.labels.origin import marked, to_be_checked
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.predictions.reader import read_predictions
from sayso.predictions.writer import NO_CONFIDENCE, SUFFIXES, write_predictions
from sayso.schema import Answer, Origin, Prediction
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, FIT, PRICE, TEXTS, finding, labels_in, records, save_csv, table

LAYOUTS = {
    "classes": (table(label=CLASSES), [(None, "outage")], "outage"),
    "flags": (table(billing="101011", outage="011101"), [(None, "billing"), (None, "outage")], "billing outage"),
    "categories": (table(fit=FIT, price=PRICE), [("price", "neutral")], "price=neutral"),
    "mentions": (table(category=["fit", "price"] * 3, sentiment=["good", "bad"] * 3), [("fit", "bad")], "fit=bad"),
}


def picked(path, layout, origin=Origin.PICKED):
    rows, labels, _ = LAYOUTS[layout]
    answers = tuple(Answer(*label, NO_CONFIDENCE) for label in labels)
    guesses = [Prediction(0, f"A new text, number {at}", answers, columns={"type": "ab"[at % 2]}) for at in range(4)]
    guesses = [marked(guess, origin) if origin else guess for guess in guesses]
    write_predictions(guesses, read_dataset(records(rows)).schema, path)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("by_hand", [True, False])
def test_picked_rows_join_the_training_rows(tmp_path, layout, by_hand):
    rows, _, expected = LAYOUTS[layout]
    source = [save_csv(tmp_path / "train.csv", rows), picked(tmp_path / "picked.csv", layout)]
    dataset = read_dataset(pd.concat(map(pd.read_csv, source)) if by_hand else source)
    assert labels_in(dataset) == [*labels_in(read_dataset(records(rows))), *[expected] * 4]
    assert [example.origin for example in dataset.examples] == [Origin.PERSON] * 6 + [Origin.PICKED] * 4


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_models_labels_stay_marked_and_have_no_confidence(tmp_path, suffix):
    path = picked(tmp_path / f"p{suffix}", "categories", Origin.MODEL)
    dataset = read_dataset(path)
    assert labels_in(dataset) == ["price=neutral"] * 4
    assert {example.origin for example in dataset.examples} == {Origin.MODEL}
    assert read_predictions(path)[1][0].labels[0].confidence == 1


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_models_labels_are_not_a_persons_once_their_mark_is_deleted(tmp_path, layout):
    frame = pd.read_csv(picked(tmp_path / "p.csv", layout, Origin.MODEL)).drop(columns=["sayso:origin", "type"])
    with pytest.raises(SaysoError, match="a model's guesses"):
        read_dataset(frame)
    checked = ReadOptions(label_columns=tuple(frame.filter(like="predicted:")))
    assert {example.origin for example in read_dataset(frame, checked).examples} == {Origin.PERSON}


def test_picked_rows_are_no_fair_sample_once_their_mark_is_deleted(tmp_path):
    guesses = [Prediction(at, text, (Answer(None, "billing", 0.6),)) for at, text in enumerate(TEXTS)]
    schema = read_dataset(records(table(label=CLASSES))).schema
    write_predictions([to_be_checked(guess, Origin.PICKED) for guess in guesses], schema, tmp_path / "p.csv")
    frame = pd.read_csv(tmp_path / "p.csv").drop(columns="sayso:origin")
    frame.loc[0, ["predicted:label", "confidence:label"]] = "outage", None
    assert {example.origin for example in read_dataset(frame).examples} == {Origin.PICKED}


def test_unmarked_predictions_are_neither_learnt_nor_dropped_in_silence(tmp_path):
    source = [
        save_csv(tmp_path / "train.csv", LAYOUTS["categories"][0]),
        picked(tmp_path / "p.csv", "categories", None),
    ]
    dataset = read_dataset(pd.concat(map(pd.read_csv, source)))
    assert (len(dataset.examples), finding(dataset, "unused-predictions").rows) == (6, (6, 7, 8, 9))


def test_a_workspaces_export_says_what_is_unlabelled_or_unknown():
    ours = {"sayso:unknown": ["outage", *[""] * 5], "sayso:origin": ["person"] * 6, "predicted:labels": CLASSES}
    rows = table(labels=["billing", "billing|outage", "", "", "", ""], split=["train"] * 5 + ["unlabelled"], **ours)
    dataset = read_dataset(records(rows))
    assert labels_in(dataset) == ["billing", "billing outage", "", "", ""]
    assert (dataset.examples[0].unknown, len(dataset.unlabelled)) == ({"outage"}, 1)
