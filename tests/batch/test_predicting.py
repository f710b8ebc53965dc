import csv
import json
import shutil
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

import sayso
from sayso.batch.files import Files
from sayso.batch.labelling import Request
from sayso.batch.predicting import Run
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.predictions.reader import read_predictions
from sayso.schema import labels_of
from sayso.tables import export
from sayso.tables.options import NO_OPTIONS, ReadOptions
from tests.batch.running import predict_file
from tests.documents import pdf, word
from tests.tickets import tickets

TEXTS = ["The fit is perfect but it cost a fortune.", "", "=1+1 and it arrived late"]


@pytest.fixture
def texts(tmp_path):
    with (tmp_path / "texts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "review", "stars"], *([f"00{n}", text, 5] for n, text in enumerate(TEXTS))])
    return tmp_path / "texts.csv"


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_the_file_holds_what_the_model_says_with_the_other_columns(review_model, texts, tmp_path):
    steps = []
    rows = predict_file(review_model, texts, tmp_path / "p.jsonl", scores=True, review_below=0.9, progress=steps.append)
    expected = sayso.load(review_model).predict(TEXTS, scores=True, review_below=0.9)
    assert records(tmp_path / "p.jsonl") == [
        {**one.to_dict(), "columns": {"id": f"00{one.row}", "stars": "5"}} for one in expected
    ]
    assert (rows, steps[-1].done) == (3, 1)
    assert {path.name for path in tmp_path.iterdir()} == {"texts.csv", "p.jsonl"}


def test_predictions_can_be_had_as_values(review_model, texts):
    values = list(Run(review_model, Request()).predictions(Files.at(texts, NO_OPTIONS)))
    assert [one.labels for one in values] == [one.labels for one in sayso.load(review_model).predict(TEXTS)]
    assert [one.columns["id"] for one in values] == ["000", "001", "002"]


@pytest.mark.parametrize("name", ["p.csv", "p.XLSX"])
def test_a_labelled_sheet_can_be_trained_on_once_checked_and_labelled_again(
    review_model, sample, texts_file, tmp_path, name
):
    model, notices = sayso.load(review_model), []
    predict_file(review_model, texts_file(200), tmp_path / name, scores=True, review_below=0.8)
    with pytest.raises(SaysoError, match="a model's guesses"):
        read_dataset(tmp_path / name)
    checked = ReadOptions(label_columns=tuple(f"predicted:{category}" for category in model.schema.categories))
    dataset = read_dataset(tmp_path / name, checked)
    assert dataset.schema.categories == model.schema.categories
    expected = model.predict([example.text for example in dataset.examples])
    assert [example.labels for example in dataset.examples] == [labels_of(one) for one in expected]

    predict_file(review_model, tmp_path / name, tmp_path / "again.csv", notify=notices.append)
    header = (tmp_path / "again.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    assert len(header) == len(set(header))
    assert "predicted:fit" in notices[0]


def test_a_sheet_keeps_the_order_of_columns_and_keys_that_come_late(review_model, tmp_path):
    lines = [{"id": "1", "text": "Too tight."}] * 1500 + [{"id": "2", "text": "Too dear.", "shop": "Leeds"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    predict_file(review_model, tmp_path / "in.jsonl", tmp_path / "p.csv")
    rows = (tmp_path / "p.csv").read_text(encoding="utf-8-sig").splitlines()
    assert rows[0].startswith("id,text,shop,predicted:")
    assert rows[-1].startswith("2,Too dear.,Leeds,")


@pytest.mark.parametrize("name, said", [("p.xlsx", "cut and marked in row 2"), ("p.csv", "Do not save it there")])
def test_a_text_too_long_for_excel_is_reported(review_model, tmp_path, name, said):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "It fits well. " * 2400}))
    notices = []
    predict_file(review_model, tmp_path / "in.jsonl", tmp_path / name, notify=notices.append)
    assert said in notices[0]


def test_too_many_rows_for_excel_are_refused_before_any_work(review_model, texts, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "EXCEL_ROWS", 3)
    with pytest.raises(SaysoError, match=r"Write a \.csv"):
        predict_file(review_model, texts, tmp_path / "p.xlsx", progress=pytest.fail)
    assert list(tmp_path.iterdir()) == [texts]


def test_nothing_is_replaced_unasked(review_model, texts, tmp_path):
    out = tmp_path / "p.xlsx"
    out.write_text("precious")
    for resume in (False, True):
        with pytest.raises(SaysoError, match="force="):
            predict_file(review_model, texts, out, resume=resume)
    assert out.read_text() == "precious"
    predict_file(review_model, texts, out, force=True)
    assert openpyxl.load_workbook(out).active["B4"].value == TEXTS[2]


@pytest.mark.parametrize(
    "out, said",
    [("texts.csv", "is the input"), ("absent/p.csv", "no folder"), ("p.ods", ".jsonl"), ("mine.csv", "in the way")],
)
def test_places_that_cannot_take_the_output(review_model, texts, tmp_path, out, said):
    (tmp_path / "mine.csv.partial").mkdir()
    shutil.copy(texts, tmp_path / "mine.csv.partial")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(SaysoError, match=said):
        predict_file(review_model, texts, tmp_path / out, force=True)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_folder_is_read_in_order_of_name_parquet_included(review_model, tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    folder, notices = tmp_path / "in", []
    (folder / "b").mkdir(parents=True)
    (folder / "a.csv").write_text("text,shop\nToo tight.,Leeds\n")
    table = pyarrow.table({"stars": [5, None], "text": ["Very soft.", None]})
    parquet.write_table(table, folder / "b" / "part-0.parquet")
    parquet.write_table(table.slice(0, 0), folder / "b" / "part-1.parquet")
    (folder / "c.csv").write_text("text,shop\n")
    for name in ("_SUCCESS", ".hidden.csv", "notes.pdf"):
        (folder / name).write_text("no texts")

    predict_file(review_model, folder, tmp_path / "p.jsonl", notify=notices.append)
    assert [(one["row"], one["text"], one["columns"]) for one in records(tmp_path / "p.jsonl")] == [
        (0, "Too tight.", {"shop": "Leeds", "source_file": "a.csv"}),
        (1, "Very soft.", {"stars": "5", "source_file": "b/part-0.parquet"}),
        (2, "", {"stars": "", "source_file": "b/part-0.parquet"}),
    ]
    assert "notes.pdf" in notices[0]
    with pytest.raises(SaysoError, match="part of it"):
        predict_file(review_model, folder, folder / "p.jsonl")

    (folder / "d.parquet").write_text("not Parquet")
    with pytest.raises(SaysoError, match=r"d\.parquet"):
        predict_file(review_model, folder, tmp_path / "q.jsonl", progress=pytest.fail)


def test_the_files_of_a_folder_share_their_text_column(review_model, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text("id,review\n1,It is far too tight for me.\n")
    (tmp_path / "in" / "b.csv").write_text("id,reply\n2,We are sorry to hear that.\n")
    with pytest.raises(SaysoError, match=r"b\.csv"):
        predict_file(review_model, tmp_path / "in", tmp_path / "p.csv")


TYPED = [5, 0.25, datetime(2026, 3, 1, 9, 30), True, 7, "007"]


@pytest.fixture
def typed(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "stars", "share", "day", "verified", "code", "zip"])
    for text in (TEXTS[0], "#NAME?", "=A2&A3"):
        book.active.append([text, *TYPED])
    book.active["C2"].number_format, book.active["F2"].number_format = "0%", "000"
    book.save(tmp_path / "typed.xlsx")
    return tmp_path / "typed.xlsx"


def test_a_workbook_keeps_its_numbers_dates_and_broken_cells(review_model, typed, tmp_path):
    notices = []
    predict_file(review_model, typed, tmp_path / "p.xlsx", notify=notices.append)
    sheet = openpyxl.load_workbook(tmp_path / "p.xlsx").active
    assert [cell.value for cell in sheet[2][1:7]] == TYPED
    assert (sheet["C2"].number_format, sheet["F2"].number_format) == ("0%", "000")
    assert [(row[0].value, row[0].data_type, row[7].value) for row in sheet[3:4]] == [
        ("#NAME?", "s", None),
        ("=A2&A3", "s", None),
    ]
    assert any("no label to rows 3, 4" in notice for notice in notices)


def test_json_and_parquet_keep_the_types_too(review_model, typed, tmp_path):
    predict_file(review_model, typed, tmp_path / "p.jsonl")
    first = records(tmp_path / "p.jsonl")[0]
    assert first["values"] == {"stars": 5, "share": 0.25, "day": "2026-03-01T09:30:00", "verified": True, "code": 7}
    assert (first["columns"]["stars"], first["columns"]["code"]) == ("5", "007")
    predict_file(review_model, typed, tmp_path / "p.parquet")
    assert pd.read_parquet(tmp_path / "p.parquet").iloc[0, 1:7].tolist() == TYPED
    (tmp_path / "in.jsonl").write_text('{"text": "Too tight", "price": 1.50, "id": 12345678901234567890}')
    predict_file(review_model, tmp_path / "in.jsonl", tmp_path / "p.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "p.xlsx").active[2][1:3]] == [
        1.5,
        "12345678901234567890",
    ]


def test_an_added_apostrophe_is_mentioned(review_model, texts, tmp_path):
    notices = []
    predict_file(review_model, texts, tmp_path / "p.csv", notify=notices.append)
    [finding] = export.write_table(tmp_path / "t.csv", ["text"], [["@you"]])
    assert finding.code == "guarded-cells" and finding.message in notices


def test_a_model_reads_the_columns_it_learnt_from_and_says_where_its_evidence_is(tmp_path):
    rows = [{"subject": row["text"], "body": "Please help me.", "label": row["label"]} for row in tickets()]
    sayso.train(rows, text_column=["subject", "body"], preset="fast").save(tmp_path / "model")
    pd.DataFrame([{"body": rows[0]["subject"], "subject": "Hello"}, rows[-1]]).to_csv(tmp_path / "new.csv", index=False)
    for name in ("p.jsonl", "p.csv"):
        predict_file(tmp_path / "model", tmp_path / "new.csv", tmp_path / name)
        said = read_predictions(tmp_path / name)[1]
        assert said[0].text == f"Hello\n{rows[0]['subject']}"
        assert [one.labels[0].evidence[0].column for one in said] == ["body", "subject"]
    assert list(pd.read_csv(tmp_path / "p.csv")["evidence_in:label"]) == ["body", "subject"]


def test_each_document_in_a_folder_is_a_row(review_model, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.pdf").write_bytes(pdf(TEXTS[0]))
    (folder / "b.docx").write_bytes(word("It arrived late."))
    assert predict_file(review_model, folder, tmp_path / "p.jsonl") == 2
    said = [(one["columns"]["source_file"], one["text"]) for one in records(tmp_path / "p.jsonl")]
    assert said == [("a.pdf", TEXTS[0]), ("b.docx", "It arrived late.")]


def test_new_guesses_do_not_inherit_the_mark_of_corrected_ones(review_model, tmp_path):
    (tmp_path / "picked.csv").write_text("text,predicted:fit,sayso:origin\nFar too tight.,-2,picked\n")
    predict_file(review_model, tmp_path / "picked.csv", tmp_path / "p.jsonl")
    assert records(tmp_path / "p.jsonl")[0]["columns"]["sayso:origin"] == ""
