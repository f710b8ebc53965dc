"""Columns of aspect terms: words cut out of each text, which look like categories and are none."""

from collections.abc import Collection, Sequence
from typing import Any

from sayso.datasets.layout.columns import Column
from sayso.errors import SaysoError
from sayso.schema import text_key
from sayso.tables.column_roles import ColumnRole, names_a_term
from sayso.tables.values import as_structure
from sayso.text.wording import quoted

_ROWS_LOOKED_AT = 200
_MOST = 0.8


def term_columns(text: Column, columns: Sequence[Column], known: Collection[str]) -> list[Column]:
    """Terms are in their texts, and show themselves by their heading, by offsets, or by hardly ever recurring."""
    has_sentiments = any(column.could_be_sentiments for column in columns)
    keys = set(map(text_key, known))
    return [
        column
        for column in columns
        if (_lists_terms(text, column) if column.structures else has_sentiments and _holds_terms(text, column, columns))
        and column.share(keys.__contains__) < 0.5
    ]


def terms_error(name: str, column: Column) -> SaysoError:
    message = (
        "The column {column} of {name} holds aspect terms: words from each text, such as {example}. sayso learns "
        'categories, such as "food" or "service", that many texts share. Add a column of those, or let '
        "`sayso discover` propose them and train with {@categories}."
    )
    example = quoted(next(iter(column.distinct)))
    return SaysoError("aspect-terms", message, column=quoted(column.heading), name=name, example=example)


def _holds_terms(text: Column, column: Column, columns: Sequence[Column]) -> bool:
    if (
        column.role not in (None, ColumnRole.CATEGORY, ColumnRole.LABEL)
        or column.is_numeric
        or column.could_be_sentiments
    ):
        return False
    rows = [at for at, cell in enumerate(column.cells[:_ROWS_LOOKED_AT]) if text_key(cell) not in ("", "null", "none")]
    inside = [at for at in rows if text_key(column.cells[at]) in text_key(text.cells[at])]
    if not rows or len(inside) < _MOST * len(rows):
        return False
    is_varied = len({column.cells[at] for at in rows}) > max(20, len(rows) / 3)
    return (
        names_a_term(column.heading)
        or is_varied
        or any(
            sum(_starts_at(text.cells[at], column.cells[at], offsets.cells[at]) for at in inside) >= _MOST * len(inside)
            for offsets in columns
            if offsets.is_numeric
        )
    )


def _starts_at(text: str, term: str, offset: Any) -> bool:
    """Some tools count from 1."""
    number = str(offset).removesuffix(".0")
    is_offset = number.isdecimal() and len(number) < 8
    return is_offset and any(text.startswith(term, max(0, int(number) - base)) for base in (0, 1))


def _lists_terms(text: Column, column: Column) -> bool:
    items = [
        (item, sentence)
        for sentence, cell in zip(text.cells[:_ROWS_LOOKED_AT], column.cells, strict=False)
        for item in as_structure(cell) or ()
        if isinstance(item, dict)
    ]
    return bool(items) and sum(_is_a_term(item, sentence) for item, sentence in items) >= _MOST * len(items)


def _is_a_term(item: dict[Any, Any], text: str) -> bool:
    words = {str(key): value for key, value in item.items() if isinstance(value, str) and value and value in text}
    if any("categor" in str(key).casefold() for key in item) or "label" in item:
        return False
    return any(
        names_a_term(key) or (key != "text" and any(_starts_at(text, term, offset) for offset in item.values()))
        for key, term in words.items()
    )
