"""Reading a workspace's own export, which says what any other file leaves to be worked out."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sayso.datasets.build import build_dataset
from sayso.datasets.dataset import Dataset, Layout
from sayso.datasets.labels.origin import origin_in
from sayso.errors import SaysoError
from sayso.schema import NONE, Example, Label, Origin, Schema, Task, text_key
from sayso.serialization import from_json
from sayso.server.workspace.models import Split
from sayso.server.workspace.rows.columns import own_name
from sayso.server.workspace.rows.exporting import LABEL_COLUMNS, LABELS, TASK
from sayso.tables.column_roles import PREDICTED, SPLIT_COLUMN, UNKNOWN_COLUMN, is_output, names_a_rating
from sayso.tables.export import unguarded
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table, open_table
from sayso.tables.values import UNANSWERED
from sayso.text.wording import quoted

_FORMAT = "an export from sayso"
_KEYS = {"text", "split", "labels", "unknown", "revision"}


def read_export(path: Path, options: ReadOptions, name: str, like: Schema | None) -> Dataset | None:
    """None if it is no export. `like` is the project's schema."""
    with open_table(path, options, name=name) as table:
        if "text" in table.header and not {TASK, LABEL_COLUMNS}.isdisjoint(table.header):
            return _from_sheet(table, like)
    with path.open("rb") as file:
        try:
            first = json.loads(file.readline())
        except (ValueError, RecursionError):
            return None
        if not (isinstance(first, dict) and first.keys() >= _KEYS):
            return None
        file.seek(0)
        return _from_records(file, name, like)


def _from_sheet(table: Table, like: Schema | None) -> Dataset | None:
    plain = unguarded if table.is_delimited else str
    records = [(row.line, dict(zip(table.header, map(plain, row.cells), strict=True))) for row in table.rows]
    rows = [cells for _, cells in records]
    task = next((Task(cells[TASK]) for cells in rows if cells.get(TASK) in tuple(Task)), like and like.task)
    if not (task and rows):
        return None
    labels = _listed(rows, LABELS)
    ours = _label_columns(rows, task, {*labels, *(like.labels if like else ())}, like)
    others = [one for one in table.header if one not in ("text", SPLIT_COLUMN, *ours) and not is_output(one)]

    def example(position: int, line: int, cells: dict[str, str]) -> tuple[Example, bool]:
        given = {own_name(heading): cells[heading].strip() for heading in ours}
        found: set[Label]
        if task is Task.REVIEW:
            unknown = {name for name, cell in given.items() if cell == UNANSWERED}
            found = {(name, cell) for name, cell in given.items() if cell.upper() not in ("", NONE, UNANSWERED)}
        else:
            parts = "".join(given.values()).split("|") if task is Task.MULTI_LABEL else given.values()
            found = {(None, part.strip()) for part in parts if part.strip()}
            unknown = set(filter(None, cells.get(UNKNOWN_COLUMN, "").split("|"))) - {label for _, label in found}
        placed = task is Task.MULTI_LABEL and bool(ours) and cells.get(SPLIT_COLUMN) in (Split.TRAIN, Split.TEST)
        origin = origin_in(cells) or Origin.PERSON
        columns = {heading: cells.get(heading, "") for heading in (*others, SPLIT_COLUMN)}
        one = Example(cells["text"], frozenset(found), frozenset(unknown), position, line, columns, origin=origin)
        return one, placed or any(given.values())

    categories = tuple(map(own_name, ours))
    schema = Schema(task, tuple(labels), categories if task is Task.REVIEW else ())
    if task is not Task.REVIEW and categories:
        schema = replace(schema, label_column=categories[0])
    layout = Layout("text", tuple(ours), tuple(others), _FORMAT)
    return _dataset(schema, (example(position, *record) for position, record in enumerate(records)), layout)


def _listed(rows: Sequence[Mapping[str, str]], heading: str) -> list[str]:
    names: list[str] = []
    for listed in dict.fromkeys(cells.get(heading, "") for cells in rows):
        with suppress(ValueError):  # it is blank, or Excel has cut a very long cell
            names += from_json(list[str], json.loads(listed))
    return names


