"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from sayso.cli.terminal import notices_shown
from sayso.schema import Task
from sayso.tables.dates import DateOrder

Command = Callable[..., None]
DataFiles = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="CSV, TSV, XLSX, JSON, JSONL or Parquet files, or folders of them."),
]
ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

READ, MEANING, _CHECKING = "Reading the data", "What the columns and labels mean", "Checking the counts"


def flag(kind: Any, meaning: str, panel: str | None = None, *names: str, **settings: Any) -> Any:
    return Annotated[kind | None, typer.Option(*names, help=meaning, rich_help_panel=panel, **settings)]


READING = {
    "task": flag(Task, "The task, where the file leaves it open.", READ),
    "text_column": flag(list[str], "The column that holds the texts; repeat it to join a title and a body.", READ),
    "label_columns": flag(list[str], "A column of labels; repeat it for each.", READ, "--label-column"),
    "none_label": flag(str, "The value that means 'not mentioned'.", READ),
    "blank_rows": flag(Literal["skip", "keep"], "Skip rows with no label, or keep them as 'none of these'.", READ),
    "label_delimiter": flag(str, "What joins the labels in a cell.", READ),
    "encoding": flag(str, "The file's encoding, such as cp949.", READ),
    "sheet": flag(str, "The workbook's sheet.", READ),
}
COUNTING = {
    "period": flag(str, "Count only 2026-11, 2026-Q4 or 2026, against earlier ones."),
    "answers": flag(Path, "A table of name, text and answer (yes or no).", _CHECKING),
    "llm": flag(str, "An OpenAI-compatible server. Some texts are sent to it.", _CHECKING, metavar="URL"),
    "llm_model": flag(str, "The model to ask, as that server names it.", _CHECKING, metavar="NAME"),
    "date_column": flag(str, "The column of dates.", MEANING),
    "date_order": flag(DateOrder, "What comes first in 03/04/2026.", MEANING),
    "by": flag(str, "The column to compare by, such as product.", MEANING),
    "rating_column": flag(str, "The column of ratings.", MEANING),
}
ToCheck = Annotated[
    Path | None, typer.Option(help="Write the texts most worth a yes or no to this table.", rich_help_panel=_CHECKING)
]


def takes(flags: Mapping[str, Any]) -> Callable[[Command], Command]:
    """For a command that calls a verb. It gets these flags as the verb's keywords, and the verb's notices are shown."""

    def with_flags(command: Command) -> Command:
        *own, rest = inspect.signature(command).parameters.values()
        more = [inspect.Parameter(name, rest.KEYWORD_ONLY, default=None, annotation=flags[name]) for name in flags]
        vars(command)["__signature__"] = inspect.Signature([*own, *more])
        return notices_shown()(command)

    return with_flags


def how_to_check(to_check: Path | None) -> str:
    if to_check:
        return f"Write yes or no beside each text in {to_check}, and give it as --answers."
    return "To narrow a range, answer yes or no for a few texts: add --to-check answers.xlsx."
