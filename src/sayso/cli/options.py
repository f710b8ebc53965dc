"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sayso.schema import Task
from sayso.tables.dates import DateOrder

if TYPE_CHECKING:
    from sayso.tables.options import ReadOptions


class BlankRows(StrEnum):
    SKIP = "skip"
    KEEP = "keep"


DataFiles = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="CSV, TSV, XLSX, JSON, JSONL or Parquet files, or folders of them."),
]
ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

MEANING, _CHECKING = "What the columns and labels mean", "Checking the counts"
DateColumn = Annotated[str | None, typer.Option(help="The column of dates.", rich_help_panel=MEANING)]
DateOrderOption = Annotated[
    DateOrder | None, typer.Option(help="What comes first in 03/04/2026.", rich_help_panel=MEANING)
]
By = Annotated[str | None, typer.Option(help="The column to compare by, such as product.", rich_help_panel=MEANING)]
RatingColumn = Annotated[str | None, typer.Option(help="The column of ratings.", rich_help_panel=MEANING)]
ToCheck = Annotated[
    Path | None, typer.Option(help="Write the texts most worth a yes or no to this table.", rich_help_panel=_CHECKING)
]
Answers = Annotated[
    Path | None, typer.Option(help="A table of name, text and answer (yes or no).", rich_help_panel=_CHECKING)
]
Llm = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="An OpenAI-compatible server. Some texts are sent to it.", rich_help_panel=_CHECKING
    ),
]
LlmModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The model to ask, as that server names it.", rich_help_panel=_CHECKING),
]

_READING_FLAGS = {
    "task": (Task, "The task, where the file leaves it open."),
    "text_column": (list[str], "The column that holds the texts; repeat it to join a title and a body."),
    "label_column": (list[str], "A column of labels; repeat it for each."),
    "none_label": (str, "The value that means 'not mentioned'."),
    "blank_rows": (BlankRows, "Skip rows with no label, or keep them as 'none of these'."),
    "label_delimiter": (str, "What joins the labels in a cell."),
    "encoding": (str, "The file's encoding, such as cp949."),
    "sheet": (str, "The workbook's sheet."),
}


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags for reading data. It gets their values from `read_options`."""

    @wraps(command)
    def with_flags(**given: Any) -> None:
        command(**{name: value for name, value in given.items() if name not in _READING_FLAGS})

    parameters = list(inspect.signature(command).parameters.values())
    for name, (kind, meaning) in _READING_FLAGS.items():
        flag = Annotated[kind | None, typer.Option(help=meaning, rich_help_panel="Reading the data")]  # type: ignore
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag))
    vars(with_flags)["__signature__"] = inspect.Signature(parameters)
    return with_flags


def read_options(context: typer.Context) -> "ReadOptions":
    """The reading flags of the running command, which names its parameters after the flags."""
    from sayso.tables.options import ReadOptions

    given = context.params
    return ReadOptions(
        task=Task(given["task"]) if given.get("task") else None,
        text_column=tuple(given.get("text_column") or ()),
        label_columns=tuple(given.get("label_column") or ()),
        none_label=given.get("none_label"),
        blank_rows=given.get("blank_rows"),
        label_delimiter=given.get("label_delimiter"),
        encoding=given.get("encoding"),
        sheet=given.get("sheet"),
    )


def how_to_check(to_check: Path | None) -> str:
    if to_check:
        return f"Write yes or no beside each text in {to_check}, and give it as --answers."
    return "To narrow a range, answer yes or no for a few texts: add --to-check answers.xlsx."


def check_out(out: Path, suffixes: Sequence[str], data: Path | Sequence[Path], force: bool) -> None:
    """Refuses an --out that cannot be written or would replace something, before any work is done."""
    from sayso.tables.export import check_destination, checked_suffix

    checked_suffix(out, suffixes)
    check_destination(out, [data] if isinstance(data, Path) else data, force=force)
