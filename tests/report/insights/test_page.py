"""The stand-alone page in a browser, and the files that go with it."""

import base64
import gzip
import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pypdfium2
import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from sayso.analysis.insights import find_insights
from sayso.analysis.problems.issues import with_issues
from sayso.errors import SaysoError
from sayso.groups.checks import Kind
from sayso.report.insights.exports import export, pictures, workbook
from sayso.report.insights.fragment import insights_fragment, issue_fragment
from sayso.report.insights.page import MAX_TEXTS, check_page_size, insights_page
from tests.analysis.made_up import REVIEWS, corpus_of, drop_to, issue_of, prediction, reviews

ODD_NAME = '=1+1 </script><img src=x onerror="document.title=1">\x07'
PATIENCE = 60_000


@pytest.fixture(scope="module")
def insights():
    """Forty issues, with requests and praise, and names as long as real ones."""

    def renamed(one):
        product = one.columns["product"].replace("Coat", ODD_NAME)
        columns = {**one.columns, "product": product, "stars": str(one.row % 5 + 1)}
        return replace(one, text=f"{one.text} Item {one.row % 50} went wrong, in order #{one.row}#", columns=columns)

    rows = list(map(renamed, reviews(count=1500, complaints=drop_to(0.9))))
    issues = [issue_of(rows, f"The {name} is a let-down") for name in REVIEWS.categories]
    for at, kind in enumerate([Kind.COMPLAINT] * 35 + [Kind.REQUEST] * 7 + [Kind.PRAISE] * 8):
        issues.append(issue_of(rows, f"Item {at} went wrong", f"Something was said of item {at}", kind))
    return with_issues(find_insights(corpus_of(rows)), issues)


@pytest.fixture
def opened(browser, insights, tmp_path):
    page, troubles = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.url.startswith(("http", "ws")) and troubles.append(request.url))

    def open_page(**options):
        (path := tmp_path / "insights.html").write_text(insights_page(insights, "a.csv", **options), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not troubles


def all_that_is_in(page):
    packed = re.search(r'id="texts-data"[^>]*>([^<]*)', page)[1]
    return page.replace(packed, json.dumps(json.loads(gzip.decompress(base64.b64decode(packed))), ensure_ascii=False))


def test_it_fits_one_screen_two_sheets_and_a_phone(opened):
    page = opened()
    assert 100 < len(page.inner_text("body").split()) < 300
    for part in ("#summary", "#issues", "#ratings", "#requests"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 800, part
    for paper in ("A4", "Letter"):
        sheets = pypdfium2.PdfDocument(page.pdf(format=paper))
        assert len(sheets) <= 2
        assert "Item 0 went wrong" in "".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    page.set_viewport_size({"width": 375, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("img").count() == 0


def test_an_issue_opens_on_its_quotes_and_says_how_many_of_its_texts_the_page_holds(opened, insights):
    page, largest = opened(), insights.ranked(Kind.COMPLAINT)[0]
    first = page.locator("#issues .issue").first
    expect(first.locator(".quotes")).to_be_hidden()
    first.locator("summary").click()
    assert first.locator(".quotes li").all_inner_texts() == [largest.issue.name]
    first.get_by_text("Read the texts").click()
    expect(page.locator("#texts-count")).to_contain_text(f"of {largest.texts.count} texts. The rest", timeout=PATIENCE)
    assert set(page.locator("#texts-list mark").all_inner_texts()) == {largest.issue.name}


def test_with_all_texts_each_number_opens_as_many_as_it_counts(opened):
    counts = opened(all_texts=True).evaluate(
        """async () => {
          const links = new Map([...document.querySelectorAll("a[data-count]")].map((a) => [a.hash, a]));
          const dialog = document.querySelector("dialog"), counts = [];
          for (const link of [...links.values()].filter((_, index) => index % 3 === 0)) {
            link.click();
            while (!dialog.open) await new Promise((resolve) => setTimeout(resolve));
            const opened = parseInt(document.querySelector("#texts-count").textContent.replace(",", ""));
            counts.push([Number(link.dataset.count), opened]);
            dialog.close();
          }
          return counts;
        }"""
    )
    assert len(counts) > 30
    assert [opened for _, opened in counts] == [counted for counted, _ in counts]


@pytest.mark.parametrize(("all_texts", "held"), [(False, 200), (True, 1500)])
def test_the_page_holds_two_hundred_texts_unless_it_is_asked_for_all(insights, all_texts, held):
    content = all_that_is_in(insights_page(insights, "a.csv", all_texts=all_texts))
    assert len(set(re.findall(r"order #(\d+)#", content))) == held


def test_private_details_are_masked_in_the_page_the_workbook_and_the_charts():
    words = "Nobody answers annabel.roe@example.com or +44 20 7946 0958"
    rows = [
        prediction(at, ("delivery", "negative", words), product=("annabel@example.com", "Hat")[at % 2])
        for at in range(20)
    ]
    # The second issue's phrase ends in the middle of the number.
    found = with_issues(find_insights(corpus_of(rows)), [issue_of(rows, words), issue_of(rows, words[:-5], "Cut")])
    cells = [
        cell for sheet in openpyxl.load_workbook(io.BytesIO(workbook(found))) for row in sheet.values for cell in row
    ]
    page = all_that_is_in(insights_page(found, "a.csv", all_texts=True))
    for content in (page, str(cells), pictures(found)["issues.svg"]()):
        assert "•••" in content
        assert "annabel" not in content and "7946" not in content


def test_a_workspace_has_its_own_controls_and_a_models_answers_are_marked(insights):
    one = replace(insights.issues[0], issue=replace(insights.issues[0].issue, model_checked=12))
    controls = {"issue_control": lambda one: Markup("<button>Check {}</button>").format(one.issue.name)}
    whole = insights_fragment(insights, lambda _: "/texts?row=020794609581", ask_control=Markup("<form>"), **controls)
    assert (whole.count("<button>Check"), whole.count("<form>")) == (len(insights.issues), 1)
    assert "/texts?row=020794609581" in whole
    alone = issue_fragment(insights, one, lambda _: None, **controls)
    assert "<button>Check The fit" in alone
    assert "12 texts model-labelled" in alone and "People have checked" not in alone


def test_the_workbook_keeps_names_as_text(insights):
    book = openpyxl.load_workbook(io.BytesIO(workbook(insights)))
    assert {"Issues", "Requests", "Praise", "Problems", "Topics", "Trends", "Segments"} <= set(book.sheetnames)
    first = {heading.value: cell.value for heading, cell in zip(*book["Issues"][1:2], strict=True)}
    largest = insights.ranked(Kind.COMPLAINT)[0]
    assert (first["Count"], first["Low"], first["High"]) == (largest.texts.count, largest.low, largest.high)
    assert {cell.data_type for cell in book["Segments"]["B"] if cell.value.startswith("=1+1")} == {"s"}


def test_every_picture_is_well_formed(insights):
    roots = {ElementTree.fromstring(export(insights, name)[0]).tag for name in pictures(insights)}
    assert roots == {"{http://www.w3.org/2000/svg}svg"}


def test_refuses_more_texts_than_a_page_can_hold():
    with pytest.raises(SaysoError, match="all_texts="):
        check_page_size(MAX_TEXTS + 1, 0)
