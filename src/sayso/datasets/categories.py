"""The categories file: a `name` in each row and, if wished, a `description` and `examples`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sayso.datasets.build import check_limits
from sayso.datasets.labels.spellings import spelling_key
from sayso.errors import SaysoError
from sayso.schema import Category, text_key
from sayso.tables.export import unguarded, write_table
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table, open_table
from sayso.tables.values import as_structure, is_plainly_a_structure
from sayso.text.wording import listed, quoted

_HEADER = ("name", "description", "examples")
_NAME_HEADINGS = ("name", "names", "category", "categories", "label", "theme", "topic", "text")
_BETWEEN_EXAMPLES = re.compile(r"[\r\n|]+")
_LONGEST_NAME = 200


def read_categories(source: Any, *, name: str | None = None) -> tuple[Category, ...]:
    """`source` is a path, a DataFrame, {name: description}, or a list of names, records or categories."""
    if isinstance(source, Mapping) and all(isinstance(value, str) for value in source.values()):
        source = [Category(str(key), value) for key, value in source.items()]
    if isinstance(source, Sequence | Iterator) and not isinstance(source, str):
        source = [vars(item) if isinstance(item, Category) else item for item in source]
    name = name or (None if isinstance(source, str | os.PathLike) else "The list of categories")
    with open_table(source, ReadOptions(text_column="name"), name=name) as table:
        categories = tuple(_categories_in(table))
    if not categories:
        raise SaysoError("no-categories", "{name} names no category. Write one name in each row.", name=table.name)
    return categories


def write_categories(path: str | os.PathLike[str], categories: Iterable[Category]) -> None:
    """Writes .csv, .xlsx or .parquet. A cell of examples has one on each line."""
    rows = (
        [category.name, category.description, "\n".join(_BETWEEN_EXAMPLES.sub(" ", one) for one in category.examples)]
        for category in categories
    )
    write_table(path, _HEADER, rows)


def _categories_in(table: Table) -> Iterator[Category]:
    keys = [text_key(heading) for heading in table.header]
    heading = next((heading for heading in _NAME_HEADINGS if heading in keys), None)
    if heading is None and keys:
        message = '{name} has no column "name". Put that word above the categories. Its columns are {columns}.'
        raise SaysoError("no-such-column", message, name=table.name, columns=listed(map(quoted, table.header)))
    seen = set()
    for row in table.rows:
        cells = dict(zip(keys, (unguarded(cell) if table.is_delimited else cell for cell in row.cells), strict=True))
        name, description = cells[heading or ""].strip(), cells.get("description", "").strip()
        if not name:
            continue  # clearing a name is a way to drop the category
        if spelling_key(name) in seen or len(name) > _LONGEST_NAME:
            problem = "is there twice. Keep one" if spelling_key(name) in seen else "is too long for a name. Shorten it"
            message = "{name}, row {line}: {category} {problem}."
            raise SaysoError(
                "bad-category", message, name=table.name, line=str(row.line), category=quoted(name), problem=problem
            )
        seen.add(spelling_key(name))
        check_limits(len(seen), 0)
        yield Category(name, description, _examples(cells.get("examples", "")))


def _examples(cell: str) -> tuple[str, ...]:
    parts = as_structure(cell) if is_plainly_a_structure(cell) else _BETWEEN_EXAMPLES.split(cell)
    return tuple(filter(None, (str(part).strip() for part in parts or ())))
