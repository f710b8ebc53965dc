"""The whole job, as a person does it in Chromium."""

import re

import pytest
from playwright.sync_api import expect

PATIENCE_MS = 60_000
PASSWORD = "correct-horse-battery"


@pytest.fixture
def workspace(start_server):
    return start_server()


@pytest.fixture
def page(browser, workspace):
    """Signed in to the first account. Any error in the console, or request to another host, fails the test."""
    page, troubles = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(workspace.url) or troubles.append(request.url))
    page.goto(workspace.first_account_url)
    create_account(page, "analyst")
    yield page
    page.close()
    assert not troubles


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def create_account(page, name):
    page.get_by_label("User name").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create account")


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def train(page, number):
    open_tab(page, "Model History")
    press(page, "Train")
    press(page, "Start training")
    expect(page.get_by_label(f"Details of version {number}")).to_be_visible()


def test_from_the_first_account_to_a_second_version_deployed(page, workspace, sample):
    press(page, "New project")
    page.get_by_label("Title").fill("Clothing")
    press(page, "Create project")
    page.get_by_role("link", name="Upload a file").click()
    page.locator("[type=file]").set_input_files(sample)
    press(page, "Preview")
    press(page, "Add to the project")
    train(page, 1)

    page.get_by_label("Details of version 1").click()
    table = page.locator("#per-category table")
    expect(table).to_contain_text("Accuracy")
    assert page.locator("#metrics-label option").all_inner_texts() == ["ALL", "-2", "-1", "0", "1", "2"]
    page.locator("#metrics-label").select_option("-2")
    expect(table).not_to_contain_text("Accuracy")
    page.locator("[data-in-layer] td a:visible").first.click()
    expect(page.locator("#layer")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Deploy")

    [first] = workspace.api("GET", "/projects/clothing/rows?limit=1").json()["items"]
    row = f"/projects/clothing/rows/{first['id']}"
    workspace.wait_for(lambda: workspace.api("GET", row).json()["inference"])
    open_tab(page, "Dashboard")
    page.locator(".view-details").first.click()
    expect(page.locator("#layer .whole-text mark").first).to_be_visible()
    expect(page.locator("#layer td.num").first).to_have_text(re.compile(r"^[01]\.\d\d$"))
    page.keyboard.press("Escape")

    cell = page.locator("button.cell[data-question=price]").first
    cell.press("Enter")
    expect(page.locator("#picker")).to_be_visible()
    page.keyboard.type("-2\n")
    expect(cell).to_have_attribute("data-confirmed", "-2")
    assert {"category": "price", "label": "-2"} in workspace.api("GET", row).json()["labels"]

    train(page, 2)
    page.locator("#version-2").get_by_role("button", name="Deploy").click()
    expect(page.locator("#version-2")).to_contain_text("Deployed")
    press(page, "Compare")
    expect(page.get_by_role("heading", level=1)).to_contain_text("2")

    open_tab(page, "Inference")
    page.get_by_label("Texts, one a line").fill("Far too expensive. <img src=x onerror=alert(1)>")
    page.keyboard.press("Control+Enter")
    page.locator("#results .view-details").click()
    expect(page.locator("#layer")).to_contain_text("From version 2")
    assert page.locator("img[src=x]").count() == 0


def test_from_a_chart_to_its_texts_and_through_both_queues(page, workspace, sample):
    workspace.deployed_project("clothing", sample)
    pool = b"text\nThe hem came down in a week.\nSnug but wearable.\nCame early and cost little.\n"
    workspace.api("POST", "/projects/clothing/uploads", files={"file": ("new.csv", pool)}, data={"split": "unlabelled"})
    workspace.wait_for(
        lambda: all(job["status"] == "done" for job in workspace.api("GET", "/projects/clothing/jobs").json()["items"])
    )

    page.goto(f"{workspace.url}/projects/clothing/insights")
    page.locator("svg.trend a").last.click()
    expect(page.locator("#layer mark").first).to_be_visible()
    page.keyboard.press("Escape")

    open_tab(page, "Label next")
    press(page, "Choose texts to label")
    for waiting, key in (("3 waiting", "Enter"), ("2 waiting", "Escape")):
        expect(page.locator("#waiting")).to_have_text(waiting)
        page.wait_for_load_state()
        page.locator("#question :checked").first.press(key)
    expect(page.locator("#waiting")).to_have_text("1 waiting")
    assert len(workspace.api("GET", "/projects/clothing/rows?split=unlabelled").json()["items"]) == 2

    open_tab(page, "Likely mistakes")
    press(page, "Look for mistakes")
    waiting = int(page.locator("#waiting").inner_text().split()[0])
    for done, key in enumerate("ad", 1):
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.locator("#waiting")).to_have_text(f"{waiting - done} waiting")


def submit(page, action, nth=0, **fields):
    """Fill in the form that posts to this address, send it, and give the text of the page that follows."""
    form = page.locator(f"form[action$='{action}']").nth(nth)
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        (field.select_option if field.evaluate("one => one.tagName") == "SELECT" else field.fill)(value)
    with page.expect_navigation():
        form.locator("button").last.click()
        if page.locator("dialog[open]").count():
            page.locator("dialog[open] button").last.click()
    return page.locator("main").inner_text()


def test_settings_keys_files_and_undoing(page, browser, workspace, sample, review_archive):
    workspace.imported_project("clothing", review_archive)
    workspace.api("POST", "/projects/clothing/uploads", files={"file": ("reviews.csv", sample.read_bytes())})
    page.goto(f"{workspace.url}/projects/clothing/inference")
    page.locator("[type=file]").set_input_files(sample)
    press(page, "Label the file")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download 498 labelled rows").click()
    assert download.value.suggested_filename.endswith(".xlsx")

    open_tab(page, "Upload")
    assert "Undid the upload" in submit(page, "/undo")
    open_tab(page, "Settings")
    assert "Added the category" in submit(page, "/names", name="colour")
    assert "Renamed" in submit(page, "/rename", old="colour", new="색")
    assert "Nothing has changed yet" in submit(page, "/names/preview", old="색", new="quality")
    assert "Merged" in submit(page, "/names/merge")

    press(page, "Create a key")
    key = page.locator("#new-key").inner_text().strip()
    asking = {"json": {"texts": ["Too tight."]}, "headers": {"Authorization": f"Bearer {key}"}}
    workspace.api("POST", "/projects/clothing/predict", **asking)
    open_tab(page, "Settings")
    submit(page, "/revoke")
    workspace.api("POST", "/projects/clothing/predict", status=401, **asking)

    guest = browser.new_page()
    page.locator("form[action$='/invitations'] button").click()
    guest.goto(page.get_by_text("/join/").inner_text().strip())
    create_account(guest, "guest")
    expect(guest).to_have_url(f"{workspace.url}/projects/clothing")
    open_tab(page, "Settings")
    assert "Deleted" in submit(page, "/settings/delete", name="clothing")