def _label_columns(rows: Sequence[Mapping[str, str]], task: Task, labels: set[str], like: Schema | None) -> list[str]:
    """Those that the export names. One that was renamed, or whose name was lost, is told by its cells."""
    named, scale = _listed(rows, LABEL_COLUMNS), set(map(text_key, labels))
    is_whole = bool(named) and rows[0].keys() >= set(named)
    known = set(map(text_key, like.questions if like else ()))

    def fits(heading: str) -> bool:
        is_known = text_key(own_name(heading)) in known or PREDICTED + heading in rows[0]
        if heading in ("text", SPLIT_COLUMN) or is_output(heading) or (is_whole and not is_known):
            return False
        cells = [row[heading].strip() for row in rows if row[heading].strip()]
        unset = {NONE, UNANSWERED} if task is Task.REVIEW else set()
        parts = [part for cell in cells for part in (cell.split("|") if task is Task.MULTI_LABEL else [cell])]
        given = [text_key(part) in scale for part in parts if part not in unset]
        if not scale or not given:
            return is_known or not unset.isdisjoint(cells)
        return 2 * sum(given) > len(given) and (is_known or NONE in cells or not names_a_rating(heading))

    found = [one for one in rows[0] if one in named or fits(one)]
    if task is Task.REVIEW or len(found) < 2:
        return found
    if sure := [one for one in found if one in named] or [one for one in found if text_key(one) in known]:
        return sure[:1]
    message = "The labels may be in {columns}. Choose one with {@label_columns}."
    raise SaysoError("unclear-export", message, columns=" or ".join(map(quoted, found)))


def _from_records(lines: Iterable[bytes], name: str, like: Schema | None) -> Dataset | None:
    examples, schemas, tasks = [], [], set()
    for position, (line, record) in enumerate(_records(lines, name)):
        try:
            labels = [(each["category"], each["label"]) for each in record["labels"]]
            columns = record.get("columns", {})
            columns = {f"{key} (column)" if key == SPLIT_COLUMN else key: cell for key, cell in columns.items()}
            fields = {"text": record["text"], "labels": labels, "unknown": record["unknown"], "row": position}
            fields |= {"line": line, "columns": columns | {SPLIT_COLUMN: record["split"]}}
            example = from_json(Example, fields | {"origin": record.get("origin", Origin.PERSON)})
            schemas += [from_json(Schema, record["schema"])] if "schema" in record else []
            tasks |= {Task(record["task"])} if record.get("task") else set()
        except (KeyError, TypeError, ValueError, AttributeError):
            raise _unlike_an_export(name, line) from None
        examples.append((example, bool(labels) or record["split"] != Split.UNLABELLED))
    schema = schemas[0] if schemas else _schema_of([example for example, _ in examples], tasks, like)
    others = dict.fromkeys(name for example, _ in examples for name in example.columns if name != SPLIT_COLUMN)
    return _dataset(schema, examples, Layout("text", (), tuple(others), _FORMAT)) if schema else None


def _records(lines: Iterable[bytes], name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else []
        except (ValueError, RecursionError):
            raise _unlike_an_export(name, number) from None


def _unlike_an_export(name: str, line: int) -> SaysoError:
    message = "{name} starts as an export from sayso, but line {line} has another shape. Mend it, or export again."
    return SaysoError("damaged-export", message, name=name, line=line)


def _schema_of(examples: list[Example], tasks: set[Task], like: Schema | None) -> Schema | None:
    """For an export of an earlier release, or one that has lost its first line."""
    labels = {label for example in examples for label in example.labels}
    if not (labels or tasks):
        return like
    several = any(len(example.labels) > 1 for example in examples)
    guess = Task.REVIEW if any(category for category, _ in labels) else Task.MULTI_LABEL if several else None
    task = min(tasks, default=None) or guess or (like.task if like else Task.MULTI_CLASS)
    unknown = tuple(sorted({name for example in examples for name in example.unknown}))
    return Schema(task, unknown if task is Task.MULTI_LABEL else (), unknown if task is Task.REVIEW else ())


def _dataset(schema: Schema, rows: Iterable[tuple[Example, bool]], layout: Layout) -> Dataset:
    rows = [(example, is_labelled and bool(example.text.strip())) for example, is_labelled in rows]
    built = build_dataset(schema.task, (example for example, is_labelled in rows if is_labelled), like=schema)
    labels = tuple(dict.fromkeys([*schema.labels, *built.schema.labels]))
    schema = Schema(schema.task, labels, built.schema.categories, schema.label_column)
    return Dataset(
        schema, built.examples, tuple(example for example, is_labelled in rows if not is_labelled), (), layout
    )
