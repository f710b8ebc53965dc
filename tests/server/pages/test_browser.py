"""The whole job, as a person does it in Chromium."""

import json
import os
import re
import zipfile
from unittest import mock

import pytest
from playwright.sync_api import expect

from sayso.server.accounts.invitations import first_account_path
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.insights import stored
from sayso.training.options import can_finetune
from tests.encoders import save_tiny_encoder
from tests.server.pages.serving import Workspace, served
from tests.server.pages.test_issues import TAG, export  # noqa: F401
from tests.tickets import tickets

pytestmark = pytest.mark.slow

PATIENCE_MS = 60_000
PASSWORD = "correct-horse-battery"


@pytest.fixture(scope="module")
def address():
    # Django takes Playwright's event loop for one of its own, and would refuse every query.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), served() as url:
        yield url


@pytest.fixture
def workspace(address, transactional_db):
    server = Workspace(address)
    yield server
    server.stop()


@pytest.fixture
def visitor(browser, workspace):
    """Any error in the console, or request to another host, fails the test."""
    page, troubles = browser.new_page(viewport={"width": 1400, "height": 900}, reduced_motion="reduce"), []
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.troubles = troubles
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(workspace.url) or troubles.append(request.url))
    yield page
    page.close()
    assert not troubles


@pytest.fixture
def page(visitor, workspace, ann):
    """Signed in as the administrator."""
    visitor.context.add_cookies(
        [{"name": name, "value": one.value, "url": workspace.url} for name, one in ann.cookies.items()]
    )
    return visitor


@pytest.fixture
def clothing(workspace, seed_sample, monkeypatch):
    """The address of the sample's project, with its model deployed. Its issues are not looked for."""
    monkeypatch.setattr(stored, "with_groups", lambda _, insights, *__: (insights, None))
    seed_sample()
    queue.work_waiting.set()
    wait_for_jobs(workspace)
    return f"{workspace.url}/projects/sample"


def wait_for_jobs(workspace):
    workspace.wait_for(lambda: not Job.objects.exclude(status="done").exists())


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


def test_from_the_first_account_to_a_second_version_deployed(visitor, workspace, sample):
    page = visitor
    page.goto(workspace.url + first_account_path())
    create_account(page, "analyst")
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


def test_from_a_chart_to_its_texts_and_through_both_queues(page, workspace, clothing):
    pool = b"text\nThe hem came down in a week.\nSnug but wearable.\nCame early and cost little.\n"
    workspace.api("POST", "/projects/sample/uploads", files={"file": ("new.csv", pool)}, data={"split": "unlabelled"})
    wait_for_jobs(workspace)

    page.goto(f"{clothing}/insights")
    page.locator("#trends > summary").click()
    page.locator("#trends svg a").last.click()
    expect(page.locator("#layer mark").first).to_be_visible()
    page.keyboard.press("Escape")

    open_tab(page, "Label next")
    press(page, "Choose texts to label")
    for waiting, key in (("3 waiting", "Enter"), ("2 waiting", "PageDown")):
        expect(page.locator("#waiting")).to_have_text(waiting)
        page.wait_for_load_state()
        page.locator("#question :checked").first.press(key)
    expect(page.locator("#waiting")).to_have_text("1 waiting")
    assert len(workspace.api("GET", "/projects/sample/rows?split=unlabelled").json()["items"]) == 2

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


def project_of(workspace, name, labelled, unlabelled="", **form):
    """A project with the rows of two CSV files, and a function that gives the labels of the text with these words."""
    workspace.api("POST", "/projects", json={"name": name})
    for content, split in ((labelled, "train"), (unlabelled, "unlabelled")):
        if content:
            sent = {"files": {"file": ("rows.csv", content)}, "data": {"split": split, **form}}
            workspace.api("POST", f"/projects/{name}/uploads", **sent)

    def labels_of(text):
        [row] = workspace.api("GET", f"/projects/{name}/rows", params={"search": text}).json()["items"]
        return sorted(label["label"] for label in row["labels"])

    return labels_of


