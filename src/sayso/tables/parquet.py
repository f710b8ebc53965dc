"""Parquet files to rows, and rows to Parquet files."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice, repeat
from pathlib import Path
from typing import Any, BinaryIO

from sayso.errors import SaysoError
from sayso.schema import text_key
from sayso.tables.cells import Grid, TypedCell, cell_text, check_width, typed_row
from sayso.tables.column_roles import FILE_COLUMN
from sayso.tables.folders import FileList, partition_cells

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


@dataclass(frozen=True)
class Originals:
    """The input of a table that is being written. From Parquet to Parquet, its columns are copied as they are."""

    files: FileList
    columns: Collection[str]  # the headings under which the output repeats the input
    rows: Sequence[int] | None = None  # the input's row for each of the output's, unless it has them all

    def types(self) -> dict[str, Any]:
        """Of the columns that can be copied: every file is Parquet, and they agree on the type."""
        import pyarrow

        found: dict[str, set[Any]] = defaultdict(set)
        for path, name in self.files:
            if not path.is_file():  # a pipe cannot be read again
                return {}
            with path.open("rb") as file:
                if file.read(len(PARQUET_START)) != PARQUET_START:
                    return {}
                schema = _open(file, name).schema_arrow
            for key, kind in _by_key(schema.names, schema.types).items():
                found[key] |= {kind} - {pyarrow.null()}
        # sayso fills these in, or may change them.
        ours = {FILE_COLUMN, *(text_key(key) for name in self.files.names for key in partition_cells(name))}
        keys = {column: text_key(column) for column in self.columns if not column.startswith("sayso:")}
        return {
            column: next(iter(found[key])) for column, key in keys.items() if len(found[key]) == 1 and key not in ours
        }

    def groups(self, types: Mapping[str, Any]) -> Iterator[Any]:
        """Those columns, as a table for each group of the output's rows."""
        import pyarrow

        schema = pyarrow.schema(types)
        tables = self._tables(schema)
        if self.rows is not None:
            tables = iter([_taken(tables, self.rows)])
        waiting = schema.empty_table()
        for table in tables:
            waiting = pyarrow.concat_tables([waiting, table])
            while len(waiting) >= _ROWS_IN_A_GROUP:
                yield waiting[:_ROWS_IN_A_GROUP]
                waiting = waiting[_ROWS_IN_A_GROUP:]
        yield waiting

    def _tables(self, schema: Any) -> Iterator[Any]:
        import pyarrow

        for path, name in self.files:
            with path.open("rb") as file:
                for batch in _batches(_open(file, name), name):
                    own, nothing = _by_key(batch.schema.names, batch.columns), pyarrow.nulls(len(batch))
                    yield pyarrow.table([own.get(text_key(column), nothing) for column in schema.names], schema=schema)


def write_parquet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], originals: Originals | None = None
) -> None:
    """A column that is not copied keeps its type if all of its cells share one, which is known after the last row."""
    import pyarrow.parquet

    copied = originals.types() if originals else {}
    copies: Iterator[Any] = originals.groups(copied) if originals and copied else repeat(None)
    kinds: list[set[type]] = [set() for _ in header]
    rest, groups = iter(rows), 0
    with tempfile.TemporaryFile(dir=path.parent) as waiting:
        while group := list(islice(rest, _ROWS_IN_A_GROUP)):
            cells = zip(header, zip(*group, strict=True), strict=True)
            columns = [() if name in copied else column for name, column in cells]
            for found, column in zip(kinds, columns, strict=True):
                found.update(_kind(_value(cell)) for cell in column if cell not in ("", None))
            pickle.dump(columns, waiting)
            groups += 1
        types = [copied.get(name, _arrow_type(found)) for name, found in zip(header, kinds, strict=True)]
        schema = pyarrow.schema(zip(header, types, strict=True))
        waiting.seek(0)
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for copy in islice(copies, groups):
                fields = zip(header, pickle.load(waiting), types, strict=True)
                arrays = [copy[name] if name in copied else _array(column, kind) for name, column, kind in fields]
                writer.write_table(pyarrow.table(arrays, schema=schema))


def _by_key(names: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    """Of two columns with one name, a table's header leaves it to the first."""
    return {text_key(name): value for name, value in reversed(list(zip(names, values, strict=True)))}


def _taken(tables: Iterable[Any], rows: Sequence[int]) -> Any:
    import pyarrow

    found, first = {}, 0
    for table in tables:
        for row in set(rows).intersection(range(first, first + len(table))):
            # A slice would keep its whole batch in memory.
            cells = [pyarrow.concat_arrays(column.slice(row - first, 1).chunks) for column in table.columns]
            found[row] = pyarrow.table(cells, schema=table.schema)
        first += len(table)
    return pyarrow.concat_tables([found[row] for row in rows])


def _open(file: BinaryIO, name: str) -> Any:
    import pyarrow.parquet

    with _reading(name):
        # Spark's timestamps are read as nanoseconds by default, in which 9999-12-31 wraps round to 1816.
        table = pyarrow.parquet.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
    check_width(len(table.schema_arrow), name)
    return table


def _batches(table: Any, name: str) -> Iterator[Any]:
    with _reading(name):
        yield from table.iter_batches(batch_size=_BATCH_ROWS, use_threads=False)


def _rows(table: Any, name: str) -> Iterator[tuple[Any, ...]]:
    for batch in _batches(table, name):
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
    if pyarrow.types.is_timestamp(kind) and kind.unit == "ns":  # Python has no nanoseconds
        column = column.cast(pyarrow.timestamp("us", kind.tz), safe=False)
    elif kind == pyarrow.duration("ns"):
        column = column.cast(pyarrow.duration("us"), safe=False)
    elif kind == pyarrow.time64("ns"):
        column = column.cast(pyarrow.time64("us"), safe=False)
    elif pyarrow.types.is_float32(kind):  # by way of its digits, or 0.1 would become 0.100000001490116
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    try:
        return column.to_pylist()
    except (ValueError, OverflowError, LookupError):
        if len(column) == 1:
            return [_odd_value(column)]
        return [_values(column.slice(place, 1))[0] for place in range(len(column))]


def _odd_value(cell: Any) -> Any:
    """What Python cannot hold, such as the year 10000, a time in an unknown zone, or text that is not UTF-8."""
    import pyarrow

    if not cell[0].is_valid:
        return None
    if isinstance(cell, pyarrow.StructArray):
        return {field.name: _values(part)[0] for field, part in zip(cell.type, cell.flatten(), strict=True)}
    if isinstance(cell, pyarrow.DictionaryArray):
        return _values(cell.dictionary_decode())[0]
    if isinstance(cell[0], pyarrow.ListScalar):
        return _values(cell[0].values)
    if isinstance(cell[0], pyarrow.StringScalar):
        return cell[0].as_buffer().to_pybytes().decode(errors="replace")
    return cell.to_string(skip_new_lines=True).strip("[]")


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
