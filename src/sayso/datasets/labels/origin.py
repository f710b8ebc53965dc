"""The column that says where a row's labels came from, so that a file keeps the fact wherever it goes."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sayso.schema import Example, Labels, Origin, Prediction, labels_of, text_key
from sayso.tables.column_roles import FILE_COLUMN

ORIGIN_COLUMN = "sayso:origin"
GUESS_COLUMN = "sayso:guess"
_ORIGINS = {origin.value: origin for origin in Origin}


def marked(prediction: Prediction, origin: Origin) -> Prediction:
    """A prediction whose answers count as labels when its file is trained on, alone or joined to another."""
    return replace(prediction, columns={**prediction.columns, ORIGIN_COLUMN: origin.value})


def to_be_checked(prediction: Prediction, origin: Origin) -> Prediction:
    """A marked guess with its checksum, which will show whether anyone has changed it."""
    columns = {**prediction.columns, GUESS_COLUMN: _checksum(labels_of(prediction))}
    return marked(replace(prediction, columns=columns), origin)


def unchecked(examples: Sequence[Example]) -> list[Example]:
    """The guesses of each file in which not one was changed."""
    by_file = defaultdict(list)
    for example in examples:
        if example.columns.get(GUESS_COLUMN) and origin_in(example.columns):
            by_file[example.columns.get(FILE_COLUMN)].append(example)
    same = (
        rows for rows in by_file.values() if all(one.columns[GUESS_COLUMN] == _checksum(one.labels) for one in rows)
    )
    return [example for rows in same for example in rows]


def _checksum(labels: Labels) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    names = sorted((text_key(category or ""), text_key(label)) for category, label in labels)
    return f"g{zlib.crc32(ascii(names).encode()):08x}"


def origin_in(columns: Mapping[str, str]) -> Origin | None:
    """None for a row with no mark. A file from `pick` that has lost its marks is not known to be a fair sample."""
    if ORIGIN_COLUMN in columns:
        return _ORIGINS.get(text_key(columns[ORIGIN_COLUMN]))
    return Origin.PICKED if columns.get(GUESS_COLUMN) else None
