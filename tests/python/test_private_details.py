"""What is made to be passed on holds no private details."""

import sayso
from tests.tickets import tickets

ADDRESS, PHONE = "annabel.roe@example.com", "+44 20 7946 0958"


def holds_details(shown):
    return "annabel" in shown or "20 7946" in shown


def test_a_model_and_its_displays_hide_private_details(tmp_path):
    rows = tickets()
    for row in rows[:40:4]:
        row["label"] = rows[-1]["label"]
    # A finding cuts its quotes short, in the middle of this address.
    rows = [{**row, "text": f"{PHONE} or else {ADDRESS} {row['text']}"} for row in rows]
    rows += [rows[1], {**rows[2], "label": rows[0]["label"]}]
    model = sayso.train(rows, preset="fast")
    model.save(tmp_path / "model")
    predictions = model.predict([rows[0]["text"]])
    stored = [(tmp_path / "model" / name).read_text(encoding="utf-8") for name in ("report.html", "model.json")]
    shown = [predictions._repr_html_(), sayso.check(rows, mistakes=True)._repr_html_()]
    assert "most confident mistakes" in stored[0]
    for page in stored + shown:
        assert "•••" in page or "\\u2022" in page
        assert not holds_details(page)
    assert holds_details(predictions[0].text)
