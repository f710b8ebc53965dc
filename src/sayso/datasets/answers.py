"""The answers file: an issue's `name`, a `text`, and the `answer` yes or no to whether the text says so."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import Finding, text_key
from sayso.tables.export import unguarded, write_table
from sayso.tables.options import ReadOptions
from sayso.tables.table import open_table
from sayso.text.wording import listed, quoted

HEADER = ("name", "text", "answer")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0"), False
)


def write_answers(path: Path, rows: Iterable[tuple[str, str, str, bool | None]]) -> list[Finding]:
    """Each row has a name, a text, the phrase in it to look at, and the answer if there is one yet."""
    words = {True: "yes", False: "no", None: ""}
    cells = ([name, phrase, words[answer], text] for name, text, phrase, answer in rows)
    return write_table(path, ("name", "phrase", "answer", "text"), cells)


def read_answers(source: Any) -> Iterator[tuple[str, str, bool]]:
    """A row with no answer is passed over, so that a list can be filled in a little at a time."""
    with open_table(source, ReadOptions(text_column="text")) as table:
        keys = [text_key(heading) for heading in table.header]
        if keys and (missing := [heading for heading in HEADER if heading not in keys]):
            template = "{name} has no column {missing}. Answers need name, text and answer. Its columns are {columns}."
            columns = listed(map(quoted, table.header))
            raise SaysoError("no-such-column", template, name=table.name, missing=quoted(missing[0]), columns=columns)
        for row in table.rows:
            cells = (row.cells[keys.index(heading)] for heading in HEADER)
            name, text, answer = (unguarded(cell) if table.is_delimited else cell for cell in cells)
            if not answer.strip():
                continue
            if text_key(answer) not in _ANSWERS or not (name.strip() and text.strip()):
                template = "{name}, row {line}: the answer is {answer}. Write yes or no, beside a name and a text."
                raise SaysoError("bad-answer", template, name=table.name, line=str(row.line), answer=quoted(answer))
            yield name.strip(), text, _ANSWERS[text_key(answer)]
