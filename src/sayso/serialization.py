"""The one way between typed values and JSON. Fields are written under their own names."""

from functools import cache
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


def to_json(value: Any) -> Any:
    """A dataclass as dicts, lists, strings and numbers."""
    kind: Any = type(value)
    return _adapter(kind).dump_python(value, mode="json")


def from_json(kind: type[Value], stored: Any) -> Value:
    """Raises ValueError if `stored` has another shape. Fields that `kind` lacks are ignored."""
    return _adapter(cast(Any, kind)).validate_python(stored)


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter  # here, so that `sayso --help` does not wait for it

    return TypeAdapter(kind)
