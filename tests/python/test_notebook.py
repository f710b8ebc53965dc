import sayso
from tests.tickets import tickets

MARKUP = "<img src=x onerror=alert(1)>\"'"


def framed(page, result, folder):
    """A notebook has an address of its own, against which the frame's links must not be resolved."""
    (folder / "notebook.html").write_text(f'<meta charset="utf-8">{result._repr_html_()}', encoding="utf-8")
    page.goto((folder / "notebook.html").as_uri())
    return page.frame_locator("iframe")


def test_users_text_stays_text_in_a_notebook(browser, tmp_path):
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

    inside = framed(page, model, tmp_path)
    assert inside.locator("nav a").first.evaluate("link => link.href") == "about:srcdoc#summary"
    assert MARKUP in inside.locator("#breakdown").inner_text()
    assert page.locator("img, style").count() == 0


def test_the_insights_page_works_inside_its_frame(browser, reviews, tmp_path):
    inside = framed(browser.new_page(), sayso.insights(reviews[:200], themes=False), tmp_path)
    inside.locator("#issues summary").first.click()
    inside.locator("a[href^='#texts-']").first.click()
    inside.locator("dialog[open] li").first.wait_for()
    assert any(text in inside.locator("dialog[open]").inner_text() for text in reviews["text"])
