import pytest

from sayso.datasets.categories import read_categories, write_categories
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.predictions.reader import is_raw_export
from sayso.schema import Category, Task
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, FIT, PRICE, finding, labels_in, records, save_csv, save_json, table

NAMED = (
    Category("Price, fees", "What it costs", ("Far too expensive", "- a bargain")),
    Category("=fit"),
    Category("배송"),
)
EXPORT = table(2, stars="152435", date=["2026-03-01"] * 6, finish=["Oak", "Ash"] * 3, price=["19.99", "5"] * 3)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_categories_come_back_as_they_were_written(tmp_path, suffix):
    write_categories(tmp_path / f"c{suffix}", NAMED)
    assert read_categories(tmp_path / f"c{suffix}") == read_categories(NAMED) == NAMED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", "name\nfit\n\nprice, fees\n"),
        ("c.txt", "fit\nprice, fees\n"),
        ("c.csv", "Name;size\nfit;3\n;9\nprice, fees;4\n"),
    ],
)
def test_names_alone_will_do(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_categories(tmp_path / name) == read_categories(["fit", "price, fees"]) != ()


@pytest.mark.parametrize(
    ("content", "words"),
    [("fit\nprice\n", 'no column "name"'), ("name\nfit\nFit\n", "row 3"), ("name\n", "no category")],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, content, words):
    (tmp_path / "c.csv").write_text(content)
    with pytest.raises(SaysoError, match=words):
        read_categories(tmp_path / "c.csv")


@pytest.mark.parametrize("task", [None, *Task])
def test_a_raw_export_is_all_unlabelled(task):
    dataset = read_dataset(records(EXPORT), ReadOptions(task=task), categories={"price": "What it costs", "fit": ""})
    assert (dataset.schema.task, dataset.examples, len(dataset.unlabelled)) == (task or Task.REVIEW, (), 12)
    assert dataset.categories == (Category("price", "What it costs"), Category("fit"))
    if dataset.schema.task is Task.REVIEW:
        assert (dataset.schema.categories, dataset.schema.labels) == (
            ("price", "fit"),
            ("negative", "neutral", "positive"),
        )
    else:
        assert dataset.schema.labels == ("fit", "price")


def test_a_column_that_names_no_category_is_not_taken_for_labels():
    dataset = read_dataset(records(table(2, topic=["sale", "outlet"] * 3)), categories=["fit", "price"])
    assert not dataset.examples and '"topic"' in finding(dataset, "set-aside").message


def test_a_few_labels_set_the_scale_and_leave_a_new_category_unknown():
    rows = records(table(Fit=["2", "-1", "", "", "", ""], price=[""] * 6))
    dataset = read_dataset(rows, categories=["colour", "fit", "price"])
    assert (dataset.schema.categories, dataset.schema.labels) == (("colour", "fit", "price"), ("-1", "2"))
    assert (labels_in(dataset), len(dataset.unlabelled)) == (["fit=2", "fit=-1"], 4)
    assert dataset.examples[0].unknown == {"colour"}


def test_first_labels_that_all_complain_leave_room_for_praise():
    assert read_dataset(records(table(fit=["negative"] * 6)), categories=["fit"]).schema.labels == (
        "negative",
        "positive",
    )


def test_labelled_categories_that_the_file_does_not_name_stay():
    dataset = read_dataset(records(table(fit=FIT, price=PRICE)), categories=["colour"])
    assert (dataset.schema.categories, len(dataset.examples)) == (("colour", "fit", "price"), 6)


def test_a_class_with_no_example_is_in_the_schema():
    dataset = read_dataset(records(table(bucket=["Billing", "", "", "", "", ""])), categories=["billing", "outage"])
    assert (dataset.schema.task, dataset.schema.labels) == (Task.MULTI_CLASS, ("billing", "outage"))
    assert (labels_in(dataset), len(dataset.unlabelled)) == (["billing"], 5)


@pytest.mark.parametrize(
    ("rows", "is_raw"),
    [
        (EXPORT, True),
        (table(), True),
        (table(2, stars="152435"), True),
        (table(2, id="123456", Farbe=["rot", "blau"] * 3), True),
        (table(2, stars="152435", room_type=["twin", "suite"] * 3), True),
        (table(2, stars="152435", issue_type=CLASSES), False),
        (table(2, bucket=CLASSES), False),
        (table(fit=FIT, price=PRICE), False),
        (table(**{"predicted:fit": FIT}), False),
    ],
)
def test_a_raw_export_is_told_from_labels_and_predictions(tmp_path, rows, is_raw):
    assert is_raw_export(save_csv(tmp_path / "data.csv", rows)) is is_raw_export(records(rows)) is is_raw


def test_predictions_without_texts_are_no_raw_export(tmp_path):
    assert not is_raw_export(save_json(tmp_path / "p.jsonl", {"File": "a", "Classes": [{"Name": "x", "Score": 1}]}))


def test_a_shops_variant_is_learnt_only_when_asked_for():
    with pytest.raises(SaysoError, match=r"(?s)label_columns='finish'.*sayso discover"):
        read_dataset(records(EXPORT))
    assert read_dataset(records(EXPORT), ReadOptions(label_columns=("finish",))).schema.labels == ("Ash", "Oak")
