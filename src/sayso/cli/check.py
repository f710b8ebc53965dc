"""`sayso check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import as_flag, console, notice, plain, print_json
from sayso.errors import render
from sayso.schema import Schema
from sayso.tables.column_roles import is_output
from sayso.text.wording import counted, listed

if TYPE_CHECKING:
    from sayso.datasets.checks.check import CheckResult
    from sayso.datasets.dataset import Dataset

_LABELS_SHOWN = 30


@options.reads_data
def check(
    context: typer.Context,
    data: options.DataFiles,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Also check these test rows against it.")] = None,
    mistakes: Annotated[
        bool, typer.Option("--mistakes", help="Also look for wrong labels. This takes longer.")
    ] = False,
    categories: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The names of the categories, for data with few labels or none.")
    ] = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Say how a file is understood, and how to improve its data.

    Example: sayso check reviews.xlsx
    """
    from sayso.api.checking import check_data
    from sayso.api.reading import read_held_out, read_training_data
    from sayso.cli.progress import progress_bar

    reading = options.read_options(context)
    dataset = read_training_data(data, reading, categories)
    show_understood(dataset)
    held_out = read_held_out("Test", test, reading, dataset.schema, notice)
    with progress_bar(shown=mistakes) as progress:
        result = check_data(dataset, held_out, mistakes=mistakes, progress=progress, notify=notice)

    if as_json:
        print_json(result.to_dict(as_flag))
        return
    _show_counts(dataset.schema, result)
    for finding in result.findings:
        print(plain(f"\n{render(finding.with_level, as_flag)}"))
    if not result.findings:
        print("\nFound nothing to improve.")


def show_understood(dataset: "Dataset") -> None:
    schema = dataset.schema
    answers = f"sentiments {listed(schema.labels, 12)}" if schema.categories else counted(len(schema.labels), "label")
    notice(f"Task:          {schema.task.value} ({counted(len(dataset.examples), 'example')}; {answers})")
    if dataset.categories:
        notice(f"Categories:    {listed((category.name for category in dataset.categories), _LABELS_SHOWN)}")
        notice(f"Unlabelled:    {counted(len(dataset.unlabelled), 'text')}")
    if layout := dataset.layout:
        notice(f"Read as:       {layout.format}")
        notice(f"Text column:   {layout.text_column}")
        notice(f"Label columns: {listed(layout.label_columns, _LABELS_SHOWN) or 'none'}")
        users_own = (column for column in layout.other_columns if not is_output(column))
        notice(f"Set aside:     {listed(users_own, _LABELS_SHOWN) or 'nothing'}")


def _show_counts(schema: Schema, result: "CheckResult") -> None:
    from rich import box
    from rich.table import Column, Table

    if schema.categories and len(schema.labels) <= 12:
        headings = ["Category", *schema.labels]
        rows = [[name, *(counts.get(label, 0) for label in schema.labels)] for name, counts in result.counts.items()]
    else:
        headings = ["Category" if schema.categories else "Label", "Examples"]
        totals = {name: sum(count.values()) if schema.categories else count for name, count in result.counts.items()}
        rows = [[name, totals[name]] for name in sorted(totals, key=lambda name: -totals[name])]
    numbers = (Column(plain(heading), justify="right", overflow="fold") for heading in headings[1:])
    table = Table(Column(headings[0], overflow="fold"), *numbers, box=box.SIMPLE_HEAD, show_edge=False)
    hidden = range(_LABELS_SHOWN // 2, len(rows) - _LABELS_SHOWN // 2) if len(rows) > _LABELS_SHOWN + 1 else range(0)
    for position, (name, *counts) in enumerate(rows):
        if position not in hidden:
            table.add_row(plain(name), *(f"{count:,}" for count in counts))
        elif position == hidden.start:
            table.add_row(f"({len(hidden):,} more: see --json)")
    print()
    console().print(table)
