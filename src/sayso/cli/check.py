from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, console, plain, print_json
from sayso.errors import render
from sayso.schema import Task

_LABELS_SHOWN = 30


@options.takes(options.READING)
def check(
    data: options.DataFiles,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Also check these test rows against it.")] = None,
    mistakes: Annotated[
        bool, typer.Option("--mistakes", help="Also look for wrong labels. This takes longer.")
    ] = False,
    categories: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The names of the categories, for data with few labels or none.")
    ] = None,
    as_json: options.JsonFlag = False,
    **reading: Any,
) -> None:
    """Say how a file is understood, and how to improve its data.

    Example: sayso check reviews.xlsx
    """
    with progress_bar(shown=mistakes) as progress:
        report = sayso.check(data, mistakes=mistakes, test=test, categories=categories, progress=progress, **reading)
    if as_json:
        print_json(report.to_dict(as_flag))
        return
    _show_counts(report.task, report.counts)
    for finding in report.findings:
        print(plain(f"\n{render(finding.with_level, as_flag)}"))
    if not report.findings:
        print("\nFound nothing to improve.")


def _show_counts(task: Task, counts: Mapping[str, Any]) -> None:
    from rich import box
    from rich.table import Column, Table

    from sayso.report.wording import label_order

    is_review = task is Task.REVIEW
    labels = label_order({label for own in counts.values() for label in own}) if is_review else []
    if is_review and len(labels) <= 12:
        headings = ["Category", *labels]
        rows = [[name, *(own.get(label, 0) for label in labels)] for name, own in counts.items()]
    else:
        headings = ["Category" if is_review else "Label", "Examples"]
        totals = {name: sum(own.values()) if is_review else own for name, own in counts.items()}
        rows = [[name, totals[name]] for name in sorted(totals, key=lambda name: -totals[name])]
    numbers = (Column(plain(heading), justify="right", overflow="fold") for heading in headings[1:])
    table = Table(Column(headings[0], overflow="fold"), *numbers, box=box.SIMPLE_HEAD, show_edge=False)
    hidden = range(_LABELS_SHOWN // 2, len(rows) - _LABELS_SHOWN // 2) if len(rows) > _LABELS_SHOWN + 1 else range(0)
    for position, (name, *own) in enumerate(rows):
        if position not in hidden:
            table.add_row(plain(name), *(f"{count:,}" for count in own))
        elif position == hidden.start:
            table.add_row(f"({len(hidden):,} more: see --json)")
    print()
    console().print(table)
