"""Whatever its layout and however it was saved, a table gives back the examples that it was made from."""

import csv
import json
from dataclasses import dataclass

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.datasets.reader import read_dataset, read_texts
from sayso.schema import Task
from tests.datasets.tables import TEXTS, records, save_csv, save_json, save_xlsx

AWKWARD = [
    ",",
    ";",
    '"',
    '""',
    "'",
    "|",
    "\n",
    "\r\n",
    " ",
    "=1+1",
    "é",
    "한국어",
    "質",
    "😀",
    "\\",
    "\u2028",
    "[",
    "{",
]
CLASSES = ["billing", "None", "NA", "007", "7", "1.0", "null", "größe", "배송", "a, b", "question", "true"]
CATEGORIES = ["fit", "Größe", "배송", "food#quality", "customer service", "product", "location"]
SCALES = [["positive", "negative", "neutral"], ["-1", "0", "2"], ["긍정", "부정"], ["POS", "NEG"]]
LAYOUTS = ["class", "joined", "listed", "flags", "categories", "mention rows", "mention lists"]


@dataclass
class Made:
    task: Task
    rows: list
    examples: list  # (text, labels)
    others: set


@st.composite
def texts(draw, count):
    ends = st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join)
    # An apostrophe that guards a formula is dropped, as the tests of export show.
    starts = ends.filter(lambda start: not start.lstrip("'").startswith(("=", "\r")) or start[0] != "'")
    return [f"{draw(starts)}{TEXTS[at % 6]}{draw(ends)} {at}{draw(ends)}" for at in range(count)]


def some(names, count, most):
    """Between one and `most` of the names for each row. The first two rows have all, so that every name is used."""
    rest = st.lists(st.sampled_from(names), min_size=1, max_size=most, unique=True)
    return st.lists(rest, min_size=count - 2, max_size=count - 2).map(lambda rows: [names, names, *rows])


@st.composite
def tables(draw, layout):
    count = draw(st.integers(8, 14))
    written = draw(texts(count))
    is_review = layout in LAYOUTS[4:]
    names = draw(st.lists(st.sampled_from(CATEGORIES if is_review else CLASSES), min_size=2, max_size=4, unique=True))
    if layout == "flags":
        names = [f"about {name}" for name in CATEGORIES[: len(names)]]
    chosen = draw(some(names, count, 2))
    if layout == "class":
        chosen = [[row[-1]] for row in chosen]
    scale = draw(st.sampled_from(SCALES))
    labels = [
        [(name, scale[0] if at == 0 else draw(st.sampled_from(scale))) if is_review else (None, name) for name in row]
        for at, row in enumerate(chosen)
    ]
    header, cells = {
        "class": (["label"], lambda row: [[row[0][1]]]),
        "joined": (["labels"], lambda row: [["|".join(name for _, name in row)]]),
        "listed": (["labels"], lambda row: [[json.dumps([name for _, name in row])]]),
        "flags": (names, lambda row: [[str(int((None, name) in row)) for name in names]]),
        "categories": (names, lambda row: [[dict(row).get(name, "") for name in names]]),
        "mention rows": (["category", "sentiment"], lambda row: [list(label) for label in row]),
        "mention lists": (["mentions"], lambda row: [[json.dumps([{"category": c, "sentiment": s} for c, s in row])]]),
    }[layout]
    details = {
        "id": lambda at: str(1000 + at),
        "Order date": lambda at: f"2026-03-{at + 1:02}",
        "stars": lambda at: str(1 + at * 3 % 5),
        "item": lambda at: ["Coat", "Hat"][at % 2],
    }
    others = draw(st.lists(st.sampled_from(sorted(details)), unique=True))
    rows = [[draw(st.sampled_from(["text", "Review", "Kommentar"])), *header, *others]]
    for at, (text, row) in enumerate(zip(written, labels, strict=True)):
        rows += [[text, *each, *(details[name](at) for name in others)] for each in cells(row)]
    order = draw(st.permutations(range(len(rows[0]))))
    task = Task.REVIEW if is_review else Task.MULTI_CLASS if layout == "class" else Task.MULTI_LABEL
    examples = [(text, frozenset(row)) for text, row in zip(written, labels, strict=True)]
    return Made(task, [[row[place] for place in order] for row in rows], examples, set(others))


def assert_same(dataset, made):
    assert dataset.schema.task is made.task
    assert [(example.text, example.labels) for example in dataset.examples] == made.examples
    assert set(dataset.layout.other_columns) == made.others


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trip")


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=30)
@given(data=st.data())
def test_a_spreadsheet_gives_back_its_examples_and_row_numbers(folder, layout, data):
    made = data.draw(tables(layout))
    rows = list(made.rows)
    for _ in range(data.draw(st.integers(0, 2))):
        rows.insert(data.draw(st.integers(1, len(rows))), [""] * len(rows[0]))
    rows = data.draw(st.sampled_from([[], [["Spring survey"]], [["Spring survey"], []]])) + rows
    delimiter = data.draw(st.sampled_from([",", ";", "\t", None]))
    if delimiter:
        encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
        quoting = data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        path = folder / data.draw(st.sampled_from(["data.csv", "data.txt"]))
        save_csv(path, rows, delimiter, encoding, quoting=quoting)
    else:
        path = save_xlsx(folder / "data.xlsx", rows)
    dataset = read_dataset(path)
    assert_same(dataset, made)
    assert all(example.text in rows[example.line - 1] for example in dataset.examples)
    assert len(list(read_texts(path))) == len(made.rows) - 1


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=10)
@given(data=st.data())
def test_records_give_back_their_examples(folder, layout, data):
    made = data.draw(tables(layout))
    rows = records(made.rows)
    for row in rows:
        if layout in ("listed", "mention lists"):
            key = "labels" if layout == "listed" else "mentions"
            row[key] = json.loads(row[key])
    lines = folder / "data.jsonl"
    lines.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    wrapped = save_json(folder / "wrapped.json", {"version": 1, "data": rows})
    for source in (rows, iter(rows), pd.DataFrame(rows), lines, save_json(folder / "data.json", rows), wrapped):
        assert_same(read_dataset(source), made)


@settings(max_examples=40)
@given(data=st.data())
def test_a_file_with_no_header_loses_no_row(folder, data):
    written = data.draw(texts(10))
    names = data.draw(st.lists(st.sampled_from(CLASSES), min_size=10, max_size=10))
    dataset = read_dataset(save_csv(folder / "data.csv", zip(names, written, strict=True)))
    assert [example.text for example in dataset.examples] == written
    assert [example.labels for example in dataset.examples] == [{(None, name)} for name in names]
