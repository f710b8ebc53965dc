"""What the user has said about how to read a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sayso.schema import Task


@dataclass(frozen=True)
class ReadOptions:
    task: Task | None = None
    text_column: str | tuple[str, ...] | None = None  # several are joined, as a title and a body
    label_columns: tuple[str, ...] = ()
    none_label: str | None = None
    blank_rows: Literal["skip", "keep"] | None = None
    label_delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text_column, str | None):
            names = tuple(map(str, self.text_column if isinstance(self.text_column, Iterable) else [self.text_column]))
            object.__setattr__(self, "text_column", names if len(names) > 1 else next(iter(names), None))

    @property
    def text_columns(self) -> tuple[str, ...]:
        if isinstance(self.text_column, tuple):
            return self.text_column
        return (self.text_column,) if self.text_column else ()


NO_OPTIONS = ReadOptions()
