import json

import pytest


@pytest.fixture(scope="module")
def predictions(cli, review_model, sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("insights") / "labelled.csv"
    cli("predict", review_model, sample, "--out", path)
    return path


def test_the_sample_says_what_to_fix_first_and_for_which_product(cli, predictions, review_model, tmp_path):
    page, book, charts = tmp_path / "page.html", tmp_path / "tables.xlsx", tmp_path / "charts"
    result = cli("insights", predictions, "--model", review_model, "--out", page, "--xlsx", book, "--charts", charts)
    assert "1. Rain jacket: quality" in result.stdout
    assert "On held-out texts" in page.read_text(encoding="utf-8")
    assert book.read_bytes().startswith(b"PK")
    assert (charts / "problems.svg").exists()


def test_a_labelled_table_needs_no_model(cli, sample):
    result = json.loads(cli("insights", sample, "--json", "--period", "2026-09").stdout)
    assert (result["date_column"], result["by"], result["rating_column"]) == ("date", "product", "stars")
    assert result["period"] == "Sep 2026"
    assert result["problems"][0]["reliability"] is None


def test_ambiguous_dates_stop_the_command_until_the_flag_is_given(cli, tmp_path):
    path, page = tmp_path / "reviews.csv", tmp_path / "page.html"
    rows = ["date,text,fit,price", "03/04/2026,Far too tight,negative,", "05/06/2026,A real bargain,,positive"]
    path.write_text("\n".join(rows))
    assert "--date-order dmy" in cli("insights", path, "--out", page, status=2).stderr
    assert not page.exists()
    cli("insights", path, "--out", page, "--date-order", "dmy")
    assert "3 Apr 2026 to 5 Jun 2026" in page.read_text(encoding="utf-8")
