import csv
import json
from dataclasses import replace

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.predictions.reader import read_predictions
from sayso.predictions.writer import SUFFIXES, write_predictions
from sayso.schema import Answer, Evidence, Prediction, Schema, Task, labels_of
from sayso.tables.options import ReadOptions

REVIEW = Schema(Task.REVIEW, ("-1", "0", "1"), ("fit", "price"))
CLASSES = Schema(Task.MULTI_CLASS, ("007", "=top", "None"), label_column="team")
TAGS = Schema(Task.MULTI_LABEL, ("billing", "outage"), label_column="tags")


def said(text, *answers, **more):
    """Each answer is a category, a label, a confidence and its phrases."""

    def spans(phrases):
        return tuple(Evidence(text.index(phrase), text.index(phrase) + len(phrase), phrase) for phrase in phrases)

    return Prediction(0, text, tuple(Answer(*answer[:3], spans(answer[3:])) for answer in answers), **more)


def numbered(*predictions):
    return [replace(one, row=row, columns={"id": f"00{row}"}) for row, one in enumerate(predictions)]


PREDICTIONS = {
    REVIEW: numbered(
        said("Fits well, but dear. Snug.", ("fit", "1", 0.84, "Fits well", "Snug"), ("price", "-1", 0.6, "dear")),
        said("=1+1 is a fair price", ("price", "0", 0.5, "=1+1 is a fair price")),
        said(""),
    ),
    CLASSES: numbered(
        said("Shaken,\r\nnot stirred", (None, "007", 0.9, "not stirred")),
        said("- first point", (None, "=top", 0.4, "- first")),
        said("Nothing to say", (None, "None", 0.75)),
        said(""),
    ),
    TAGS: numbered(
        said("Down, and billed twice", (None, "billing", 0.9, "billed twice"), (None, "outage", 0.55, "Down")),
        said("Down | again", (None, "outage", 0.7, "Down | again")),
        said("Thank you"),
    ),
}


def jsonl(tmp_path, *records, encoding="utf-8"):
    path = tmp_path / "predictions.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding=encoding)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("schema", PREDICTIONS, ids=lambda schema: schema.task)
@pytest.mark.parametrize("told", [True, False])
def test_predictions_come_back_as_they_were_written(tmp_path, schema, suffix, told):
    predictions = [replace(one, needs_review=one.row == 1) for one in PREDICTIONS[schema]]
    write_predictions(predictions, schema, tmp_path / f"p{suffix}")
    assert read_predictions(tmp_path / f"p{suffix}", like=schema if told else None) == (schema, predictions)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_novelty_and_the_mark_of_an_unmeasured_model_come_back(tmp_path, suffix):
    predictions = [replace(one, novelty=0.25 if one.text else None, calibrated=False) for one in PREDICTIONS[REVIEW]]
    write_predictions(predictions, REVIEW, tmp_path / f"p{suffix}")
    assert read_predictions(tmp_path / f"p{suffix}")[1] == predictions


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_scores_come_back(tmp_path, suffix):
    each = {"NONE": 0.1, "-1": 0.2, "0": 0.3, "1": 0.4}
    for schema, scores in ((REVIEW, {"fit": each, "price": each}), (TAGS, {"billing": 0.9, "outage": 0.0})):
        write_predictions([replace(one, scores=scores) for one in PREDICTIONS[schema]], schema, tmp_path / f"p{suffix}")
        assert read_predictions(tmp_path / f"p{suffix}")[1][0].scores == scores


