"""Amazon Comprehend's training file: UTF-8, no header, `label,text`. Nothing here is guessed."""

from pathlib import Path

from sayso.data.cells import within_limits
from sayso.data.decoding import TextFile
from sayso.data.delimited import Dialect, parse_rows
from sayso.data.table import open_file
from sayso.errors import SaysoError
from sayso.schema import Example, Task


def read_comprehend_csv(path: Path, task: Task, *, delimiter: str = "|", name: str | None = None) -> list[Example]:
    """Labels are kept as written, but for outer spaces. Commas after the first belong to the text."""
    name = name or Path(path).name
    examples: list[Example] = []
    with open_file(Path(path), name) as file:
        rows = parse_rows(TextFile(file, name, "utf-8").lines(), Dialect(","), name, [])
        for row in within_limits((row._replace(cells=_label_and_text(row.cells)) for row in rows), name):
            cell, text = row.cells
            if row.is_blank:
                continue
            names = cell.split(delimiter) if task is Task.MULTI_LABEL else [cell]
            labels = frozenset((None, label.strip()) for label in names if label.strip())
            if not labels or not text.strip():
                missing = "text" if labels else "label"
                raise SaysoError(f"{name}, line {row.line}: found no {missing}. Write every line as label,text.")
            examples.append(Example(text, labels, row=len(examples), line=row.line))
    return examples


def _label_and_text(cells: list[str]) -> list[str]:
    return [cells[0] if cells else "", ",".join(cells[1:])]
