from datetime import datetime

import pyarrow
import pyarrow.parquet
import pytest

from sayso.datasets.reader import read_texts
from sayso.tables.table import open_table


def test_short_floats_and_nanoseconds_are_read_as_a_spreadsheet_shows_them(tmp_path):
    columns = {
        "price": pyarrow.array([19.99, None], pyarrow.float32()),
        "waited": pyarrow.array([1_500_000_001, None], pyarrow.duration("ns")),
        "at": pyarrow.array([1_500_000_001, None], pyarrow.time64("ns")),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "export.parquet")
    with open_table(tmp_path / "export.parquet") as table:
        assert [row.cells for row in table.rows] == [["19.99", "0:00:01.500000", "00:00:01.500000"], ["", "", ""]]


def cells(tmp_path, column, **options):
    pyarrow.parquet.write_table(pyarrow.table({"other": column}), tmp_path / "export.parquet", **options)
    with open_table(tmp_path / "export.parquet") as table:
        return [row.cells[0] for row in table.rows]


def test_sparks_far_dates_do_not_wrap_round(tmp_path):
    days = pyarrow.array([datetime(9999, 12, 31), datetime(1, 1, 1), datetime(2026, 11, 30, 9)])
    found = cells(tmp_path, days, use_deprecated_int96_timestamps=True)
    assert found == ["9999-12-31", "0001-01-01", "2026-11-30 09:00:00"]


YEAR_10000 = 2_932_897  # in days
NOT_UTF_8 = pyarrow.array([b"caf\xe9", b"tea"]).view(pyarrow.string())


@pytest.mark.parametrize(
    "column, expected",
    [
        (pyarrow.array([YEAR_10000, 0, None], pyarrow.date32()), ["10000-01-01", "1970-01-01", ""]),
        (pyarrow.array([0, None], pyarrow.timestamp("ms", "Mars/Olympus")), ["1970-01-01 00:00:00.000Z", ""]),
        (NOT_UTF_8, ["caf\ufffd", "tea"]),
        (NOT_UTF_8.dictionary_encode(), ["caf\ufffd", "tea"]),
        (
            pyarrow.array([[{"on": YEAR_10000}], None], pyarrow.list_(pyarrow.struct({"on": pyarrow.date32()}))),
            ['[{"on": "10000-01-01"}]', ""],
        ),
        (
            pyarrow.array([b"\xff\x01", "café".encode(), bytes(2_000_000)]),
            ["0xff01", "café", "[2,000,000 bytes of binary data]"],
        ),
    ],
    ids=["year", "zone", "string", "dictionary", "nested", "binary"],
)
def test_a_cell_that_python_cannot_hold_is_read_as_text(tmp_path, column, expected):
    assert cells(tmp_path, column) == expected


def test_a_zoned_midnight_keeps_its_zone(tmp_path):
    assert cells(tmp_path, pyarrow.array([0], pyarrow.timestamp("ms", "UTC"))) == ["1970-01-01 00:00:00+00:00"]


def test_a_partitioned_folder_gets_its_columns_back(tmp_path):
    columns = {"text": ["Too tight.", "Very soft."], "shop": ["A/B=é", None], "month": ["2026-10", "2026-11"]}
    pyarrow.parquet.write_to_dataset(pyarrow.table(columns), tmp_path / "in", ["month", "shop"])
    (tmp_path / "in" / "month=2026-12").mkdir()
    (tmp_path / "in" / "month=2026-12" / "late.csv").write_text("text,Month\nToo dear.,December\n")
    found = [(row.text, row.columns["month"], row.columns.get("shop")) for row in read_texts(tmp_path / "in")]
    assert found == [("Too tight.", "2026-10", "A/B=é"), ("Very soft.", "2026-11", ""), ("Too dear.", "December", None)]
