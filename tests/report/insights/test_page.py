"""The stand-alone page in a browser, and its downloads."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from playwright.sync_api import expect

from sayso.analysis.insights import find_insights
from sayso.errors import SaysoError
from sayso.report.insights.exports import export, pictures, workbook
from sayso.report.insights.page import MAX_TEXTS, check_page_size, insights_page
from tests.analysis.made_up import corpus_of, drop_to, reviews

ODD_NAME = '=1+1 </script><img src=x onerror="document.title=1">\x07'
PATIENCE = 60_000


@pytest.fixture(scope="module")
def insights():
    def renamed(one):
        product = one.columns["product"].replace("Coat", ODD_NAME)
        return replace(one, columns={**one.columns, "product": product, "stars": str(one.row % 5 + 1)})

    return find_insights(corpus_of(list(map(renamed, reviews(complaints=drop_to(0.8))))))


@pytest.fixture
def page(browser, insights, tmp_path):
    path = tmp_path / "insights.html"
    path.write_text(insights_page(insights, "reviews.csv"), encoding="utf-8")
    page, troubles = browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.url.startswith(("http", "ws")) and troubles.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert not troubles


def test_a_column_of_a_chart_leads_to_its_texts(page, insights):
    _, december = insights.problems[0].trend.points[-1]
    page.locator(".problem.first .trend a").last.click()
    texts = page.locator("#texts-list li")
    expect(texts).to_have_count(december.count, timeout=PATIENCE)
    assert set(texts.locator("mark").all_inner_texts()) == {"The quality is a let-down"}
    assert all("2026-12-" in note for note in texts.locator(".note").all_inner_texts())
    assert page.locator("img").count() == 0
    assert "</script><img" in page.locator("#texts-title").inner_text()


def test_each_number_opens_as_many_texts_as_it_counts(page):
    counts = page.evaluate(
        """async () => {
          const links = new Map([...document.querySelectorAll("a[data-count]")].map((a) => [a.hash, a]));
          const dialog = document.querySelector("dialog"), counts = [];
          for (const link of [...links.values()].filter((_, index) => index % 2 === 0)) {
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


def test_a_chart_is_saved_as_an_image(page):
    with page.expect_download() as download:
        page.locator(".problem.first").get_by_text("Save chart").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_workbook_keeps_names_as_text(insights):
    book = openpyxl.load_workbook(io.BytesIO(workbook(insights)))
    assert {"Problems", "Topics", "Trends", "Segments", "Ratings", "Phrases"} <= set(book.sheetnames)
    first = {heading.value: cell for heading, cell in zip(*book["Problems"][1:2], strict=True)}
    assert (first["Segment"].data_type, first["Segment"].value[:4]) == ("s", "=1+1")
    assert first["Count"].value == insights.problems[0].texts.count


def test_every_picture_is_well_formed(insights):
    roots = {ElementTree.fromstring(export(insights, name)[0]).tag for name in pictures(insights)}
    assert roots == {"{http://www.w3.org/2000/svg}svg"}


def test_refuses_more_texts_than_a_page_can_hold():
    with pytest.raises(SaysoError, match="xlsx= or json="):
        check_page_size(MAX_TEXTS + 1, 0)
