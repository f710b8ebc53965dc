"""Any input at all gives a dataset or a message, and no row goes missing unnamed."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.datasets.checks.check import check_dataset
from sayso.datasets.reader import read_dataset, read_texts
from sayso.errors import SaysoError
from sayso.schema import Schema, Task
from sayso.tables.options import ReadOptions
from tests.datasets.tables import FIT, PRICE, TEXTS, records, save_csv, save_xlsx, table

HEADINGS = ["text", "label", "category", "sentiment", "fit", "price", "id", "stars", "", "predicted:fit", "Text"]
CELLS = [
    *TEXTS[:2],
    *("", " ", "0", "1", "-1", "1,5", "1e99", "positive", "negative", "NONE", "NA", "#N/A", "x", "a|b", "|", "fit"),
    *("[]", "{}", "[a, b]", '["a"]', "[[1]]", '{"fit": 1}', '[{"category": "fit", "sentiment": 1}]', "{1, 2}"),
    *("2026-01-01", "Total", "\x00", "\u200b", "²", "٣"),
]
SCHEMAS = [
    Schema(Task.MULTI_CLASS, ("a", "positive")),
    Schema(Task.MULTI_LABEL, ("a", "fit", "price")),
    Schema(Task.REVIEW, ("-1", "1"), ("fit", "price")),
]

options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    task=st.none() | st.sampled_from(Task),
    text_column=st.sampled_from([None, None, "text"]),
    label_columns=st.lists(st.sampled_from(HEADINGS[1:6]), max_size=2).map(tuple),
    none_label=st.sampled_from([None, "0", "NONE"]),
    blank_rows=st.sampled_from([None, "skip", "keep"]),
    label_delimiter=st.sampled_from([None, ",", ""]),
)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*CELLS, "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(HEADINGS), inner, max_size=3),
    max_leaves=12,
)


@st.composite
def tables(draw):
    header = draw(st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=4))
    pools = [draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)) for _ in header]
    rows = draw(st.lists(st.tuples(*map(st.sampled_from, pools)), max_size=6))
    if draw(st.integers(0, 3)):
        return [["text", *header], *([f"{TEXTS[at]} indeed", *row] for at, row in enumerate(rows))]
    return [header, *rows]


def read(source, *args, **keywords):
    with suppress(SaysoError):
        list(read_texts(source))
    with suppress(SaysoError):
        dataset = read_dataset(source, *args, **keywords)
        json.dumps(check_dataset(dataset).to_dict(), ensure_ascii=False).encode()
        assert all(name.strip() for example in dataset.examples for _, name in example.labels)
        return dataset


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def fuzz(examples, least_read, *strategies):
    """Runs a function that returns what it read. A reader that refused everything would not pass."""

    def decorate(attempt):
        def test(folder):
            results = []

            @settings(max_examples=examples)
            @given(st.tuples(*strategies))
            def run(arguments):
                results.append(attempt(folder, *arguments))

            run()
            assert sum(result is not None for result in results) >= least_read * len(results)

        return test

    return decorate


@fuzz(400, 0.1, tables(), options, st.sampled_from([None, None, *SCHEMAS]), st.booleans())
def test_every_row_of_any_table_is_an_example_or_is_named(folder, rows, how, like, keep_all):
    path = save_csv(folder / "data.csv", rows)
    if dataset := read(path, how, like=like, keep_all=keep_all):
        texts = list(read_texts(path, how))
        kept = {example.text.strip() for example in dataset.examples}
        named = {row for each in dataset.findings for row in each.rows}
        named |= {each.row for each in texts if each.text.strip() in {texts[row].text.strip() for row in named}}
        assert all(each.text.strip() in kept or each.row in named for each in texts)
    return dataset


labelled_records = st.lists(
    st.fixed_dictionaries({"text": st.sampled_from(TEXTS), "label": st.sampled_from(CELLS) | documents}), min_size=1
)


@fuzz(200, 0.1, documents | labelled_records, options)
def test_any_json(folder, document, how):
    path = folder / "data.json"
    path.write_text(json.dumps(document))
    if not isinstance(document, str):
        read(document, how)
    return read(path, how)


@fuzz(200, 0.1, st.data())
def test_any_damage_to_a_text_file(folder, data):
    rows = table(fit=FIT, price=PRICE)
    path = folder / data.draw(st.sampled_from(["data.csv", "data.txt", "data.jsonl"]))
    if path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, records(rows))))
    else:
        save_csv(path, rows, data.draw(st.sampled_from(",;\t")), data.draw(st.sampled_from(["utf-8", "utf-16"])))
    content = bytearray(path.read_bytes())
    pieces = st.sampled_from([b'"', b"\n", b"\r", b",", b"\t", b"\0", b"\xff", b'sep="\n', b"sep=\r\n", b""])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.sampled_from([0, 1, 20, 1000]))] = data.draw(pieces)
    path.write_bytes(content)
    return read(path)


@fuzz(40, 0.1, st.data())
def test_any_damage_to_a_workbook(folder, data):
    path = folder / "data.xlsx"
    with zipfile.ZipFile(save_xlsx(io.BytesIO(), table(fit=FIT, price=PRICE))) as whole:
        parts = {name: bytearray(whole.read(name)) for name in whole.namelist()}
    part = parts[data.draw(st.sampled_from([name for name in parts if name.startswith("xl/") and "theme" not in name]))]
    start = data.draw(st.integers(0, len(part)))
    part[start : start + data.draw(st.integers(0, 9))] = data.draw(st.sampled_from([b"", b"9", b"<", b"ZZ"]))
    with zipfile.ZipFile(path, "w") as damaged:
        for name, content in parts.items():
            damaged.writestr(name, bytes(content))
    return read(path)
