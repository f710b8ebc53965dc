import json
import re

import pytest

import sayso
from tests.tickets import tickets


def finding(findings, code):
    [found] = [one for one in findings if one["code"] == code]
    return found


def findings_of(rows):
    return sayso.check(rows).to_dict()["findings"]


def test_clean_data_has_no_findings():
    assert findings_of(tickets()) == []


def test_skew_starts_above_ten_to_one_and_says_how_many_to_add_or_drop():
    assert findings_of(tickets(billing=100, login=10)) == []
    skew = finding(findings_of(tickets(billing=125, login=10)), "skew")
    assert "12.5:1" in skew["message"]
    assert 'add 3 to "login", or drop 25 from "billing"' in skew["message"]
    assert skew["rows"] == list(range(125, 135))


def test_skew_among_a_categorys_sentiments_leaves_none_aside():
    def reviews(good):
        cells = ["1"] * good + ["-1"] * 10 + [""] * 200
        return [{"text": f"Review number {row}", "fit": fit, "price": str(row % 2)} for row, fit in enumerate(cells)]

    assert "skew" not in {one["code"] for one in findings_of(reviews(100))}
    assert 'In "fit"' in finding(findings_of(reviews(101)), "skew")["message"]


def test_a_rare_label_says_what_it_needs_and_what_it_may_be_a_typo_for():
    rows = [*tickets(), {"text": "The invoice has the wrong address", "label": "biling"}]
    message = finding(findings_of(rows), "rare-label")["message"]
    assert "needs 9 more" in message
    assert '"biling" for "billing"' in message


def test_rare_labels_that_are_not_listed_are_counted_apart_from_examples():
    rare = [{"text": f"Question {row} about {name}", "label": name} for name in "abcdefghijk" for row in range(3)]
    message = finding(findings_of([*tickets(), *rare]), "rare-label")["message"]
    assert "needs 7 more; and 3 other rare labels." in message


def test_labels_that_share_their_words_are_named():
    rows = tickets(billing=80, login=40)
    for row in rows[:80:2]:
        row["label"] = "payments"
    message = finding(findings_of(rows), "labels-alike")["message"]
    assert "billing" in message and "payments" in message and "login" not in message


@pytest.mark.parametrize(
    ("label", "code", "rows"), [("billing", "duplicates", [120]), ("login", "conflicting-labels", [0, 120])]
)
def test_a_repeated_text_is_found_whatever_its_case(label, code, rows):
    data = tickets()
    assert finding(findings_of([*data, {"text": data[0]["text"].upper(), "label": label}]), code)["rows"] == rows


def test_training_reports_what_is_wrong_with_the_test_rows():
    rows = tickets(billing=30, login=30)
    model = sayso.train(rows, test=[rows[0], *tickets(delivery=3)], preset="fast")
    codes = {one["code"] for one in model.info["findings"]}
    assert codes == {"test-overlap", "label-not-in-test", "label-not-in-training"}
    assert not model.has_seen(rows[0]["text"])


def test_the_command_names_the_row_that_the_spreadsheet_shows(cli, tmp_path):
    lines = ["Survey export,", ",", "text,label", *(f'"{row["text"]}",{row["label"]}' for row in tickets()), "Hm?,odd"]
    (tmp_path / "export.csv").write_text("\n".join(lines))
    result = json.loads(cli("check", tmp_path / "export.csv", "--json").stdout)
    assert result["counts"] == {"billing": 40, "login": 40, "delivery": 40, "odd": 1}
    assert "row 124" in finding(result["findings"], "rare-label")["message"]


def test_columns_that_share_an_unknown_scale_are_offered_as_categories(sample, tmp_path):
    lines = sample.read_text(encoding="utf-8").splitlines(keepends=True)[:25]
    (tmp_path / "brackets.csv").write_text(re.sub(r",-([12])\b", r",(\1)", "".join(lines)), encoding="utf-8")
    with pytest.raises(sayso.SaysoError, match="task='review' label_columns='fit' label_columns='quality'"):
        sayso.check(tmp_path / "brackets.csv")
