import csv
import zipfile

import openpyxl
import pytest

from sayso.errors import SaysoError
from sayso.tables import export
from sayso.tables.export import EXCEL_CELL_LENGTH, write_table

FORMULAS = ["=1+1", "+SUM(A1)", "-1+2", "@cmd", "\t=1", "\r=1", "'=1", '=HYPERLINK("#A1")']


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def column(path):
    return [row[0] for row in openpyxl.load_workbook(path).active.iter_rows(min_row=2)]


def test_csv_has_the_mark_that_excel_needs(tmp_path):
    write_table(tmp_path / "t.csv", ["리뷰"], [["déjà\nvu"], [0.5]])
    assert (tmp_path / "t.csv").read_bytes() == '\ufeff리뷰\r\n"déjà\nvu"\r\n0.5\r\n'.encode()


def test_csv_guards_formulas_in_cells_and_headers_but_not_numbers(tmp_path):
    plain = ["-2", "+1", "-0.5", "a=b", "'tis"]
    write_table(tmp_path / "t.csv", ["=name"], [[cell] for cell in FORMULAS + plain])
    assert csv_rows(tmp_path / "t.csv") == [[f"'{cell}"] for cell in ["=name", *FORMULAS]] + [[cell] for cell in plain]


def test_xlsx_keeps_text_as_text(tmp_path):
    texts = ["=1+1", "{=1+1}", "007", "1e5", "mailto:a@example.com", "<r><t>x</t></r>", "<r>&</r>", " spaced "]
    write_table(tmp_path / "t.xlsx", ["text"], [[text] for text in texts] + [[0.84]])
    cells = column(tmp_path / "t.xlsx")
    assert [cell.value for cell in cells] == [*texts, 0.84]
    assert [cell.data_type for cell in cells] == ["s"] * len(texts) + ["n"]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as workbook:
        assert b"<f" not in workbook.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("character, units", [("x", 1), ("😀", 2)])
def test_a_cell_too_long_for_excel_is_marked_and_reported(tmp_path, character, units):
    fits = character * (EXCEL_CELL_LENGTH // units)
    [finding] = write_table(tmp_path / "t.xlsx", ["text"], [[fits], [fits + character]])
    whole, cut = (cell.value for cell in column(tmp_path / "t.xlsx"))
    assert whole == fits
    assert cut.endswith(f"{character} [cut to fit Excel: {len(fits) + 1:,} characters in all]")
    assert len(cut.encode("utf-16-le")) <= 2 * EXCEL_CELL_LENGTH
    assert (finding.code, finding.rows) == ("cells-cut", (1,))
    assert "row 3" in finding.message


def test_too_many_rows_or_columns_leave_no_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "EXCEL_ROWS", 4)
    with pytest.raises(SaysoError, match="at most 3 rows"):
        write_table(tmp_path / "t.xlsx", ["text"], [["a"]] * 4)
    with pytest.raises(SaysoError, match="16,384 columns"):
        write_table(tmp_path / "t.xlsx", ["text"], [["a"] * 16_385])
    assert not list(tmp_path.iterdir())
    write_table(tmp_path / "t.xlsx", ["text"], [["a"]] * 3)
    assert len(column(tmp_path / "t.xlsx")) == 3


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_an_interrupted_write_keeps_the_old_file(tmp_path, name):
    def rows():
        yield ["first"]
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(tmp_path / name, ["text"], rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_unknown_formats_and_missing_folders_are_named(tmp_path):
    with pytest.raises(SaysoError, match=r"\.csv, \.xlsx"):
        write_table(tmp_path / "t.xls", ["text"], [])
    with pytest.raises(SaysoError, match=r"Could not write .*absent"):
        write_table(tmp_path / "absent" / "t.csv", ["text"], [])