def first_in_label_next(page, workspace, name):
    page.goto(f"{workspace.url}/projects/{name}/label-next")
    press(page, "Choose texts to label")
    expect(page.locator("#find-label")).to_be_focused()
    return page.locator("blockquote").inner_text()


def test_typing_in_label_next_saves_only_what_was_meant(page, workspace):
    pool, box = "text\nHow do I add money\nMy card is gone\nWhere is the parcel\n", page.locator("#find-label")
    labels_of = project_of(workspace, "one", "text,label\nIt failed,top up failed\nIt is lost,lost card\n", pool)
    first = first_in_label_next(page, workspace, "one")
    box.press_sequentially("parcel\n\n")
    expect(page.locator("#toast")).to_contain_text("No label is like “parcel”")
    page.keyboard.press("Escape")
    expect(box).to_have_value("")
    box.press("Escape")
    box.press_sequentially("top up\n")
    expect(box).to_have_value("top up failed")
    assert (labels_of(first), page.locator("#waiting").inner_text()) == ([], "3 waiting")
    box.fill("top up")
    page.locator("#new-label").click()
    expect(page.locator("#waiting")).to_have_text("2 waiting")
    assert labels_of(first) == ["top up"]
    page.wait_for_load_state()
    box.press("PageUp")
    expect(page.locator("blockquote")).to_have_text(first)
    page.wait_for_load_state()
    with page.expect_navigation():
        box.press_sequentially("lsot crad\n\n")
    assert labels_of(first) == ["lost card"]

    labels_of = project_of(workspace, "several", "text,label\nIt failed,bug|crash\nIt is lost,idea\n", pool)
    first = first_in_label_next(page, workspace, "several")
    with page.expect_navigation():
        box.press_sequentially("bug\nbug\nidea\n\n")
    assert labels_of(first) == ["bug", "idea"]


def test_a_changed_answer_in_label_next_is_not_dropped_unawares(page, workspace):
    pool = "text\nToo tight\nToo dear\n"
    for name, rows, key in [
        ("classes", "text,label\nIt failed,bug\nIt is lost,card\n", "ArrowDown"),
        ("reviews", "text,fit,price\nSnug,positive,\nCostly,,negative\n", "ArrowRight"),
    ]:
        labels_of = project_of(workspace, name, rows, pool)
        page.goto(f"{workspace.url}/projects/{name}/label-next")
        press(page, "Choose texts to label")
        expect(page.locator("#question :focus")).to_be_visible()
        text = page.locator("blockquote").inner_text()
        page.keyboard.press(key)
        chosen = page.locator("#question :checked").first.input_value()
        page.keyboard.press("Escape")
        page.keyboard.press("PageDown")
        expect(page.locator("#toast")).to_contain_text("not saved")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert labels_of(text) == [chosen]


def test_a_redraw_wipes_nothing_that_was_typed_or_chosen(page, clothing):
    def end_a_job():
        page.evaluate("htmx.trigger(document.body, 'job-ended')")
        expect(page.locator(".htmx-request")).to_have_count(0)

    def redraw(part):
        page.locator(part).evaluate("part => part.classList.add('before')")
        end_a_job()
        expect(page.locator(".before")).to_have_count(0)

    page.goto(f"{clothing}/insights")
    press(page, "Columns")
    page.get_by_label("Order in dates").select_option("dmy")
    end_a_job()
    expect(page.get_by_role("dialog").get_by_label("Order in dates")).to_have_value("dmy")
    page.keyboard.press("Escape")
    press(page, "Filter")
    page.locator("[name=start]").fill("2026-01-31")
    page.keyboard.press("Escape")
    redraw("#live")
    expect(page.locator("[name=start]")).to_have_value("2026-01-31")

    open_tab(page, "Dashboard")
    page.locator("#pick-all").check()
    page.locator(".pick-row").first.uncheck()
    redraw("#listing")
    expect(page.locator(".pick-row:checked")).to_have_count(49)

    open_tab(page, "Settings")
    page.get_by_label("by its user name").fill("half a na")
    press(page, "Make a link")
    expect(page.locator("#new-link")).to_be_visible()
    expect(page.get_by_label("by its user name")).to_have_value("half a na")
    page.locator("#keys [name=name]").fill("The website")
    press(page, "Create a key")
    expect(page.locator("#new-key")).to_be_visible()
    expect(page.locator("#keys [name=name]")).to_have_value("")


