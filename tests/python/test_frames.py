import pickle
import subprocess
import sys
from dataclasses import fields

import pandas as pd
import pytest

import sayso
from sayso.model.keywords import ReadingKeywords
from sayso.tables.options import ReadOptions
from tests.tickets import tickets

TEXTS = ["the parcel is late", None, "text", "I was charged twice", "", "I forgot my password"]


@pytest.mark.parametrize(
    "index",
    [None, [5, 5, 3, 3, 1, 1], pd.MultiIndex.from_product([["a", "b"], range(3)])],
    ids=["plain", "repeats", "multi"],
)
def test_a_frame_keeps_its_index_columns_and_every_row(ticket_model, index):
    frame = pd.DataFrame({"text": TEXTS}, index=index)
    before = frame.copy()
    labelled = ticket_model.predict_frame(frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(labelled[["text"]], before)
    expected = [one.labels[0].label if one.labels else "" for one in ticket_model.predict([one or "" for one in TEXTS])]
    assert labelled["predicted:label"].fillna("").tolist() == expected
    assert labelled["confidence:label"].isna().tolist() == [not text for text in TEXTS]


def test_added_columns_have_types_to_calculate_with(review_model):
    frame = pd.DataFrame({7: ["Far too tight.", "Came on Monday"], "day": pd.to_datetime(["2026-01-02", None])})
    labelled = sayso.load(review_model).predict_frame(frame, 7, scores=True, review_below=0.8)
    kinds = {name: labelled[name].dtype.kind for name in ("day", "confidence:fit", "score:fit:NONE", "needs_review")}
    assert kinds == {"day": "M", "confidence:fit": "f", "score:fit:NONE": "f", "needs_review": "b"}
    assert labelled.loc[0, "evidence:fit"] in frame.loc[0, 7]


def test_labelling_again_replaces_the_answers(ticket_model):
    once = ticket_model.predict_frame(pd.DataFrame({"body": TEXTS}), text_column="body")
    pd.testing.assert_frame_equal(ticket_model.predict_frame(once), once)


def test_an_empty_frame_gets_the_same_columns(ticket_model):
    frame = pd.DataFrame({"text": TEXTS})
    empty, full = (ticket_model.predict_frame(rows, review_below=0.5) for rows in (frame[:0], frame))
    assert len(empty) == 0
    assert set(full.columns) - {"sayso:novelty", "sayso:model"} == set(empty.columns) - {"sayso:novelty"}


def test_a_title_and_a_body_are_one_text(ticket_model):
    frame = pd.DataFrame({"title": ["the parcel is late", None, None], "body": [None, "I was charged twice", None]})
    labelled = ticket_model.predict_frame(frame, text_column=["title", "body"])
    assert labelled["predicted:label"].tolist()[:2] == ["delivery", "billing"]
    assert labelled["evidence_in:label"].tolist()[:2] == ["title", "body"]


def test_several_labels_share_a_cell():
    rows = [
        {"text": one["text"], "tags": f"{one['label']}|mail" if "Dear" in one["text"] else one["label"]}
        for one in tickets()
    ]
    frame = pd.DataFrame({"text": ["Dear team, the parcel is late", "Hello, the parcel is late"]})
    labelled = sayso.train(rows, preset="fast").predict_frame(frame)
    assert labelled["predicted:tags"].tolist() == ["delivery|mail", "delivery"]
    assert labelled["confidence:tags"].str.split("|").map(len).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("data", "words"), [(pd.Series(TEXTS), "use predict"), (pd.DataFrame({"a": TEXTS}), "no column")]
)
def test_a_wrong_frame_is_explained(ticket_model, data, words):
    with pytest.raises(sayso.SaysoError, match=words):
        ticket_model.predict_frame(data, text_column="body")


def test_a_labelled_frame_and_a_list_score_alike(review_model, reviews):
    model = sayso.load(review_model)
    rows = reviews[~reviews["text"].map(model.has_seen)][:60]
    predictions = model.predict(rows["text"], review_below=0.8)
    forms = predictions, predictions.to_frame(), model.predict_frame(rows[["text"]], review_below=0.8)
    assert {sayso.score(rows, form).headline.value for form in forms} == {model.evaluate(rows).headline.value}
    assert pickle.loads(pickle.dumps(predictions)).to_frame().equals(predictions.to_frame())


def test_results_tables_hold_their_figures(review_model, reviews, ticket_model):
    evaluation, checked = sayso.load(review_model).evaluate(reviews), sayso.check(reviews)
    assert evaluation.to_frame().loc["fit", "recall"] == evaluation.categories["fit"].mentions.recall
    assert checked.to_frame().loc["fit"].sum() == (reviews["fit"] != "").sum()
    assert sayso.check(tickets(login=7, billing=9)).to_frame()["rows"].to_dict() == {"billing": 9, "login": 7}
    compared = sayso.compare(ticket_model, ticket_model, tickets(login=7, billing=9)).to_frame()
    assert (compared["difference"] == 0).all()
    assert list(compared.index) == ["billing", "login"]


def test_picked_rows_lead_back_to_the_data(ticket_model):
    pool = pd.DataFrame({"body": [f"{one['text']} again" for one in tickets()]}, index=range(1000, 1120))
    picked = sayso.pick(ticket_model, pool, 5).to_frame()
    assert picked["body"].tolist() == pool["body"].iloc[picked.index].tolist()
    assert len(picked) == 5


def test_only_frames_need_pandas(review_model):
    script = f"""
import sys
sys.modules["pandas"] = None
import sayso
predictions = sayso.load({str(review_model)!r}).predict(["Too tight"])
assert "Too tight" in predictions._repr_html_()
predictions.to_frame()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.endswith("pip install pandas.\n")


def test_an_editor_is_offered_every_reading_keyword():
    assert set(ReadingKeywords.__annotations__) == {field.name for field in fields(ReadOptions)}
