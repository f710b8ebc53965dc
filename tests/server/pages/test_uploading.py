"""The preview of an upload, in Chromium."""

from playwright.sync_api import expect

from tests.server.pages.test_browser import open_tab, page, press, workspace  # noqa: F401


def test_a_preview_that_was_left_goes_on_with_what_was_chosen(page):  # noqa: F811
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