def test_inference_shows_what_is_true_now(page, workspace, review_archive):
    project = workspace.imported_project("clothing", review_archive)
    page.goto(f"{workspace.url}{project}/inference")
    box, results = page.get_by_label("Texts, one a line"), page.locator("#results")

    def predict(version):
        box.press("Control+Enter")
        expect(results).to_contain_text(f"from version {version}")

    box.fill("Too tight.")
    predict(1)
    box.fill("Too dear.")
    expect(results).to_be_empty()
    workspace.api("POST", f"{project}/import", files={"file": review_archive})
    workspace.api("POST", f"{project}/models/2/deploy")
    predict(2)
    expect(page.locator("#crumb")).to_contain_text("Version 2 deployed")
    page.locator("[name=version]").first.select_option("1")
    expect(results).to_be_empty()
    predict(1)
    workspace.api("DELETE", f"{project}/models/1")
    box.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("version")
    expect(results).to_be_empty()
    page.troubles[:] = [one for one in page.troubles if "404" not in str(one)]


def test_the_dashboard_shows_what_is_so_and_pages_fit_their_window(page, workspace):
    categories = "ambience,service,restaurant,miscellaneous,presentation"
    rows = f"text,{categories}\nRude staff,positive,very negative,negative,neutral,positive\nCalm,neutral,positive,,,\n"
    labels_of = project_of(workspace, "food", rows, label_column=categories.split(","))
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{workspace.url}/projects/food")
    spills = """all => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length"""
    assert page.locator(".rows .cell, .rows th, html").evaluate_all(spills) == 0
    assert page.locator("th.question > b").evaluate_all("all => new Set(all.map((one) => one.offsetHeight)).size") == 1

    side = page.locator("select.split").first
    side.select_option("test")
    expect(page.locator("#sizes")).to_contain_text("1 to test with")
    page.context.set_offline(True)
    side.select_option("train")
    expect(page.locator("#toast")).to_contain_text("nothing was saved")
    expect(side).to_have_value("test")
    page.context.set_offline(False)

    [first] = workspace.api("GET", "/projects/food/rows?limit=1").json()["items"]
    workspace.api("PATCH", f"/projects/food/rows/{first['id']}", json={"categories": {"ambience": "negative"}})
    cell = page.locator("button.cell[data-question=ambience]").first
    cell.press("Delete")
    expect(page.locator("#toast")).to_contain_text("set ambience to negative")
    expect(cell).to_have_attribute("data-confirmed", "negative")
    cell.press("Delete")
    expect(cell).to_have_attribute("data-confirmed", "NONE")
    with page.expect_navigation():
        page.keyboard.press("u")
    expect(cell).to_have_attribute("data-confirmed", "negative")
    page.locator(".view-details").first.click()
    expect(page.locator("#history tbody tr")).to_have_count(5)
    page.troubles[:] = [one for one in page.troubles if not re.search("DISCONNECTED|409|htmx:(send|after)", str(one))]

    page.goto(f"{workspace.url}/projects/food/uploads")
    page.locator("[type=file]").set_input_files(
        {"name": "more.csv", "mimeType": "text/csv", "buffer": rows.replace("Calm", "Quiet").encode()}
    )
    press(page, "Preview")
    page.get_by_text("More ways to read it").click()
    page.get_by_label("Encoding").fill("utf-8")
    page.locator("#add").click(delay=500)  # leaving the field refreshes the preview while the button is held
    expect(page.locator("main")).to_contain_text("Added 1 text")
    assert labels_of("Quiet") == ["neutral", "positive"]

    workspace.api("POST", "/projects/food/keys", json={"name": "The restaurant's own website"})
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("/projects/food/settings", "/administration"):
        page.goto(workspace.url + path)
        assert page.locator("html").evaluate_all(spills) == 0, path


