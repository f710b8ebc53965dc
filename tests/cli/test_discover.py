import csv
import json

import pytest

from sayso.datasets.categories import read_categories
from tests.groups.texts import tickets


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "help desk.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "message"], [0, ""], *enumerate(tickets(), 1)])
    return path


def test_json_and_the_categories_file_agree(cli, export, tmp_path):
    result = cli("discover", export, "--json", "--out", tmp_path / "categories.xlsx")
    themes = json.loads(result.stdout)["themes"]
    assert sorted(sorted(theme["rows"]) for theme in themes) == [list(range(start, start + 8)) for start in (1, 9, 17)]
    saved = [(category.name, list(category.examples)) for category in read_categories(tmp_path / "categories.xlsx")]
    assert saved == [(theme["name"], theme["examples"]) for theme in themes]
    assert f"sayso insights '{export}' --categories" in result.stderr


def test_the_table_says_how_much_fits_none(cli, export):
    shown = cli("discover", export, "--count", 3).stdout
    assert "invoice" in shown
    assert "0 of 24 texts (0%) fit no theme." in shown


def test_an_edited_file_is_not_replaced_unasked(cli, export, tmp_path):
    (edited := tmp_path / "categories.csv").write_text("name\nmine\n")
    assert "--force" in cli("discover", export, "--out", edited, status=2).stderr
    assert edited.read_text() == "name\nmine\n"
