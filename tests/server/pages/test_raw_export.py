"""From a raw export to a checked issue, in Chromium."""

import re

from playwright.sync_api import expect

from tests.server.pages.test_browser import page, press, workspace  # noqa: F401
from tests.server.pages.test_issues import TAG, export  # noqa: F401


def _width(counted):
    low, high = map(int, re.findall(r"\d+", counted.locator(".range").first.inner_text()))
    return high - low


def test_three_clicks_to_an_issue_and_ten_keys_to_a_narrower_range(page, workspace, export):  # noqa: F811
    page.get_by_label("Choose a file").set_input_files(export)
    expect(page.locator("#rating_column")).to_contain_text("Found: stars")
    press(page, "Add to the project")
    issue = page.locator("#issues details.issue", has=page.locator("bdi", has_text="ecurity tag")).first
    expect(issue).to_be_visible()

    before = _width(issue)
    issue.locator("summary").click()
    issue.get_by_role("link", name="Check 10").click()
    for number in range(1, 11):
        expect(page.locator("#place")).to_have_text(f"{number} of 10")
        expect(page.locator("#check mark")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("y" if TAG in page.locator(".to-check").inner_text() else "n")
    expect(page.locator(".answer")).to_contain_text("People have checked 10 texts")
    assert _width(page.locator(".answer")) < before

    page.get_by_role("searchbox").fill("the rocket exploded on the launch pad")
    page.keyboard.press("Enter")
    expect(page.locator(".answer .figure")).to_have_text("0 texts")
