"""Input past a limit is refused by the real command, under a cap on its memory and its processor time."""

import json
import resource
import zipfile

import psutil
import pytest

from sayso.datasets.reader import read_dataset
from sayso.schema import MAX_CATEGORIES, MAX_LABELS, MAX_TEXT_LENGTH
from sayso.tables.cells import MAX_COLUMNS, MAX_DEPTH
from sayso.tables.workbook_xml import MAX_UNPACKED_BYTES
from tests.datasets.tables import CLASSES, TEXTS, records, save_csv, save_json, save_xlsx, table


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + 300 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def with_a_text_of(length):
    return [*table(label=CLASSES), ["a" * length, "billing"]]


def with_classes(count):
    return [["text", "label"], *([f"This is text number {at}", f"class {at}"] for at in range(count))]


def with_categories(count, values=("positive", "negative")):
    rows = ([text, *(values[(at + place) % 2] for place in range(count))] for at, text in enumerate(TEXTS))
    return [["text", *(f"c{place}" for place in range(count))], *rows]


def with_mentions(count):
    return [["text", "category", "sentiment"], *([TEXTS[at % 6], f"c{at}", "positive"] for at in range(count))]


def endless_line(path):
    with path.open("wb") as file:
        file.write(b"text,label\n" + b"a" * 30 * MAX_TEXT_LENGTH)


def rewritten_workbook(path, member, chunks):
    with zipfile.ZipFile(save_xlsx(path.with_name("plain.xlsx"), table(label=CLASSES))) as plain:
        parts = {name: plain.read(name) for name in plain.namelist() if name != member}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, content in parts.items():
            book.writestr(name, content)
        with book.open(member, "w") as file:
            file.writelines(chunks)


def zip_bomb(path):
    rewritten_workbook(path, "xl/sharedStrings.xml", [b" " * 10**6] * (MAX_UNPACKED_BYTES // 10**6 + 1))


def entity_bomb(path):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    document = f'<!DOCTYPE sst [<!ENTITY e0 "ha">{entities}]><sst><si><t>&e9;</t></si></sst>'
    rewritten_workbook(path, "xl/sharedStrings.xml", [document.encode()])


def endless_row(path):
    start = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row>'
    rewritten_workbook(path, "xl/worksheets/sheet1.xml", [start, b"<c/>" * 10**7, b"</row></sheetData></worksheet>"])


def nested(depth):
    return lambda path: path.write_text('[{"text": "a b c d", "label": ' + "[" * depth + "]" * depth + "}]")


PAST_A_LIMIT = {
    "long-text.csv": (lambda path: save_csv(path, with_a_text_of(MAX_TEXT_LENGTH + 1)), "row 8: a text is longer"),
    "long-text.tsv": (lambda path: save_csv(path, with_a_text_of(5 * MAX_TEXT_LENGTH), "\t"), "row 8: a text is"),
    "long-text.json": (lambda path: save_json(path, records(with_a_text_of(MAX_TEXT_LENGTH + 1))), "1,000,000"),
    "endless-line.csv": (endless_line, "1,000,000"),
    "classes.csv": (lambda path: save_csv(path, with_classes(MAX_LABELS + 1)), "2,001 different labels"),
    "categories.csv": (lambda path: save_csv(path, with_categories(MAX_CATEGORIES + 1)), "301 categories"),
    "mentions.csv": (lambda path: save_csv(path, with_mentions(30_000)), "30,000 categories"),
    "wide.csv": (lambda path: save_csv(path, with_categories(MAX_COLUMNS - 1, ("ya", "nah"))), "9,999 categories"),
    "wide-flags.csv": (lambda path: save_csv(path, with_categories(MAX_COLUMNS - 1, "01")), "9,999 different labels"),
    "columns.csv": (lambda path: save_csv(path, with_categories(20 * MAX_COLUMNS, "01")), "10,000 columns"),
    "bomb.xlsx": (zip_bomb, "500 MB"),
    "endless-row.xlsx": (endless_row, "a row wider than a sheet"),
    "entities.xlsx": (entity_bomb, "damaged"),
    "deep.json": (nested(MAX_DEPTH + 1), "nested too deep"),
    "deeper.json": (nested(1_000_000), "nested too deep"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_is_refused(cli, tmp_path, name):
    write, message = PAST_A_LIMIT[name]
    write(tmp_path / name)
    assert message in cli("check", tmp_path / name, status=2, prepare=[cap]).stderr


def test_at_a_limit_is_read(tmp_path):
    def read(rows):
        return read_dataset(save_csv(tmp_path / "data.csv", rows))

    assert len(read(with_a_text_of(MAX_TEXT_LENGTH)).examples[-1].text) == MAX_TEXT_LENGTH
    assert len(read(with_classes(MAX_LABELS)).schema.labels) == MAX_LABELS
    assert len(read(with_categories(MAX_CATEGORIES)).schema.categories) == MAX_CATEGORIES


def test_stray_quotes_on_every_line_are_read_in_one_pass(cli, tmp_path):
    path = tmp_path / "data.tsv"
    path.write_text("label\ttext\n" + '12"\t"Too small for my hands\n' * 30_000)
    assert json.loads(cli("check", path, "--json", prepare=[cap]).stdout)["rows"] == 30_000


def test_a_far_off_cell_costs_no_memory(cli, tmp_path):
    rows = [*table(label=CLASSES), *[[]] * 200_000, [*[None] * 16_000, "stray"]]
    result = cli("check", save_xlsx(tmp_path / "data.xlsx", rows), "--json", prepare=[cap])
    assert json.loads(result.stdout)["rows"] == 6
