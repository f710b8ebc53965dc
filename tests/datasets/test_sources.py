"""Several files, and a text in several columns."""

import pandas as pd
import pytest

from sayso.datasets.reader import read_dataset, read_texts
from sayso.errors import SaysoError
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, FIT, PRICE, TEXTS, finding, labels_in, records, save_csv, save_xlsx, table

TITLES = ["Broken", "", "Late", "Tight", "Cheap", "Again"]


def test_a_folders_files_are_one_table_with_a_column_that_tells_them_apart(tmp_path):
    save_csv(tmp_path / "01.csv", table(fit=FIT, price=PRICE), ";")
    save_xlsx(tmp_path / "02.xlsx", [["Fit", "Review"], *(row[::-1] for row in table(fit=FIT)[1:]), ["good", ""]])
    pd.DataFrame(records(table())).to_parquet(tmp_path / "03.parquet")
    (tmp_path / "logo.png").touch()
    dataset = read_dataset(tmp_path)
    assert [example.columns["source_file"] for example in dataset.examples] == ["01.csv"] * 6 + ["02.xlsx"] * 6
    assert [example.text for example in dataset.examples] == TEXTS * 2
    assert (dataset.examples[6].unknown, len(dataset.unlabelled)) == ({"price"}, 6)
    assert "row 8 of 02.xlsx" in finding(dataset, "empty-texts").message
    assert "logo.png" in finding(dataset, "other-files").message


def test_a_file_given_twice_counts_once_and_files_of_one_name_differ(tmp_path):
    (tmp_path / "b").mkdir()
    paths = [save_csv(path, table(label=CLASSES)) for path in (tmp_path / "a.csv", tmp_path / "b" / "a.csv")]
    assert [example.columns["source_file"] for example in read_texts([*paths, paths[0]])][::6] == list(map(str, paths))


def test_a_file_without_the_text_column_is_named(tmp_path):
    paths = [save_csv(tmp_path / "a.csv", table()), save_csv(tmp_path / "b.csv", [["id", "note"], ["1", TEXTS[0]]])]
    with pytest.raises(SaysoError, match=r'b\.csv has no column "text"'):
        list(read_texts(paths))


def test_a_title_and_a_body_are_one_text_and_the_schema_remembers_them():
    rows = records(table(Title=TITLES, label=CLASSES))
    dataset = read_dataset(rows, ReadOptions(text_column=["title", "text"]))
    joined = [f"Broken\n{TEXTS[0]}", TEXTS[1]]
    assert [example.text for example in dataset.examples[:2]] == joined
    assert (dataset.schema.text_columns, labels_in(dataset)) == (("Title", "text"), CLASSES)
    assert [example.text for example in read_texts(rows, like=dataset.schema)][:2] == joined
    bodies = read_dataset(records(table(label=CLASSES)), like=dataset.schema)
    assert bodies.examples[0].text == TEXTS[0] and '"Title"' in finding(bodies, "missing-text-columns").message
