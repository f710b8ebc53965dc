"""The keyword arguments of the Python interface, checked as the command line checks its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from enum import StrEnum
from typing import Any, Literal, TypedDict, TypeVar

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.tables.options import ReadOptions

Choice = TypeVar("Choice", bound=StrEnum)
PresetName = Literal["fast", "balanced", "best", "compact"] | str  # the names are offered, and any string is checked


class ReadingKeywords(TypedDict, total=False):
    """The fields of ReadOptions as a caller gives them, so that an editor can complete them."""

    task: Literal["multi-class", "multi-label", "review"] | Task | None
    text_column: str | Sequence[str] | None
    label_columns: str | Sequence[str] | None
    none_label: str | int | None
    blank_rows: Literal["skip", "keep"] | None
    label_delimiter: str | None
    encoding: str | None
    sheet: str | None


def one_of(choices: type[Choice], given: str | None) -> Choice | None:
    try:
        return None if given is None else choices(given)
    except ValueError:
        template, kind = "There is no {kind} {given}. Use {known}.", choices.__name__.lower()
        raise SaysoError("bad-option", template, kind=kind, given=repr(given), known=", ".join(choices)) from None


def read_options(keywords: Mapping[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(set(keywords) - set(known)):
        template = "There is no argument '{given}'. Data is read with {known}."
        raise SaysoError("bad-option", template, given=unknown[0], known=", ".join(known))
    if keywords.get("blank_rows") not in (None, "skip", "keep"):
        raise SaysoError("bad-option", "blank_rows is '{given}'. Use 'skip' or 'keep'.", given=keywords["blank_rows"])
    columns, none_label = keywords.get("label_columns"), keywords.get("none_label")
    checked: dict[str, Any] = {
        "task": one_of(Task, keywords.get("task")),
        "label_columns": (columns,) if isinstance(columns, str) else tuple(() if columns is None else columns),
        "none_label": None if none_label is None else str(none_label),
    }
    return ReadOptions(**{**keywords, **checked})
