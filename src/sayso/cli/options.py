"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sayso.schema import Task

if TYPE_CHECKING:
    from sayso.tables.options import ReadOptions

_READING = "Reading the data"


class BlankRows(StrEnum):
    SKIP = "skip"
    KEEP = "keep"


DataArgument = Annotated[Path, typer.Argument(metavar="DATA", help="Labelled texts: CSV, TSV, XLSX, JSON or JSONL.")]
ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

TaskOption = Annotated[
    Task | None, typer.Option("--task", help="The task, where the file leaves it open.", rich_help_panel=_READING)
]
TextColumnOption = Annotated[
    str | None, typer.Option("--text-column", help="The column that holds the texts.", rich_help_panel=_READING)
]
LabelColumnOption = Annotated[
    list[str] | None,
    typer.Option("--label-column", help="A column of labels; repeat it for each.", rich_help_panel=_READING),
]
NoneLabelOption = Annotated[
    str | None, typer.Option("--none-label", help="The value that means 'not mentioned'.", rich_help_panel=_READING)
]
BlankRowsOption = Annotated[
    BlankRows | None,
    typer.Option(
        "--blank-rows", help="Skip rows with no label, or keep them as 'none of these'.", rich_help_panel=_READING
    ),
]
LabelDelimiterOption = Annotated[
    str | None, typer.Option("--label-delimiter", help="What joins the labels in a cell.", rich_help_panel=_READING)
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", help="The file's encoding, such as cp949.", rich_help_panel=_READING)
]
SheetOption = Annotated[str | None, typer.Option("--sheet", help="The workbook's sheet.", rich_help_panel=_READING)]
_READING_FLAGS = {
    "task": TaskOption,
    "text_column": TextColumnOption,
    "label_column": LabelColumnOption,
    "none_label": NoneLabelOption,
    "blank_rows": BlankRowsOption,
    "label_delimiter": LabelDelimiterOption,
    "encoding": EncodingOption,
    "sheet": SheetOption,
}


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags for reading data. It gets their values from `read_options`."""

    @wraps(command)
    def with_flags(**given: Any) -> None:
        command(**{name: value for name, value in given.items() if name not in _READING_FLAGS})

    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _READING_FLAGS.items()
    ]
    signature = inspect.Signature([*inspect.signature(command).parameters.values(), *flags])
    vars(with_flags)["__signature__"] = signature
    return with_flags


def read_options(context: typer.Context) -> "ReadOptions":
    """The reading flags of the running command, which names its parameters after the flags."""
    from sayso.tables.options import ReadOptions

    given = context.params
    return ReadOptions(
        task=Task(given["task"]) if given.get("task") else None,
        text_column=given.get("text_column"),
        label_columns=tuple(given.get("label_column") or ()),
        none_label=given.get("none_label"),
        blank_rows=given.get("blank_rows"),
        label_delimiter=given.get("label_delimiter"),
        encoding=given.get("encoding"),
        sheet=given.get("sheet"),
    )
