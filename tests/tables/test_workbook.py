import io
import zipfile
from functools import reduce

import openpyxl
import pytest
import xlsxwriter

from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.tables import workbook_xml
from sayso.tables.options import ReadOptions
from sayso.tables.workbook_xml import prepare
from tests.datasets.tables import CLASSES, FIT, TEXTS, cells_of, finding, labels_in, save_xlsx, table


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


def edited(path, rows, *changes):
    """A workbook whose XML is as another program would have written it."""
    with (
        zipfile.ZipFile(save_xlsx(io.BytesIO(), rows)) as plain,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book,
    ):
        for name in plain.namelist():
            book.writestr(name, reduce(lambda xml, change: xml.replace(*change), changes, plain.read(name).decode()))
    return path


def test_strict_open_xml_is_read(tmp_path):
    changes = [
        (f"http://schemas.openxmlformats.org/{kind}/2006/{part}", f"http://purl.oclc.org/ooxml/{kind}/{part}")
        for kind, part in (("spreadsheetml", "main"), ("officeDocument", "relationships"))
    ]
    assert cells_of(edited(tmp_path / "b.xlsx", table(label=CLASSES), *changes)) == table(label=CLASSES)


def test_escapes_are_decoded_once(tmp_path):
    path = edited(tmp_path / "b.xlsx", table(), ("zip", "_xD83D__xDE21_ a_x000d_b _x005F_x0041_"))
    assert cells_of(path)[1] == ["The 😡 a\rb _x0041_ broke after one week"]


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Spring survey"], *table(fit=["good", "", "", "bad", "", ""], price=["", "bad", "", "", "", "good"])]:
        book.active.append(row)
    for cells in ("A1:C1", "B3:B5", "B6:C6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "b.xlsx")
    dataset = read_dataset(tmp_path / "b.xlsx")
    assert labels_in(dataset) == ["fit=good", "fit=good price=bad", "fit=good", "fit=bad price=bad", "", "price=good"]
    assert "rows 4, 5, 6" in finding(dataset, "merged-cells").message


def with_formulas(path, rows, program):
    if program == "xlsxwriter":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    return path


@pytest.mark.parametrize("program", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_saved_value_is_not_taken_for_empty(tmp_path, program):
    rows = [*table(label=CLASSES), ["=) love it & more", "billing"], ["=A2&A3", "billing"], ["#NAME?", "billing"]]
    path = with_formulas(tmp_path / "b.xlsx", rows, program)
    assert cells_of(path) == rows
    dataset = read_dataset(path)
    assert (dataset.examples[-1].text, finding(dataset, "empty-texts").rows) == ("=) love it & more", (7, 8))
    assert "row 9" in finding(dataset, "unsaved-formulas").message
    with pytest.raises(SaysoError, match=r"row 8.* no saved value"):
        read_dataset(with_formulas(path, [*table(label=CLASSES), ["One more text", "=B2"]], program))


def test_a_formulas_saved_value_is_read_even_if_it_is_empty_or_zero(tmp_path):
    cells = '<c r="B2" t="str"><f>D9</f><v></v></c><c r="C2"><f>D9</f><v>0</v></c></row><row r="3"'
    rows = [["text", "a", "b"], *table()[1:]]
    path = edited(tmp_path / "b.xlsx", rows, ('</row><row r="3"', cells), (' fullCalcOnLoad="1"', ""))
    assert cells_of(path)[1] == [TEXTS[0], "", "0"]


def test_empty_cells_at_the_far_edge_are_gone_before_rows_are_padded_to_them(tmp_path):
    path = edited(tmp_path / "b.xlsx", table(), ('</row><row r="3"', '<c r="XFD2" s="0"/></row><row r="3"'))
    with path.open("rb") as file:
        prepare(file, copy := io.BytesIO(), "b.xlsx")
    assert b"XFD" not in copy.getvalue() and cells_of(path) == table()


def test_many_formulas_and_many_empty_rows_are_not_one_endless_row(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_xml, "_MOST_TAGS_IN_A_ROW", 100)
    empty_rows = "".join(f'<row r="{number}"/>' for number in range(9, 300))
    path = edited(tmp_path / "b.xlsx", table(), ("</sheetData>", f"{empty_rows}</sheetData>"))
    with zipfile.ZipFile(path, "a") as book:
        book.writestr("xl/calcChain.xml", "<calcChain>" + '<c r="A1" i="1"/>' * 300 + "</calcChain>")
    assert cells_of(path) == table()
