import sayso
from tests.tickets import tickets

MARKUP = "<img src=x onerror=alert(1)>\"'"


def test_users_text_stays_text_in_a_notebook(browser):
    rows, unseen = (
        [{"text": f"{one['text']} {MARKUP} {ending}", "label": MARKUP + one["label"]} for one in tickets()]
        for ending in ("", "again")
    )
    model, page = sayso.train(rows, preset="fast"), browser.new_page()
    predictions = model.predict([row["text"] for row in rows])
    for result in (predictions, sayso.check(rows), model.evaluate(unseen), sayso.compare(model, model, unseen)):
        page.set_content(result._repr_html_())
        assert MARKUP in page.locator("table").inner_text()
        assert page.locator("img").count() == 0
    assert "and 90 more" in predictions._repr_html_()

    page.set_content(model._repr_html_())
    assert MARKUP in page.frame_locator("iframe").locator("#breakdown").inner_text()
    assert page.locator("img, style").count() == 0


def test_the_insights_page_works_inside_its_frame(browser, reviews):
    page = browser.new_page()
    page.set_content(sayso.insights(reviews[:200], themes=False)._repr_html_())
    inside = page.frame_locator("iframe")
    inside.locator("a[href^='#texts-']").first.click()
    inside.locator("dialog[open] li").first.wait_for()
    assert any(text in inside.locator("dialog[open]").inner_text() for text in reviews["text"])
