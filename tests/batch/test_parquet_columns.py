from datetime import datetime
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from typer.testing import CliRunner

from sayso.cli.main import app
from sayso.tables import parquet
from tests.batch.running import predict_file

TABLE = pyarrow.table(
    {
        "text": ["Too tight.", "Very soft.", "Far too dear."],
        "id": [2**63 - 1, None, 1234567890123456789],
        "at": pyarrow.array([1_796_040_000_000_000_001, None, 0], pyarrow.timestamp("ns", "Europe/Paris")),
        "nowhere": pyarrow.array([0, 1, None], pyarrow.timestamp("ms", "Mars/Olympus")),
        "price": pyarrow.array([Decimal("19.90"), None, Decimal("1e20")], pyarrow.decimal128(38, 2)),
        "tags": [["a", None], [], None],
        "buyer": [{"age": 3}, None, {"age": None}],
        "extras": pyarrow.array([[("a", 1)], None, []], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "hash": [b"\xff\x00", b"", None],
        "note": ["", None, "=1"],
        "shop": pyarrow.array(["Leeds", "York", "Leeds"]).dictionary_encode(),
        "unset": pyarrow.array([None] * 3, pyarrow.int16()),
    }
)


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 2)
    monkeypatch.setattr(parquet, "_ROWS_IN_A_GROUP", 2)
    (tmp_path / "in").mkdir()
    pyarrow.parquet.write_table(TABLE, tmp_path / "in" / "a.parquet")
    return tmp_path / "in" / "a.parquet"


def predicted(model, source, out):
    predict_file(model, source, out)
    return pyarrow.parquet.read_table(out)


@pytest.mark.parametrize("rows", [3, 2, 0])
def test_every_column_comes_out_as_it_went_in(review_model, source, tmp_path, rows):
    pyarrow.parquet.write_table(TABLE[:rows], source)
    found = predicted(review_model, source, tmp_path / "p.parquet")
    assert found.select(TABLE.column_names).equals(pyarrow.parquet.read_table(source))
    assert predicted(review_model, tmp_path / "p.parquet", tmp_path / "again.parquet").equals(found)


def test_a_folders_files_may_differ_in_their_columns(review_model, source, tmp_path):
    later = {"Review": ["It came late."], "ID": [7], "price": ["free"], "buyer": [None], "new": [[1]]}
    pyarrow.parquet.write_table(pyarrow.table(later), source.with_name("b.parquet"))
    found = predicted(review_model, source.parent, tmp_path / "p.parquet")
    assert found["text"].to_pylist()[2:] == ["Far too dear.", "It came late."]
    assert found["id"].to_pylist() == [*TABLE["id"].to_pylist(), 7]
    assert found["price"].to_pylist()[::3] == ["19.90", "free"]
    assert found["buyer"].to_pylist() == [*TABLE["buyer"].to_pylist(), None]
    assert found["new"].to_pylist() == [None, None, None, [1]]


def test_beside_a_csv_file_no_value_is_lost(review_model, source, tmp_path):
    source.with_name("0.csv").write_text("text,id\nIt came late.,007\n")
    found = predicted(review_model, source.parent, tmp_path / "p.parquet")
    assert found["id"].to_pylist()[:2] == ["007", str(2**63 - 1)]
    assert found["hash"].to_pylist()[:2] == [None, "0xff00"]


def test_sparks_far_dates_are_copied(review_model, source, tmp_path):
    table = pyarrow.table({"text": ["Too tight."], "until": [datetime(9999, 12, 31)]})
    pyarrow.parquet.write_table(table, source, use_deprecated_int96_timestamps=True)
    assert predicted(review_model, source, tmp_path / "p.parquet")["until"].equals(table["until"])


def test_picked_rows_are_copied_in_their_own_order(review_model, source, tmp_path):
    arguments = ["pick", review_model, source, "--count", 3, "--out", tmp_path / "p.parquet"]
    CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    found = pyarrow.parquet.read_table(tmp_path / "p.parquet")
    rows = [TABLE["text"].to_pylist().index(text) for text in found["text"].to_pylist()]
    assert sorted(rows) == [0, 1, 2] != rows
    plain = [name for name in TABLE.column_names if name != "shop"]  # a dictionary may be numbered anew
    assert found.select(plain).equals(TABLE.select(plain).take(rows))
    assert found["shop"].to_pylist() == TABLE["shop"].take(rows).to_pylist()
