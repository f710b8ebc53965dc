"""Comprehend's training file: UTF-8, and `label,text` on each row."""

import csv
from collections.abc import Iterator
from pathlib import Path

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH, Example, Task
from sayso.server.comprehend.files.plain_text import read_lines
from sayso.tables.column_roles import ColumnRole, exact_role

_LAYOUT = "Write each row as label,text: the label first, then a comma (not a semicolon or tab), and no title above."
_LABEL_HEADINGS = (ColumnRole.LABEL, ColumnRole.TOPIC, ColumnRole.CATEGORY, ColumnRole.SENTIMENT)


def read_training_csv(path: Path, task: Task, delimiter: str, name: str) -> Iterator[Example]:
    """Labels are kept as written, but for outer spaces. Commas after the first belong to the text."""
    for position, (line, cell, text) in enumerate(_rows(path, name)):
        if position == 0 and _is_header([cell, *text.split(",")], f"{name}, line {line}"):
            continue
        names = cell.split(delimiter) if task is Task.MULTI_LABEL else [cell]
        labels = frozenset((None, label.strip()) for label in names if label.strip())
        if not labels or not text.strip():
            template, part = "{name}, line {line} has no {part}. " + _LAYOUT, "text" if labels else "label"
            raise SaysoError("incomplete-row", template, name=name, line=line, part=part)
        yield Example(text, labels, line=line)


def _rows(path: Path, name: str) -> Iterator[tuple[int, str, str]]:
    """The line on which each row starts, its first cell and the rest. Empty rows are left out."""
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_LENGTH + 1))
    reader = csv.reader((f"{line}\n" for line in read_lines(path, name)), strict=True)
    line = 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, cells[0], ",".join(cells[1:])
            line = reader.line_num + 1
    except csv.Error:
        template = (
            '{name}, line {line} has a quote (") that opens a cell and is not closed at the end of it. Separate the '
            'label and the text with a comma, and write each quote inside a quoted text twice: "She said ""no""".'
        )
        raise SaysoError("unclosed-quote", template, name=name, line=line) from None


def _is_header(cells: list[str], where: str) -> bool:
    """Comprehend's files have no header, but those saved from a spreadsheet often do."""
    roles = [exact_role(cell) for cell in cells]
    if ColumnRole.TEXT not in roles or not any(role in _LABEL_HEADINGS for role in roles):
        return False
    if roles[1:] != [ColumnRole.TEXT]:
        template = "{where} is a header that shows other columns than a label and a text after it. " + _LAYOUT
        raise SaysoError("wrong-columns", template, where=where)
    return True
