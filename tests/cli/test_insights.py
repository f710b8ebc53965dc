import csv
import json

from tests.analysis.made_up import tickets


def test_the_sample_says_what_to_fix_first_and_for_which_product(cli, review_model, sample, tmp_path):
    with sample.open(encoding="utf-8", newline="") as file:
        rows = [[row[name] for name in ("text", "date", "product", "stars")] for row in csv.DictReader(file)]
    raw, page, book, charts = (tmp_path / name for name in ("raw.csv", "page.html", "tables.xlsx", "charts"))
    with raw.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text", "date", "product", "stars"], *rows])
    result = cli("insights", raw, "--model", review_model, "--out", page, "--xlsx", book, "--charts", charts)
    assert result.stdout.index("Top issues") < result.stdout.index("Complaints by category")
    assert "mostly Rain jacket, up from" in result.stdout
    assert "Right when tested" in page.read_text(encoding="utf-8")
    assert book.read_bytes().startswith(b"PK")
    assert {"issues.svg", "problems.svg"} <= {path.name for path in charts.iterdir()}


def test_a_labelled_table_needs_no_model(cli, sample):
    result = json.loads(cli("insights", sample, "--json", "--no-themes", "--period", "2026-09").stdout)
    assert (result["date_column"], result["by"], result["rating_column"]) == ("date", "product", "stars")
    assert result["period"] == "Sep 2026"
    assert result["problems"][0]["reliability"] is None


def test_ambiguous_dates_stop_the_command_until_the_flag_is_given(cli, tmp_path):
    path, page = tmp_path / "reviews.csv", tmp_path / "page.html"
    rows = ["date,text,fit,price", "03/04/2026,Far too tight,negative,", "05/06/2026,A real bargain,,positive"]
    path.write_text("\n".join(rows))
    assert "--date-order dmy" in cli("insights", path, "--out", page, status=2).stderr
    assert not page.exists()
    cli("insights", path, "--out", page, "--no-themes", "--date-order", "dmy")
    assert "3 Apr 2026 to 5 Jun 2026" in page.read_text(encoding="utf-8")


def test_a_scheduled_job_can_tell_a_new_issue_from_none_and_from_no_search(cli, tmp_path):
    path = tmp_path / "tickets.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["text", "date", "label"])
        table.writeheader()
        table.writerows(tickets())
    assert "New in Dec 2026" in cli("insights", path, "--fail-on-new", status=3).stdout
    cli("insights", path, "--fail-on-new", "--period", "2026-11")
    assert "could not look" in cli("insights", path, "--fail-on-new", "--date-column", "", status=2).stderr


def test_only_an_unedited_report_is_replaced_without_force(cli, sample, tmp_path):
    page = tmp_path / "page.html"
    command = ("insights", sample, "--no-themes", "--period", "2026-09", "--out", page)
    cli(*command)
    cli(*command)
    page.write_bytes(edited := page.read_bytes().replace(b"Insights from", b"Our own title"))
    assert "--force" in cli(*command, status=2).stderr
    assert page.read_bytes() == edited
    cli(*command, "--force")
    assert page.read_bytes() != edited


def test_a_question_is_answered_with_its_rows_and_the_texts_to_check(cli, sample, tmp_path):
    matches, to_check = tmp_path / "matches.csv", tmp_path / "answers.xlsx"
    shown = cli("ask", sample, "the zip broke", "--out", matches, "--to-check", to_check).stdout
    with matches.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert f"the zip broke: {len(rows)} texts (" in shown
    assert ("zip" in rows[0]["phrase"].lower(), rows[0]["product"]) == (True, "Rain jacket")
    assert "--force" in cli("ask", sample, "the zip broke", "--to-check", to_check, status=2).stderr
    assert "--llm-model" in cli("ask", sample, "the zip broke", "--llm", "http://127.0.0.1:9", status=2).stderr
