"""Which column holds the texts."""

from collections.abc import Sequence

from sayso.datasets.layout.columns import FEW_ROWS, Column
from sayso.datasets.layout.review_parts import title_column, toned_columns, without_replies
from sayso.datasets.layout.text_parts import BETWEEN_HEADINGS
from sayso.errors import SaysoError
from sayso.schema import Schema, text_key
from sayso.tables.cells import TableRow
from sayso.tables.column_roles import ColumnRole, is_output
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table
from sayso.tables.values import is_sentence
from sayso.text.wording import choices, listed, quoted

_HEADING_WEIGHT = 4


def columns_of(table: Table, rows: Sequence[TableRow], options: ReadOptions) -> list[Column]:
    return [
        Column(heading, [row.cells[place] for row in rows], options.none_label, unheaded=heading in table.unheaded)
        for place, heading in enumerate(table.header)
    ]


def choose_text_column(table: Table, columns: Sequence[Column], options: ReadOptions) -> Column:
    """The column called "text", or else the one with clearly the most writing in it."""
    by_heading = {column.heading: column for column in columns}
    if table.text_columns:
        return by_heading[BETWEEN_HEADINGS.join(table.text_columns)]
    if options.text_columns and (heading := table.find(options.text_columns[0])) in by_heading:
        return by_heading[heading]
    labels = set(map(text_key, options.label_columns))
    columns = [column for column in columns if not is_output(column.heading) and text_key(column.heading) not in labels]
    if len(columns) == 1:
        return columns[0]
    for column in columns:
        if text_key(column.heading) == "text" and column.heading not in table.repeated:
            return column
    columns = without_replies(columns)
    ranked = sorted(filter(_could_be_texts, columns), key=_weight, reverse=True)
    ranked = ranked or [column for column in columns if column.role is ColumnRole.TEXT and column.is_empty]
    if not ranked:
        message = "Found no column of texts in {name}, whose columns are {columns}. Name it with {@text_column}."
        raise SaysoError("no-text-column", message, name=table.name, columns=listed(map(quoted, table.header), 40))
    best = ranked[0]
    # A column of labels can hold many letters too, but few different cells.
    rivals = [
        column
        for column in ranked
        if 2 * _weight(column) >= _weight(best) and 2 * len(column.distinct) >= len(best.distinct)
    ]
    if len(rivals) > 1 and len(best.cells) < FEW_ROWS:
        rivals = [column for column in rivals if any(map(is_sentence, column.distinct))] or rivals
    if len(rivals) > 1:
        message = "{name} has several columns that could be the texts. Choose one, or several to join:{columns}"
        offered = choices("text_column", (column.heading for column in rivals[:10]))
        raise SaysoError("several-text-columns", message, name=table.name, columns=offered)
    return rivals[0]


def feedback_columns(
    table: Table, columns: Sequence[Column], options: ReadOptions, like: Schema | None = None
) -> tuple[str, ...]:
    """All that hold the customer's words, unless the user or a model has settled which to read."""
    if len(table.text_columns) > 1:
        return table.text_columns
    if options.text_columns or (like and like.text_columns and table.text_columns):
        return (choose_text_column(table, columns, options).heading,)
    # A model that learnt from one column is given no title.
    title = None if like else title_column(columns)
    if toned := toned_columns(columns):
        others = [column for column in without_replies(columns) if column is not title and column.heading not in toned]
        bodies = [column.heading for column in others if _is_a_comment(column)]
        parts = [*bodies, *toned]
    else:
        parts = [choose_text_column(table, columns, options).heading]
    return tuple(dict.fromkeys([title.heading, *parts] if title else parts))


def _is_a_comment(column: Column) -> bool:
    """A survey's heading is its question."""
    if column.role is None and (is_sentence(column.heading) or column.heading.endswith(("?", "？"))):
        return column.share(is_sentence) >= 0.5 and 2 * len(column.distinct) > column.distinct.total()
    return column.role is ColumnRole.TEXT and _could_be_texts(column)


def _could_be_texts(column: Column) -> bool:
    if column.is_empty or column.is_numeric or column.holds_dates or column.holds_sentiment_words or column.structures:
        return False
    if column.role is ColumnRole.TEXT or column.share(is_sentence) >= 0.5:
        return True
    repeats = len(column.cells) >= FEW_ROWS and 4 * len(column.distinct) < column.distinct.total()
    return not (repeats or column.holds_codes or column.holds_flags)


def _weight(column: Column) -> float:
    """How much writing a column holds, repeats aside. Its heading counts for it or against it."""
    writing = sum(map(len, column.distinct))
    if column.role is None:
        return writing
    return writing * _HEADING_WEIGHT if column.role is ColumnRole.TEXT else writing / _HEADING_WEIGHT
