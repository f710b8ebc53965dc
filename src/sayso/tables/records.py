"""JSON, JSON Lines, DataFrames and Python records to rows."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from sayso.errors import SaysoError
from sayso.tables.cells import Grid, cell_text, check_width, too_deep, typed_cell, typed_row
from sayso.tables.column_roles import ColumnRole, role_of
from sayso.tables.decoding import TextFile
from sayso.text.wording import listed, quoted

_Numbered = Iterable[tuple[int, Any]]
_KEYS_FROM = 1_000  # records, where they can be read only once


def json_grid(file: TextFile) -> Grid:
    if _is_one_value_a_line(file):
        # Two passes, since a key may first appear in the last line.
        return _grid(_json_lines(file), _json_lines(file), file.name, f"JSON Lines, {file.encoding}")
    records = _records_in(_parse("".join(file.lines(limit=-1)), file.name, 1), file.name)
    return _grid(enumerate(records, 1), enumerate(records, 1), file.name, f"JSON, {file.encoding}")


def python_grid(source: Any, name: str) -> Grid:
    if hasattr(source, "itertuples"):
        rows = enumerate(source.itertuples(index=False, name=None), 1)
        header = [cell_text(column) for column in source.columns]
        return Grid((typed_row(number, values, name) for number, values in rows), "DataFrame", header)
    if hasattr(source, "iter_rows") and hasattr(source, "columns"):
        source = source.iter_rows(named=True)  # polars
    if isinstance(source, Mapping):
        source = _records_in(source, name)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        message = "Expected a path, a DataFrame or an iterable of records; found {found}."
        raise SaysoError("not-a-table", message, found=type(source).__name__)
    records = iter(source)
    first = list(records if isinstance(source, Sequence) else islice(records, _KEYS_FROM))
    return _grid(enumerate(first, 1), enumerate(chain(first, records), 1), name, "records")


def _grid(for_keys: _Numbered, records: _Numbered, name: str, form: str) -> Grid:
    keys: dict[Any, None] = {}
    for number, record in for_keys:
        if isinstance(record, list | tuple) and not keys:
            return Grid((typed_row(at, _checked(values, list | tuple, name, at), name) for at, values in records), form)
        keys.update(dict.fromkeys(_checked(record, Mapping, name, number)))
        check_width(len(keys), name)
    rows = (
        typed_row(number, map(_checked(record, Mapping, name, number).get, keys), name) for number, record in records
    )
    return Grid(rows, form, [cell_text(key) for key in keys])


def _nested_cells(record: Mapping[Any, Any]) -> str | None:
    """The key under which Label Studio keeps a task's own columns, or sayso those of its input."""
    if isinstance(record.get("data"), Mapping) and not record.keys().isdisjoint(("id", "annotations", "completions")):
        return "data"
    return "columns" if isinstance(record.get("columns"), Mapping) and "labels" in record else None


def _checked(record: Any, kind: Any, name: str, number: int) -> Any:
    if isinstance(record, str) and kind is Mapping:
        return {"text": record}
    if isinstance(record, Mapping) and (nested := _nested_cells(record)):
        return {**record[nested], **{key: value for key, value in record.items() if key != nested}}
    if not isinstance(record, kind):
        message = '{name}, row {line}: found a value of type {found}. Give every row as a record: {"text": "..."}.'
        raise SaysoError("not-a-record", message, name=name, line=number, found=type(record).__name__)
    return record


def _number(written: str) -> str:
    is_whole = written.lstrip("-").isdecimal()
    return typed_cell(int(written) if is_whole else float(written), text=written) if len(written) < 30 else written


def _parse(text: str, name: str, first_line: int) -> Any:
    try:
        # Numbers stay as they are written, like every other cell.
        return json.loads(text, parse_int=_number, parse_float=_number, strict=False)
    except RecursionError:
        raise too_deep(name) from None
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        message = "{name}, {where}: this is not valid JSON ({reason}). Correct it there."
        raise SaysoError("invalid-json", message, name=name, where=where, reason=error.msg) from None


def _json_lines(file: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            yield number, _parse(line.rstrip(), file.name, number)


def _is_one_value_a_line(file: TextFile) -> bool:
    lines = list(islice((line for line in file.lines(limit=-1) if line.strip()), 2))
    if len(lines) != 2:
        return not lines
    try:
        _parse(lines[0], file.name, 1)
    except SaysoError:
        return lines[0].lstrip().startswith('{"') and lines[1].startswith('{"')
    return True


def _records_in(document: Any, name: str) -> list[Any]:
    """A list of records, be it bare, under one key such as "data", or stored column by column."""
    if not isinstance(document, Mapping):
        return document if isinstance(document, list) else [document]
    if any(isinstance(value, str) and role_of(str(key)) is ColumnRole.TEXT for key, value in document.items()):
        return [document]
    if _nested_cells(document):
        return [document]
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    of_records = [key for key, value in lists.items() if isinstance(value[0], Mapping)]
    if len(of_records) == 1:
        return lists[of_records[0]]
    if of_records:
        message = "{name} holds several lists of records: {keys}. Save each as a file of its own."
        raise SaysoError("several-tables", message, name=name, keys=listed(quoted(str(key)) for key in of_records))
    if {"columns", "data"} <= lists.keys():
        return [lists["columns"], *lists["data"]]  # pandas, with orient="split"
    if all(isinstance(value, list | Mapping) for value in values) and len(set(map(len, values))) == 1:
        if any(role_of(str(key)) for key in document):
            columns = [value.values() if isinstance(value, Mapping) else value for value in values]
            return [dict(zip(document, cells, strict=True)) for cells in zip(*columns, strict=True)]
        return values
    return [document]
