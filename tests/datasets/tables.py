"""Tables for the readers' tests, and ways to save them."""

import csv
import json

import xlsxwriter

from sayso.tables.table import open_table

TEXTS = [
    "The zip broke after one week",
    "Lovely colour and very soft",
    "It arrived two weeks late",
    "Far too tight at the arms",
    "Good value for the money",
    "I would buy this one again",
]
CLASSES = ["billing", "outage"] * 3
FIT = ["positive", "", "negative", "", "positive", "neutral"]
PRICE = ["", "negative", "negative", "positive", "", ""]


def table(repeat=1, **columns):
    """Six rows, `repeat` times over, with a text of its own in each."""
    texts = [f"{text} ({turn})" if turn else text for turn in range(repeat) for text in TEXTS]
    cells = zip(texts, *(list(column) * repeat for column in columns.values()), strict=True)
    return [["text", *columns], *map(list, cells)]


def save_csv(path, rows, delimiter=",", encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter, **dialect).writerows(rows)
    return path


def save_xlsx(path, rows=None, **sheets):
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(path, options) as book:
        for title, cells in (sheets or {"Sheet1": rows}).items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(cells):
                for place, cell in enumerate(row):
                    (sheet.write_string if isinstance(cell, str) and cell else sheet.write)(number, place, cell)
    return path


def save_json(path, document):
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def cells_of(source, *options):
    with open_table(source, *options) as read:
        return [list(read.header), *(row.cells for row in read.rows)]


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def labels_in(dataset):
    """Each example's labels, written as "billing" or "fit=positive", in one string."""
    return [
        " ".join(sorted(f"{category}={name}" if category else name for category, name in example.labels))
        for example in dataset.examples
    ]


def finding(result, code):
    return next((each for each in result.findings if each.code == code), None)
