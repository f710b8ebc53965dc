"""Evidence, heat maps and charts."""

import re
from html import unescape
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from sayso.metrics.counts import Confusion
from sayso.report.charts import Point, Series, line_chart
from sayso.report.confusion import confused_pairs, confusion_map
from sayso.report.evidence import highlighted
from sayso.schema import Evidence

SVG = "{http://www.w3.org/2000/svg}"


def visible(html):
    return unescape(re.sub(r"<[^>]*>", "", str(html)))


def words(html):
    return visible(str(html).replace("</", " </")).split()


@given(st.text("ab <&>\"'好😀", max_size=20), st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), max_size=4))
def test_highlighting_keeps_the_text_and_marks_exactly_the_spans(text, spans):
    html = str(highlighted(text, [Evidence(start, end, "") for start, end in spans]))
    marked = "".join(letter for at, letter in enumerate(text) if any(start <= at < end for start, end in spans))
    assert visible(html) == text
    assert visible("".join(re.findall("<mark>(.*?)</mark>", html))) == marked


def test_a_long_text_is_cut_down_to_its_strongest_evidence():
    text = "fine " * 1000 + "too dear" + " fine" * 1000
    html = highlighted(text, [Evidence(5000, 5008, "too dear"), Evidence(0, 4, "fine")], limit=100)
    assert re.findall("<mark>(.*?)</mark>", html) == ["too dear"]
    assert re.fullmatch("… .{100} …", visible(html))


def test_a_cell_leads_to_its_texts_and_an_empty_one_nowhere():
    confusion = Confusion(["-1", "-2", "NONE"], [[5, 2, 0], [0, 0, 0], [0, 0, 9]])
    html = confusion_map(confusion, order=["-2", "-1"], link=lambda true, predicted: f"/{true}/{predicted}")
    assert re.findall(r'href="(.*?)">(\d+)', html) == [("/-1/-2", "2"), ("/-1/-1", "5"), ("/NONE/NONE", "9")]


def test_a_large_map_shows_the_labels_most_mixed_up_and_loses_no_text_of_theirs():
    matrix = [[10 * (true == predicted) for predicted in range(50)] for true in range(50)]
    matrix[40][45], matrix[40][7] = 6, 1
    confusion = Confusion([f"c{index}" for index in range(50)], matrix)
    cells = words(confusion_map(confusion, size=2))
    assert cells[cells.index("True") + 1 :][:8] == ["c40", "10", "6", "1", "c45", "·", "10", "·"]
    assert words(confused_pairs(confusion))[-8:] == ["c40", "c45", "6", "35.3%", "c40", "c7", "1", "5.9%"]


def test_a_map_shows_the_whole_scale():
    cells = words(confusion_map(Confusion(["NONE"], [[4]]), order=["bad"]))
    assert " ".join(cells) == "Predicted bad Not mentioned True bad · · Not mentioned · 4"


@given(st.lists(st.tuples(st.integers(0, 10**6), st.floats(-1, 1)), min_size=1, max_size=8))
def test_every_point_lies_inside_the_chart(points):
    chart = line_chart([Series("<a>", [Point(x, y) for x, y in points])], title='"<t>', width=400, height=200)
    dots = list(ElementTree.fromstring(chart).iter(f"{SVG}circle"))
    assert len(dots) == len(points)
    assert all(0 < float(dot.get("cx")) < 400 and 0 < float(dot.get("cy")) < 200 for dot in dots)
