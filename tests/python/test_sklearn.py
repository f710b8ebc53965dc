import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import sayso
from sayso.sklearn import TextClassifier
from tests.tickets import tickets

FRAME = pd.DataFrame(tickets(billing=20, login=30, delivery=20))
NEW = ["I was charged twice", "the parcel is late", "I forgot my password"]


@pytest.mark.parametrize("classes", [(10, 2, -1), ("yes", "Yes", "a|b"), (1.0, 0.0, 2.0)])
def test_classes_come_back_as_they_were_given(classes):
    y = FRAME["label"].map(dict(zip(("billing", "delivery", "login"), classes, strict=True)))
    fitted = TextClassifier("fast").fit(FRAME["text"], y)
    probabilities = fitted.predict_proba([*NEW, "", None])
    assert fitted.classes_.tolist() == sorted(classes)
    assert fitted.predict(NEW).tolist() == list(classes)
    assert fitted.classes_[probabilities.argmax(axis=1)].tolist() == [*classes, classes[2], classes[2]]
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert fitted.predict([]).shape == (0,)


def test_a_matrix_makes_it_multi_label():
    y = np.c_[FRAME["label"] == "billing", FRAME["label"] != "login", np.zeros(len(FRAME))].astype(int)
    fitted = TextClassifier("fast").fit(FRAME["text"], y)
    assert fitted.predict(NEW).tolist() == [[1, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert fitted.predict_proba(NEW).round().tolist() == fitted.predict(NEW).tolist()


def test_it_ends_a_pipeline_and_is_scored_by_its_probabilities():
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["text"])), TextClassifier(preset="fast"))
    assert is_classifier(pipeline)
    assert min(cross_val_score(pipeline, FRAME, FRAME["label"], cv=2, scoring="roc_auc_ovr")) > 0.9


def test_a_pickle_predicts_alike_and_a_clone_starts_afresh():
    fitted = TextClassifier("fast", seed=3).fit(FRAME["text"], FRAME["label"])
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(NEW) == fitted.predict_proba(NEW)).all()
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(NEW)


@pytest.mark.parametrize("given", [FRAME, np.ones(70), np.ones((70, 5)), "a text"])
def test_only_texts_are_taken(given):
    with pytest.raises(sayso.SaysoError, match="one column of texts"):
        TextClassifier("fast").fit(given, FRAME["label"])


def test_an_encoder_survives_pickling():
    fitted = TextClassifier()
    fitted.model_ = sayso.load(Path(__file__).parent.parent / "compat" / "format-1" / "encoder-model")
    assert pickle.loads(pickle.dumps(fitted)).model_.predict(NEW) == fitted.model_.predict(NEW)
