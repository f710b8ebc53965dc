"""Which of a table's first rows names its columns, if any does."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from sayso.schema import text_key
from sayso.tables.cells import TableRow
from sayso.tables.column_roles import ColumnRole, exact_role, role_of
from sayso.tables.dates import is_written_date
from sayso.tables.values import PLACEHOLDERS, as_number, is_sentence

HEADER_WITHIN = 30  # rows that are not empty

_QUALTRICS_ID = re.compile(r"""\{\s*["']ImportId["']""")
_SURVEYMONKEY_START = ("respondent id", "respondent_id", "respondentid")
_KINDS_OF_ANSWER = ("response", "open-ended response")


def find_start(rows: Sequence[TableRow], text_column: str | None) -> int:
    """The position of the table's first row, below any titles. `rows` has no empty ones."""
    if text_key(rows[0].cells[0]) in _SURVEYMONKEY_START:
        return 0  # its header can be mostly gaps
    for position, row in enumerate(rows[2:HEADER_WITHIN]):
        if any(map(_QUALTRICS_ID.match, row.cells)):
            return position
    filled = Counter(place for row in rows for place, cell in enumerate(row.cells) if cell.strip())
    used = {place for place, count in filled.items() if count > 1}

    def width(row: TableRow) -> int:
        # pandas leaves the heading of its index empty.
        return sum(bool(cell.strip()) or (place == 0 and 0 in used) for place, cell in enumerate(row.cells))

    start = rows[:HEADER_WITHIN]
    wide = [position for position, row in enumerate(start) if width(row) * 2 > len(used)] or [0]
    if text_column:
        for position in wide:
            if text_key(text_column) in map(text_key, start[position].cells):
                return position
    # Details of an export, or a row of group names, can be nearly as wide as the header below them.
    for position in wide:
        row = start[position]
        is_wider = position == wide[0] or width(row) > width(start[wide[0]])
        roles = [exact_role(cell) for cell in row.cells]
        if ColumnRole.TEXT in roles and (is_wider or len(set(roles) - {None}) > 1) and not _holds_values(row):
            return position if position > wide[0] else _below_group_names(rows, position, used)
    for position in wide:
        if not _is_export_detail(start[position], rows):
            is_named = position > wide[0] and any(role_of(cell) is ColumnRole.TEXT for cell in start[position].cells)
            if is_named and not _recurring(start[position], rows):
                return position
            break
    return _below_group_names(rows, wide[0], used)


def is_header(row: TableRow, below: Sequence[TableRow], text_column: str | None) -> bool:
    """Whether a table's first row names the columns, or is data like the rest."""
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if text_column and text_key(text_column) in map(text_key, cells):
        return True
    if count_subheadings(below) and not _holds_values(row):
        return True
    if len(cells) == 1:
        return not is_sentence(cells[0]) and (role_of(cells[0]) is ColumnRole.TEXT or " " not in cells[0])
    if cells == [str(place) for place in range(len(cells))]:
        return True  # what pandas calls columns that have no names
    recurring = _recurring(row, below)
    if len(cells) == 2 and _is_like_the_texts_below(row, below):
        return False  # a class can be called "question" or "feedback"
    if any(exact_role(cell) not in (None, ColumnRole.DETAIL) for cell in cells if cell not in recurring):
        return True
    if recurring or _holds_values(row):
        return False
    # Surveys have questions as headings, so wordiness alone decides only between a label and a text.
    return len(cells) > 2 or not (is_sentence(cells[1]) or (is_sentence(cells[0]) and cells[0][-1] not in "?:？"))


def count_subheadings(below: Sequence[TableRow]) -> int:
    """Survey tools put more rows under the header: the questions, the options of each, or their own ids."""
    for position, row in enumerate(below[:2]):
        if any(map(_QUALTRICS_ID.match, row.cells)):
            return position + 1
    if len(below) < 3:
        return 0
    first, rest = below[0].cells, [row.cells for row in below[1:HEADER_WITHIN]]
    if _KINDS_OF_ANSWER[1] in map(text_key, first):
        return 1
    # In any language, such a row has no value where every answer has an id or a date.
    columns = enumerate(zip(*rest, strict=False))
    above = [
        first[place].strip() if place < len(first) else "" for place, cells in columns if all(map(_is_stamp, cells))
    ]
    if not above or _holds_values(below[0]):
        return 0
    worded = [cell for cell in above if text_key(cell) not in {"", *PLACEHOLDERS}]
    is_named = any(role_of(cell) is ColumnRole.NUMBER for cell in worded)
    return int(is_named or len(above) > (1 if worded else 2))


def with_subheadings(header: Sequence[str], below: Sequence[str]) -> list[str]:
    """A question with several columns has its heading over the first. Each is named by its option instead."""
    pairs = list(zip_longest(header, below, fillvalue=""))
    continues = [not heading.strip() and bool(option.strip()) for heading, option in pairs] + [False]
    return [
        option if (continues[at] or continues[at + 1]) and text_key(option) not in ("", *_KINDS_OF_ANSWER) else heading
        for at, (heading, option) in enumerate(pairs)
    ]


def _is_stamp(cell: str) -> bool:
    return (cell.isdecimal() and len(cell) > 5) or is_written_date(cell)


def _below_group_names(rows: Sequence[TableRow], position: int, used: set[int]) -> int:
    """A row with gaps gives way to a full row of names right below it."""

    def has_gaps(row: TableRow) -> bool:
        return any(place >= len(row.cells) or not row.cells[place].strip() for place in used - {0})

    if position + 2 >= len(rows) or not has_gaps(rows[position]):
        return position
    following = rows[position + 1]
    is_data = _holds_values(following) or any(map(is_sentence, following.cells))
    return position if has_gaps(following) or is_data or _recurring(following, rows[position + 2 :]) else position + 1


def _is_export_detail(row: TableRow, rows: Sequence[TableRow]) -> bool:
    """Such as `Exported,2026-03-01` or `Survey:,Spring`."""
    return (_holds_values(row) or row.cells[0].rstrip().endswith(":")) and not _recurring(row, rows)


def _is_like_the_texts_below(row: TableRow, below: Sequence[TableRow]) -> bool:
    """Whether a sentence stands over the sentences, beside a word that would otherwise be their heading."""
    if not any(exact_role(cell) is ColumnRole.TEXT for cell in row.cells):
        return False
    places = [place for place, cell in enumerate(row.cells) if is_sentence(cell)]
    cells = [other.cells[place] for other in below for place in places if place < len(other.cells)]
    return 2 * sum(map(is_sentence, cells)) > len(cells)


def _holds_values(row: TableRow) -> bool:
    return any(is_written_date(cell) or as_number(text_key(cell)) for cell in row.cells)


def _recurring(row: TableRow, below: Sequence[TableRow]) -> set[str]:
    """The cells that appear again further down their column, as labels do and headings do not."""
    others = [other.cells for other in below if other.cells != row.cells]
    return {
        cell.strip()
        for place, cell in enumerate(row.cells)
        if cell.strip() and any(place < len(cells) and cells[place].strip() == cell.strip() for cells in others)
    }
