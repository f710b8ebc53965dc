"""The keyword arguments of the Python interface, checked as the command line checks its flags."""

from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from typing import Any, TypeVar

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.tables.options import ReadOptions

Choice = TypeVar("Choice", bound=StrEnum)


def one_of(choices: type[Choice], given: str | None) -> Choice | None:
    try:
        return None if given is None else choices(given)
    except ValueError:
        raise SaysoError(f"There is no {choices.__name__.lower()} {given!r}. Use {', '.join(choices)}.") from None


def read_options(keywords: Mapping[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(set(keywords) - set(known)):
        raise SaysoError(f"There is no argument {unknown[0]!r}. Data is read with {', '.join(known)}.")
    if keywords.get("blank_rows") not in (None, "skip", "keep"):
        raise SaysoError(f"blank_rows is {keywords['blank_rows']!r}. Use 'skip' or 'keep'.")
    columns, none_label = keywords.get("label_columns"), keywords.get("none_label")
    checked: dict[str, Any] = {
        "task": one_of(Task, keywords.get("task")),
        "label_columns": (columns,) if isinstance(columns, str) else tuple(() if columns is None else columns),
        "none_label": None if none_label is None else str(none_label),
    }
    return ReadOptions(**{**keywords, **checked})
