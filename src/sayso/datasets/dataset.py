"""What reading a labelled table gives."""

from dataclasses import dataclass

from sayso.schema import Category, Example, Finding, Schema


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
    categories: tuple[Category, ...] = ()  # as the user named and described them
