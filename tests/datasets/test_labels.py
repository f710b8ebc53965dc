"""Cells and columns that are easily taken for something else."""

import pytest

from sayso.datasets.checks.check import check_dataset
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, FIT, PRICE, TEXTS, finding, labels_in, records, save_csv, table

MULTI_LABEL = ReadOptions(task=Task.MULTI_LABEL)
SETS = [["cost"], ["cost", "fit"], ["fit"], ["late", "fit", "cost"], ["late"], ["late", "cost"]]


def read(*options, **columns):
    return read_dataset(records(table(**columns)), *options)


def sets_in(dataset):
    return [{name for _, name in example.labels} for example in dataset.examples]


@pytest.mark.parametrize("sign", ["#", "\n", "\r\n", " ", ";", ", ", ",", "/", "、"])
def test_labels_are_split_at_what_joins_them(sign):
    cells = [sign.join(names) for names in SETS]
    dataset = read(MULTI_LABEL, label=cells)
    assert sets_in(dataset) == list(map(set, SETS)) and finding(dataset, "split-labels")
    unasked = read(label=cells)
    assert sets_in(unasked) == sets_in(dataset) or finding(check_dataset(unasked), "joined-labels")


@pytest.mark.parametrize(
    "names", [["FOOD#PRICE", "FOOD#TASTE", "WINE#PRICE", "WINE#TASTE"], ["C#", "C", "C++"], ["card lost", "card late"]]
)
@pytest.mark.parametrize("options", [ReadOptions(), MULTI_LABEL])
def test_a_sign_inside_a_name_splits_nothing(names, options):
    assert set(read(options, label=(names * 3)[:6]).schema.labels) == set(names)


@pytest.mark.parametrize(
    "option", ["Price, fees and refunds", "Price, Fees", "Extras (gift wrap, Cards)", "价格, 费用"]
)
def test_a_forms_option_keeps_its_commas(option):
    ticked = [[option], ["Staff"], [option, "Staff"], ["Wait", "Staff"], ["Wait", option], ["Wait"]]
    assert sets_in(read(MULTI_LABEL, topics=map(", ".join, ticked))) == list(map(set, ticked))


@pytest.mark.parametrize("sign", "# ")
def test_labels_are_split_where_most_are_rare(sign):
    cells = [cell.replace("|", sign) for cell in ("a", "b", "a|b", "c|d", "e|a", "f|g")]
    assert read(MULTI_LABEL, label=cells).schema.labels == tuple("abcdefg")


def test_a_full_stop_makes_no_new_label():
    dataset = read(label=["billing.", "billing", "outage", "Outage!", "C#", "C"])
    assert dataset.schema.labels == ("C", "C#", "billing", "outage")


@pytest.mark.parametrize("heading", ["rater", "Kodierer", "标注员", "wer"])
def test_a_raters_number_is_no_category(heading):
    dataset = read(**{heading: "121212"}, fit=["1", "-1", ""] * 2, price=["", "1", "-1"] * 2)
    assert dataset.schema.categories == ("fit", "price") and heading in finding(dataset, "set-aside").message


def test_a_raters_number_on_the_categories_own_scale():
    assert read(annotator="121212", fit=["1", "5", ""] * 2, price=["", "2", "4"] * 2).schema.categories == (
        "fit",
        "price",
    )


def test_an_unused_category_among_others_is_a_category():
    assert read(fit=FIT, colour=[""] * 6, price=PRICE).schema.categories == ("fit", "colour", "price")


def test_rows_of_minus_one_among_flags_were_not_scored():
    dataset = read(spam=["1", "0", "-1"] * 2, rude=["0", "0", "-1", "1", "1", "-1"])
    assert (dataset.schema.task, labels_in(dataset)) == (Task.MULTI_LABEL, ["spam", "", "rude spam", "rude"])
    assert [example.row for example in dataset.unlabelled] == [2, 5]


def test_a_lone_minus_one_is_a_sentiment_unless_the_task_says_otherwise():
    columns = {"spam": ["1", "0", "-1"] * 2, "rude": "001010"}
    assert "task='multi-label'" in finding(check_dataset(read(**columns)), "no-empty-cells").message
    assert read(MULTI_LABEL, **columns).examples[2].unknown == {"spam"}


TERMS = ["zip", "colour", "arrived", "arms", "value", "one"]
OFFSETS = [text.index(term) for text, term in zip(TEXTS, TERMS, strict=True)]
TONES = ["negative", "positive"] * 3


@pytest.mark.parametrize(
    "columns",
    [
        {"aspect term": TERMS, "polarity": TONES},
        {"Wort": TERMS, "sentiment": TONES, "von": OFFSETS},
        {
            "aspects": [
                [{"aspect": term, "polarity": "good", "from": at}] for term, at in zip(TERMS, OFFSETS, strict=True)
            ]
        },
    ],
)
def test_aspect_terms_are_not_categories(columns):
    with pytest.raises(SaysoError, match=r"aspect terms.*sayso discover"):
        read(**columns)
    assert len(read_dataset(records(table(**columns)), categories=["fit"]).unlabelled) == 6


def test_categories_beside_their_terms_are_learnt():
    assert read(aspect=TERMS, start=OFFSETS, category=CLASSES, polarity=TONES).schema.categories == (
        "billing",
        "outage",
    )


@pytest.mark.parametrize(
    "text", ["It is wrong\nit says 1,250 for one", "Dear team,\nit broke,sadly and very soon\nBye"]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_line_break_in_quotes_is_no_stray_quote(tmp_path, text, step):
    rows = [row[::step] for row in [*table(label=CLASSES), [text, "billing"], ["I paid 1,250\nfor it", "outage"]]]
    assert read_dataset(save_csv(tmp_path / "data.csv", rows)).findings == ()
