import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, console, notice, plain, print_json
from sayso.schema import Task

if TYPE_CHECKING:
    from sayso.api.results import Themes

_QUOTES_SHOWN = 2


@options.takes(options.READING)
def discover(
    data: options.DataFiles,
    count: Annotated[int | None, typer.Option(metavar="N", help="The most themes. By default sayso chooses.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them as categories: .csv or .xlsx.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out.")] = False,
    as_json: options.JsonFlag = False,
    **reading: Any,
) -> None:
    """Find what the texts are about, and propose categories for you to edit.

    Example: sayso discover reviews.xlsx --out categories.xlsx
    """
    from sayso.api.results import check_targets

    check_targets(data, tables=[out], force=force)
    with progress_bar() as progress:
        found = sayso.discover(data, count, progress=progress, **reading)
    for finding in found.findings:
        notice(finding.with_level)
    if out is not None:
        found.save(out, force=force)
    if as_json:
        print_json(found.to_dict(as_flag))
    else:
        _show(found)
    if count and len(found.themes) < count:
        notice(f"You asked for {count} themes, and the texts have only {len(found.themes)} that differ.")
    if out is None:
        notice("To save the themes as categories that you can edit, add --out categories.xlsx.")
    else:
        command = ["sayso", "insights", *map(str, data), "--categories", str(out), "--task", found.task]
        notice(f"Wrote {out}. Rename, delete or add rows there, then run:\n  {shlex.join(command)} --out insights.html")


def _show(found: "Themes") -> None:
    from rich import box
    from rich.table import Column, Table

    numbers = Column("Texts", justify="right"), Column("Share", justify="right")
    table = Table("Theme", *numbers, "Keywords and quotes", box=box.SIMPLE_HEAD, show_edge=False, leading=1)
    for theme in found.themes:
        lines = [", ".join(theme.keywords), *(f"“{quote}”" for quote in theme.examples[:_QUOTES_SHOWN])]
        share = f"{theme.size / found.text_count:.0%}"
        table.add_row(plain(theme.name), f"{theme.size:,}", share, plain("\n".join(filter(None, lines))))
    terminal = console()
    terminal.print(table)
    terminal.print(f"\n{found.unassigned:,} of {found.text_count:,} texts ({found.unassigned_share:.0%}) fit no theme.")
    if found.task is Task.MULTI_CLASS:
        terminal.print("Each text is in one theme at most. If these are reviews, add --task review.")
    else:
        terminal.print("A text can be in several themes. For one each, add --task multi-class.")
