import pytest

from sayso.errors import SaysoError
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, FIT, cells_of, save_xlsx, table


def test_the_sheet_of_texts_is_found_among_notes(tmp_path):
    path = save_xlsx(tmp_path / "book.xlsx", Notes=[["Read me first"]], Data=table(label=CLASSES))
    assert cells_of(path) == table(label=CLASSES)


def test_of_two_tables_the_user_names_one(tmp_path):
    path = save_xlsx(tmp_path / "book.xlsx", March=table(label=CLASSES), April=table(fit=FIT))
    with pytest.raises(SaysoError, match="sheet='March'\n  sheet='April'"):
        cells_of(path)
    assert cells_of(path, ReadOptions(sheet="april")) == table(fit=FIT)
    with pytest.raises(SaysoError, match=r'no sheet "May". It has "March", "April"'):
        cells_of(path, ReadOptions(sheet="May"))