AWKWARD = st.lists(st.sampled_from([*"=+-@'\"\t\r\n,;| a1é😀\x01\u2028<&", "_x0041_", "_x005F_"]), max_size=8).map(
    "".join
)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=30)
@given(texts=st.lists(AWKWARD, min_size=1, max_size=8))
def test_any_text_survives_the_round_trip(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.mktemp("texts") / f"p{suffix}"
    write_predictions(numbered(*(said(text, (None, "007", 0.5)) for text in texts)), CLASSES, path)
    assert [one.text for one in read_predictions(path, like=CLASSES)[1]] == texts


def test_a_json_line_is_one_line_to_every_reader(tmp_path):
    text = "a\u2028b\x85c\x9b\ud83d"
    write_predictions([said(text)], TAGS, tmp_path / "p.jsonl")
    [line] = (tmp_path / "p.jsonl").read_text(encoding="ascii").splitlines()
    assert json.loads(line)["text"] == text


def test_a_sheet_has_the_inputs_columns_and_then_the_answers(tmp_path):
    scores = {"billing": 0.912345, "outage": 0.55}
    prediction = replace(PREDICTIONS[TAGS][0], scores=scores, needs_review=True)
    write_predictions([prediction], TAGS, tmp_path / "p.csv", header=["id", "body"], text_column="body")
    assert (tmp_path / "p.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "id,body,predicted:tags,confidence:tags,evidence:tags,needs_review,score:billing,score:outage",
        '000,"Down, and billed twice",billing|outage,0.90|0.55,billed twice | Down,yes,0.9123,0.55',
    ]


def test_a_corrected_workbook_can_be_trained_on_and_read_back(tmp_path):
    path = tmp_path / "p.xlsx"
    write_predictions([replace(one, needs_review=False) for one in PREDICTIONS[REVIEW][:2]], REVIEW, path)
    workbook = openpyxl.load_workbook(path)
    assert workbook.active["C1"].value == "predicted:fit"
    workbook.active["C3"] = -1
    workbook.save(path)

    dataset = read_dataset(path)
    assert dataset.schema == REVIEW
    assert dataset.examples[1].text == "=1+1 is a fair price"
    assert dataset.examples[1].labels == {("fit", "-1"), ("price", "0")}
    assert read_predictions(path)[1][1].labels[0] == Answer("fit", "-1", 1.0)


def test_predicted_columns_win_over_the_truth_beside_them(tmp_path):
    predictions = [replace(one, columns={"team": "None"}) for one in PREDICTIONS[CLASSES]]
    write_predictions(predictions, CLASSES, tmp_path / "p.csv")
    assert read_predictions(tmp_path / "p.csv", ReadOptions(label_columns=("team",)))[1] == predictions


@pytest.mark.parametrize("cell, confidence", [("0,84", 0.84), ("84%", 0.84), ("", 1), ("high", None), ("nan", None)])
def test_confidences_as_spreadsheets_save_them(tmp_path, cell, confidence):
    path = tmp_path / "p.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["text", "predicted:team", "confidence:team"], ["Hi", "007", cell]])
    if confidence is None:
        with pytest.raises(SaysoError, match=f"row 2.*{cell}"):
            read_predictions(path, like=CLASSES)
    else:
        assert read_predictions(path, like=CLASSES)[1][0].labels[0].confidence == confidence


def test_a_plain_labelled_file_is_certain(tmp_path):
    path = jsonl(tmp_path, {"text": "Hello", "labels": []}, {"text": "Down", "labels": ["outage", "billing"]})
    _, predictions = read_predictions(path)
    assert [one.labels for one in predictions] == [(), (Answer(None, "billing", 1), Answer(None, "outage", 1))]


def ranked(**scores):
    return [{"Name": name, "Score": score} for name, score in scores.items()]


def test_comprehend_classes_give_the_top_one(tmp_path):
    path = jsonl(
        tmp_path,
        {"File": "in.csv", "Line": "0", "Classes": ranked(outage=0.3, billing=0.4)},
        {"File": "in.csv", "Line": "1", "ErrorCode": "DOCUMENT_SIZE_EXCEEDED", "ErrorMessage": "Too long"},
    )
    schema, (first, failed) = read_predictions(path)
    assert schema.task is Task.MULTI_CLASS
    assert first.labels == (Answer(None, "billing", 0.4),)
    assert (failed.row, failed.labels) == (1, ())


def test_comprehend_labels_apply_from_one_half(tmp_path):
    schema, [prediction] = read_predictions(jsonl(tmp_path, {"File": "a", "Labels": ranked(outage=0.5, billing=0.49)}))
    assert schema.task is Task.MULTI_LABEL
    assert labels_of(prediction) == {(None, "outage")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_from_other_tools_takes_the_truths_spellings(tmp_path, encoding):
    labels = [{"category": "Fit ", "label": 1.0}, {"category": "price", "label": "NONE"}]
    schema, [prediction] = read_predictions(jsonl(tmp_path, {"labels": labels}, encoding=encoding), like=REVIEW)
    assert schema == REVIEW
    assert prediction.labels == (Answer("fit", "1", 1.0),)


@pytest.mark.parametrize("schema", PREDICTIONS, ids=lambda schema: schema.task)
def test_json_lines_turned_into_one_array_or_into_parquet_are_still_predictions(tmp_path, schema):
    records = [one.to_dict() for one in PREDICTIONS[schema]]
    (tmp_path / "p.json").write_text(json.dumps(records, indent=4))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "p.parquet")
    for name in ("p.json", "p.parquet"):
        assert read_predictions(tmp_path / name) == (schema, PREDICTIONS[schema])


def test_offsets_with_a_point_and_a_null_confidence_are_read(tmp_path):
    answer = {"label": "outage", "confidence": None, "evidence": [{"start": 0.0, "end": 4.0}]}
    [prediction] = read_predictions(jsonl(tmp_path, {"text": "Down again", "labels": [answer]}), like=TAGS)[1]
    assert prediction.labels == (Answer(None, "outage", 1.0, (Evidence(0, 4, "Down"),)),)


def test_headings_that_a_database_put_in_capitals_are_still_ours(tmp_path):
    predictions = [replace(one, novelty=0.25, needs_review=True) for one in PREDICTIONS[REVIEW][:2]]
    write_predictions(predictions, REVIEW, path := tmp_path / "p.parquet")
    table = pyarrow.parquet.read_table(path)
    pyarrow.parquet.write_table(table.rename_columns([name.upper() for name in table.column_names]), path)
    found = read_predictions(path, like=REVIEW)[1]
    assert found == [replace(one, columns={"ID": one.columns["id"]}) for one in predictions]


@pytest.mark.parametrize(
    "line",
    [
        '{"row": 1, "text": "cut o',
        "[]",
        '{"text": "no labels"}',
        '{"text": 5, "labels": []}',
        '{"labels": [{"label": null}]}',
        '{"labels": [{"label": "a", "confidence": NaN}]}',
        '{"labels": [{"label": "a", "evidence": [{"start": "0", "end": 1}]}]}',
        '{"labels": [], "columns": []}',
        '{"Classes": [{"Name": "a", "Score": 7}]}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_a_damaged_line_is_named(tmp_path, line):
    path = jsonl(tmp_path, PREDICTIONS[TAGS][0].to_dict())
    path.write_text(path.read_text() + line)
    with pytest.raises(SaysoError, match="line 2"):
        read_predictions(path)


@pytest.mark.parametrize("written, like", [(REVIEW, TAGS), (TAGS, REVIEW), (TAGS, CLASSES)])
def test_predictions_of_another_task_are_refused(tmp_path, written, like):
    write_predictions(PREDICTIONS[written], written, tmp_path / "p.jsonl")
    with pytest.raises(SaysoError, match=f"the task is {like.task}"):
        read_predictions(tmp_path / "p.jsonl", like=like)
