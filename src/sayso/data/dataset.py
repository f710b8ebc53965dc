"""What reading a labelled table takes and gives."""

from dataclasses import dataclass
from typing import Literal

from sayso.schema import Example, Finding, Schema, Task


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


@dataclass(frozen=True)
class Layout:
    """Which column was taken for what."""

    text_column: str
    label_columns: tuple[str, ...]
    other_columns: tuple[str, ...]
    format: str = ""  # for people: "semicolons, cp1252"


@dataclass(frozen=True)
class Dataset:
    schema: Schema
    examples: tuple[Example, ...]
    unlabelled: tuple[Example, ...] = ()
    findings: tuple[Finding, ...] = ()  # what reading noticed: merged spellings, skipped rows
    layout: Layout | None = None  # None when the examples did not come from a table
