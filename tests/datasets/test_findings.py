"""Each thing that reading notices has a code, and is silent on a clean file."""

import pytest

from sayso.datasets.checks.check import check_dataset
from sayso.datasets.reader import read_dataset
from sayso.schema import Schema, Task
from tests.datasets.tables import CLASSES, FIT, PRICE, TEXTS, finding, save_csv, save_xlsx, table

CLEAN = table(label=CLASSES)
NOTICED = {
    "title-rows": ([["Spring survey"], *CLEAN], "Skipped row 1"),
    "no-header": ([row[::-1] for row in CLEAN[1:]], "row 1 is data"),
    "guessed-header": ([["Aussage", "Sorte"], *CLEAN[1:]], '"Aussage", "Sorte"'),
    "short-rows": ([*CLEAN, ["This row was cut in two"]], "row 8"),
    "total-row": ([*CLEAN, ["Total", "6"]], "row 8"),
    "footer": ([*CLEAN, [], ["Exported by the shop", ""]], "row 9"),
    "empty-texts": ([*CLEAN, ["", "billing"]], "row 8"),
    "unlabelled-rows": ([*CLEAN, ["Nobody labelled this one", ""]], "row 8"),
    "merged-spellings": ([*CLEAN, ["I was charged twice", "Billing"]], '"Billing" as "billing"'),
    "only-column": (table(2, stars="151515"), '"stars"'),
    "predicted-labels": (table(**{"predicted:label": CLASSES}), "predicted:"),
    "empty-columns": (table(fit=FIT, price=PRICE, colour=[""] * 6), '"colour"'),
    "set-aside": (table(2, fit=FIT, price=PRICE, cut=["wide", "slim"] * 3), '"cut"'),
    "zero-or-empty": (table(billing=["1", "0", ""] * 2, outage="011011"), "task='review'"),
    "unanswered-cells": (table(fit=FIT, price=["?", *PRICE[1:]]), "none_label='?'"),
    "conflicting-labels": (
        [["text", "category", "sentiment"], [TEXTS[0], "fit", "positive"], [TEXTS[0], "fit", "negative"]],
        "two sentiments",
    ),
    "garbled-text": ([*CLEAN, ["TrÃ¨s cher, dÃ©Ã§ue", "billing"]], "row 8"),
    "joined-labels": ([*CLEAN, ["Charged for an outage", "billing/outage"]], "label_delimiter='/'"),
    "no-empty-cells": (table(fit=["0", "0", "-1"] * 2, price="010001"), "none_label='0'"),
    "one-label": (table(label=["billing"] * 6), '"billing"'),
}


@pytest.mark.parametrize("code", NOTICED)
def test_it_is_noticed_and_says_where(tmp_path, code):
    rows, words = NOTICED[code]
    assert words in finding(check_dataset(read_dataset(save_csv(tmp_path / "data.csv", rows))), code).message
    assert not finding(check_dataset(read_dataset(save_csv(tmp_path / "clean.csv", CLEAN))), code)


def test_two_stray_quotes_that_swallow_rows(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text('text,label\n"Too small for me,fit\nIt came late,delivery\nIt is 12",fit\nFar too dear,price\n')
    assert "row 2" in finding(read_dataset(path), "stray-quote").message


def test_the_sheets_that_were_not_read(tmp_path):
    path = save_xlsx(tmp_path / "data.xlsx", Notes=[["Read me first"]], Data=CLEAN)
    assert '"Notes"' in finding(read_dataset(path), "other-sheets").message


def test_a_category_with_no_column_is_unknown(tmp_path):
    like = Schema(Task.REVIEW, ("negative", "neutral", "positive"), ("fit", "price", "colour"))
    dataset = read_dataset(save_csv(tmp_path / "data.csv", table(fit=FIT, price=PRICE)), like=like)
    assert '"colour"' in finding(dataset, "missing-columns").message
    assert {example.unknown for example in dataset.examples} == {frozenset({"colour"})}


def test_the_command_names_flags_in_json_too(cli, tmp_path):
    path = save_csv(tmp_path / "data.csv", NOTICED["unanswered-cells"][0])
    assert "--none-label '?'" in cli("check", path, "--json").stdout
