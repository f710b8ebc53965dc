import pyarrow
import pyarrow.parquet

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
