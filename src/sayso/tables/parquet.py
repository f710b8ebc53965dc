"""Parquet files to rows, and rows to Parquet files."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from sayso.errors import SaysoError
from sayso.tables.cells import Grid, TypedCell, cell_text, check_width, typed_row

PARQUET_START = b"PAR1\x15"

_BATCH_ROWS = 1_024
_ROWS_IN_A_GROUP = 10_000


def parquet_grid(file: BinaryIO, name: str) -> Grid:
    table = _open(file, name)
    rows = (typed_row(number, values, name) for number, values in enumerate(_rows(table, name), 1))
    return Grid(rows, "Parquet", table.schema_arrow.names)


def parquet_records(file: BinaryIO, name: str) -> Iterator[dict[str, Any]]:
    """Its rows with their lists and structs as they are."""
    table = _open(file, name)
    header = table.schema_arrow.names
    return (dict(zip(header, values, strict=True)) for values in _rows(table, name))


def write_parquet(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A column keeps its type if all of its cells share one. That is known only after the last row."""
    import pyarrow.parquet

    kinds: list[set[type]] = [set() for _ in header]
    rest, groups = iter(rows), 0
    with tempfile.TemporaryFile(dir=path.parent) as waiting:
        while group := list(islice(rest, _ROWS_IN_A_GROUP)):
            columns = list(zip(*group, strict=True))
            for found, column in zip(kinds, columns, strict=True):
                found.update(_kind(_value(cell)) for cell in column if cell not in ("", None))
            pickle.dump(columns, waiting)
            groups += 1
        schema = pyarrow.schema(zip(header, map(_arrow_type, kinds), strict=True))
        waiting.seek(0)
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for _ in range(groups):
                cells = zip(pickle.load(waiting), schema.types, strict=True)
                writer.write_table(pyarrow.table([_array(column, kind) for column, kind in cells], schema=schema))


def _open(file: BinaryIO, name: str) -> Any:
    import pyarrow.parquet

    with _reading(name):
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    check_width(len(table.schema_arrow), name)
    return table


def _rows(table: Any, name: str) -> Iterator[tuple[Any, ...]]:
    with _reading(name):
        for batch in table.iter_batches(batch_size=_BATCH_ROWS, use_threads=False):
            yield from zip(*map(_values, batch.columns), strict=True)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise SaysoError("cannot-read", "Could not read {name} as Parquet: {reason}", name=name, reason=error) from None


def _values(column: Any) -> list[Any]:
    import pyarrow

    kind = column.type
    if pyarrow.types.is_timestamp(kind):  # Python has no nanoseconds
        column = column.cast(pyarrow.timestamp("us", kind.tz), safe=False)
    elif kind == pyarrow.duration("ns"):
        column = column.cast(pyarrow.duration("us"), safe=False)
    elif kind == pyarrow.time64("ns"):
        column = column.cast(pyarrow.time64("us"), safe=False)
    elif pyarrow.types.is_float32(kind):  # by way of its digits, or 0.1 would become 0.100000001490116
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    return column.to_pylist()


def _value(cell: Any) -> Any:
    return cell.value if isinstance(cell, TypedCell) else cell


def _kind(value: Any) -> type:
    return next((kind for kind in (bool, int, float, datetime, date, time) if isinstance(value, kind)), str)


def _arrow_type(kinds: set[type]) -> Any:
    import pyarrow

    types = {
        frozenset({bool}): pyarrow.bool_(),
        frozenset({int}): pyarrow.int64(),
        frozenset({float}): pyarrow.float64(),
        frozenset({int, float}): pyarrow.float64(),
        frozenset({datetime}): pyarrow.timestamp("us"),
        frozenset({date}): pyarrow.date32(),
        frozenset({time}): pyarrow.time64("us"),
    }
    return types.get(frozenset(kinds), pyarrow.string())


def _array(column: Sequence[Any], kind: Any) -> Any:
    import pyarrow

    convert = (lambda cell: str(cell_text(cell))) if kind == pyarrow.string() else _value
    return pyarrow.array([None if cell in ("", None) else convert(cell) for cell in column], kind)
