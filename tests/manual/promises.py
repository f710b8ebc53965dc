"""What each command of the manual must have done, judged from its own arguments. Each runs in the command's folder."""

import gzip
import json
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import openpyxl

import sayso
from sayso.datasets.categories import read_categories
from sayso.datasets.reader import read_texts
from sayso.predictions.reader import read_predictions
from sayso.schema import labels_of


def texts_of(path):
    return [example.text for example in read_texts(path)]


def demo(files, flags, printed):
    assert texts_of("sayso-demo/export.csv") == texts_of("sayso-demo/reviews.csv")
    assert all(category in printed for category in sayso.load("sayso-demo/model").schema.categories)


def check(files, flags, printed):
    assert all(category in printed for category in sayso.check(files[0]).counts)


def train(files, flags, printed):
    model = sayso.load(flags["--out"])
    if "--categories" in flags:
        assert set(model.schema.categories) == {one.name for one in read_categories(flags["--categories"])}
    else:
        assert model.metrics["headline"]["value"] > model.metrics["baseline"]["value"]
        assert any(map(model.has_seen, texts_of(files[-1])))
    assert any(one.labels for one in model.predict(texts_of(files[0])[:20]))


def predict(files, flags, printed):
    model = sayso.load(files[0])
    if "--out" in flags:
        _, written = read_predictions(flags["--out"])
        assert list(map(labels_of, written)) == list(map(labels_of, model.predict(texts_of(files[1]))))
    else:
        [answer] = map(json.loads, printed.splitlines())
        assert answer["labels"] == model.predict([answer["text"]])[0].to_dict()["labels"] != []
        assert bool(answer.get("scores")) == ("--scores" in flags)


def pick(files, flags, printed):
    picked = texts_of(flags["--out"])
    assert len(picked) == int(flags["--count"])
    assert set(picked) <= set(texts_of(files[1]))


def evaluate(files, flags, printed):
    figure = f"{100 * sayso.load(files[0]).evaluate(files[1]).headline.value:.1f}"
    assert figure in printed
    assert figure in Path(flags["--report"]).read_text(encoding="utf-8")


def compare(files, flags, printed):
    comparison = sayso.compare(*files)
    assert f"{100 * comparison.a.value:.1f}" in printed
    assert f"{100 * comparison.b.value:.1f}" in printed


def discover(files, flags, printed):
    names = [one.name for one in read_categories(flags["--out"])]
    assert len(names) > 2
    assert all(name.split()[0] in printed for name in names)


def insights(files, flags, printed):
    assert re.search(r"\d%", printed)
    if "--out" in flags:
        page = Path(flags["--out"]).read_text(encoding="utf-8")
        assert page.count('<details class="issue">') >= 3
        packed = gzip.decompress(b64decode(re.search(r'id="texts-data"[^>]*>([^<]*)', page)[1])).decode()
        quoted = {text for text, *_ in json.loads(packed)["texts"].values()}
        assert len(quoted) > 20 and quoted <= set(texts_of(files[0]))
    if "--xlsx" in flags:
        assert any(sheet.max_row > 2 for sheet in openpyxl.load_workbook(flags["--xlsx"]))
    if "--save-issues" in flags:
        assert all(one.name in printed for one in read_categories(flags["--save-issues"])[:1])
    if "--charts" in flags:
        charts = [ElementTree.parse(path).getroot() for path in Path(flags["--charts"]).glob("*.svg")]
        assert charts and all(map(len, charts))


def ask(files, flags, printed):
    data, *questions = files
    assert all(question in printed for question in questions)
    for path in (flags[flag] for flag in ("--out", "--to-check") if flag in flags):
        cells = {cell for row in openpyxl.load_workbook(path).active.values for cell in row}
        assert 0 < len(cells & set(texts_of(data))) < len(texts_of(data)) / 2
