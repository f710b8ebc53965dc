"""Findings that name rows."""

from collections.abc import Sequence
from typing import Any

from sayso.errors import Message
from sayso.schema import Example, Finding
from sayso.text.wording import counted, name_rows


def rows_finding(
    code: str, template: str, examples: Sequence[Example], *, warn: bool = False, **values: Any
) -> Finding:
    """A finding whose message has "{rows}" filled in with "2 rows (rows 5, 9)"."""
    rows = f"{counted(len(examples), 'row')} ({name_rows(example.line for example in examples)})"
    positions = tuple(example.row for example in examples)
    return Finding(code, "warning" if warn else "notice", Message(template, rows=rows, **values), positions)