@pytest.mark.skipif(not can_finetune(), reason="needs the finetune extra")
def test_a_fine_tuned_model_is_trained_stopped_downloaded_and_imported(page, workspace, sample, tmp_path, monkeypatch):
    encoder = save_tiny_encoder(tmp_path / "encoder", sample)
    monkeypatch.setattr("sayso.engines.finetuned.trainer.choose_encoder", lambda *_: str(encoder))
    # Enough rows to be fine-tuned on.
    goods = ("hat", "coat", "belt", "sock", "boot", "scarf", "glove", "shirt", "skirt", "dress", "tie", "bag", "vest")
    rows = "text,label\n" + "".join(f'"{one["text"]}",{one["label"]}\n' for one in tickets(billing=12, login=12))
    rows += "".join(f"{good} {number},{good}\n" for good in goods for number in range(25))
    project_of(workspace, "tickets", rows)
    page.goto(f"{workspace.url}/projects/tickets/models")

    def start(number):
        press(page, "Train")
        page.get_by_text("Balanced", exact=True).click()
        press(page, "Start training")
        expect(page.locator(f"#version-{number} .tag")).to_have_text("Training")

    workspace.may_work.clear()
    start(1)
    press(page, "Stop version 1")
    expect(page.locator("#version-1 .tag")).to_have_text("Stopped")
    workspace.may_work.set()
    start(2)
    expect(page.locator("#version-2 .tag")).not_to_have_text("Training", timeout=10 * PATIENCE_MS)
    with page.expect_download() as download:
        page.get_by_label("Download version 2").click()
    download.value.save_as(archive := tmp_path / "model.zip")
    assert "encoder" in json.loads(zipfile.ZipFile(archive).read("model.json"))["engines"]

    press(page, "Import")
    page.locator("#import [type=file]").set_input_files(archive)
    press(page, "Import the model")
    expect(page.locator("#version-3")).to_contain_text("balanced, imported")
    asking = ({"texts": ["My invoice is wrong"], "version": number} for number in (2, 3))
    trained, imported = (
        workspace.api("POST", "/projects/tickets/predict", json=one).json()["predictions"] for one in asking
    )
    assert imported == trained and trained[0]["labels"][0]["label"] == "billing"


def test_a_preview_that_was_left_goes_on_with_what_was_chosen(page, workspace):
    page.goto(workspace.url)
    rows = "".join(f"Ticket number {n},{('billing', 'outage')[n % 2]}\n" for n in range(27))
    press(page, "New project")
    page.get_by_label("Title").fill("Tickets")
    press(page, "Create project")
    open_tab(page, "Upload")
    page.locator("[type=file]").set_input_files(
        {"name": "tickets.csv", "mimeType": "text/csv", "buffer": f"text,label\n{rows}".encode()}
    )
    page.locator("[name=split][value=test]").check()
    press(page, "Preview")
    page.get_by_label("Order in dates").select_option("mdy")
    page.wait_for_url("**date_order=mdy**")

    open_tab(page, "Upload")
    page.get_by_role("link", name="Continue").click()
    assert [page.locator(field).input_value() for field in ("#split", "#date-order")] == ["test", "mdy"]
    press(page, "Add to the project")
    page.goto(f"{page.url}?split=test")
    expect(page.locator("main")).to_contain_text("Ticket number 26")


def _width(counted):
    low, high = map(int, re.findall(r"\d+", counted.locator(".range").first.inner_text()))
    return high - low


def test_three_clicks_to_an_issue_and_ten_keys_to_a_narrower_range(page, workspace, export):  # noqa: F811
    page.goto(workspace.url)
    page.get_by_label("Choose a file").set_input_files(export)
    expect(page.locator("#rating_column")).to_contain_text("Found: stars")
    press(page, "Add to the project")
    named = page.locator("#issues details.issue", has=page.locator("bdi", has_text="ecurity tag"))
    issue = named.filter(has_text="Check 10").first  # the categories stand there until the issues are counted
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
