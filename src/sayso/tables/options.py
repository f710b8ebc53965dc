"""What the user has said about how to read a table."""

from dataclasses import dataclass
from typing import Literal

from sayso.schema import Task


@dataclass(frozen=True)
class ReadOptions:
    task: Task | None = None
    text_column: str | None = None
    label_columns: tuple[str, ...] = ()
    none_label: str | None = None
    blank_rows: Literal["skip", "keep"] | None = None
    label_delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None


NO_OPTIONS = ReadOptions()
