"""From a raw export to a measured model, in Chromium."""

import csv
import random

from playwright.sync_api import expect

from tests.server.pages.test_browser import page, press, workspace  # noqa: F401


def test_from_a_raw_export_to_insights_and_a_measured_model(page, workspace, sample, tmp_path):  # noqa: F811
    rows = random.Random(0).sample(list(csv.reader(sample.read_text(encoding="utf-8").splitlines()))[1:], 80)
    with (export := tmp_path / "export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("product", "stars", "review"), *(row[1:4] for row in rows)])
    press(page, "New project")
    page.get_by_label("Title").fill("Shop")
    press(page, "Create project")
    page.get_by_role("link", name="Upload a file").click()
    page.locator("[type=file]").set_input_files(export)
    press(page, "Preview")
    press(page, "Add to the project")

    expect(page.locator(".proposals .found li").first).to_be_visible()
    names = [field.input_value() for field in page.locator(".proposals .name").all()]
    page.locator("[name=name0]").fill("renamed")
    page.locator("[name=choice1]").select_option("0")
    page.locator("[name=choice2]").select_option("drop")
    page.get_by_label("Add your own").fill("zips: a zip that sticks or breaks")
    press(page, "Get first insights")

    expect(page.locator("#summary")).to_contain_text("uncorrected counts")
    expect(page.locator(".masthead")).to_contain_text("Not yet measured")
    assert workspace.api("GET", "/projects/shop").json()["categories"] == ["renamed", *names[3:], "zips"]
    press(page, "Label 30 to measure and improve this")
    expect(page.locator("#question :focus")).to_be_attached()
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    expect(page.locator("#waiting")).to_contain_text("1 of 30 checked")
    for item in workspace.api("GET", "/projects/shop/queues/random").json()["items"]:
        workspace.api("POST", f"/projects/shop/queue-items/{item['id']}/accept")
    page.reload()
    press(page, "Train again and deploy")

    expect(page.locator(".masthead")).to_contain_text("Version 2 deployed")
    expect(page.locator("#summary")).to_contain_text("30 labelled texts that were held out")
    expect(page.locator("body")).not_to_contain_text("yet measured")
