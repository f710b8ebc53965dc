import csv
import os
import zipfile
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import openpyxl
import pytest

from sayso.errors import SaysoError
from sayso.tables import export
from sayso.tables.export import EXCEL_CELL_LENGTH, check_report, whole_file, write_reports, write_table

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


@pytest.fixture
def reports(tmp_path):
    """A page, a chart and a workbook that say this word."""

    def saying(word):
        write_table(tmp_path / "made.xlsx", ["text"], [[word]])
        return {
            tmp_path / "r.xlsx": (tmp_path / "made.xlsx").read_bytes(),
            tmp_path / "r.html": f"<!doctype html><html><p>{word}</p></html>".encode(),
            tmp_path / "r.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{word}</svg>'.encode(),
        }

    return saying


def test_reports_replace_their_own_earlier_output_and_still_open(tmp_path, reports):
    write_reports(reports("monday"), force=False)
    write_reports(reports("tuesday"), force=False)
    assert column(tmp_path / "r.xlsx")[0].value == "tuesday"
    with zipfile.ZipFile(tmp_path / "r.xlsx") as workbook:
        assert workbook.comment.strip().startswith(b"<!-- sayso")
    assert ElementTree.parse(tmp_path / "r.svg").getroot().text == "tuesday"
    assert "tuesday" in (tmp_path / "r.html").read_text()


def save_again(path):
    book = openpyxl.load_workbook(path)
    book.active["B2"] = "my note"
    book.save(path)


def add_a_part(path):
    with zipfile.ZipFile(path, "a") as workbook:  # this keeps the mark
        workbook.writestr("note.xml", "<note/>")


@pytest.mark.parametrize(
    "name, change",
    [
        ("r.xlsx", save_again),
        ("r.xlsx", add_a_part),
        ("r.xlsx", lambda path: write_table(path, ["name"], [["delivery"]])),
        ("r.html", lambda path: path.write_bytes(path.read_bytes().replace(b"monday", b"Monday"))),
        ("r.svg", lambda path: path.write_bytes(b"")),
    ],
)
def test_an_edited_report_or_another_file_takes_force(tmp_path, reports, name, change):
    write_reports(reports("monday"), force=False)
    change(tmp_path / name)
    new = reports("tuesday")
    before = {path: path.read_bytes() for path in new}
    with pytest.raises(SaysoError, match=f"{name} has been edited.*force"):
        write_reports(new, force=False)
    assert {path: path.read_bytes() for path in new} == before
    write_reports(new, force=True)
    assert all(path.read_bytes() != before[path] for path in new)


def test_not_even_force_lets_a_report_replace_its_input(tmp_path, reports):
    write_reports(reports("monday"), force=False)
    with pytest.raises(SaysoError, match="is the input"):
        check_report(tmp_path / "r.xlsx", [tmp_path / "r.xlsx"], force=True)


def test_a_workbook_that_is_open_in_excel_loses_nothing(tmp_path, reports, monkeypatch):
    def replace(draft, target, replace=Path.replace):
        if target.name == "r.xlsx":
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    write_reports(reports("monday"), force=False)
    (tmp_path / "r (2).xlsx").write_text("precious")
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(SaysoError, match=r"open in Excel.* is in .*r \(3\)\.xlsx"):
        write_reports(reports("tuesday"), force=False)
    assert [column(tmp_path / name)[0].value for name in ("r.xlsx", "r (3).xlsx")] == ["monday", "tuesday"]
    assert (tmp_path / "r (2).xlsx").read_text() == "precious"
    assert "tuesday" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    "platform, private, mode", [("win32", False, 0o777), ("win32", True, 0o700), ("linux", False, 0o700)]
)
def test_on_windows_a_result_inherits_the_permissions_of_its_folder(tmp_path, monkeypatch, platform, private, mode):
    """There, `mkdir` turns the mode 0o700 into permissions that files take with them, and ignores any other."""
    asked = []
    monkeypatch.setattr(export, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(os, "mkdir", lambda path, mode, mkdir=os.mkdir: (asked.append(mode), mkdir(path, mode)))
    with whole_file(tmp_path / "t.csv", private=private) as draft:
        draft.touch()
    assert asked == [mode]
