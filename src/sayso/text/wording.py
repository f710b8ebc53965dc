"""Pieces of messages about a user's table."""

import json
from collections.abc import Iterable

from sayso.errors import Message, Option


def quoted(value: str, limit: int = 60) -> str:
    shortened = value if len(value) <= limit else value[: limit - 1] + "…"
    return json.dumps(shortened, ensure_ascii=False)


def listed(items: Iterable[str], limit: int = 8, separator: str = ", ", rest: str | None = None) -> str:
    """The first items, and how many are left. `rest` names those, where "and 3 more" could be misread."""
    items = list(items)
    shown, left = separator.join(items[:limit]), len(items) - limit
    if left <= 0:
        return shown
    return f"{shown}{separator}and {counted(left, rest)}" if rest else f"{shown} and {left:,} more"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def name_rows(lines: Iterable[int], limit: int = 5) -> str:
    """Rows by the numbers that the spreadsheet shows: "rows 2, 9"."""
    numbers = [str(line) for line in lines]
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers, limit)}"


def choices(option: str, values: Iterable[str]) -> Message:
    """An option with each of its possible values, one to a line."""
    return Message.joining("\n  ", ["", *(Option(option, value) for value in values)])
