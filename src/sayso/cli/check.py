"""`sayso check`"""

from typing import TYPE_CHECKING

import typer

from sayso.cli import options
from sayso.cli.terminal import notice, print_json, show_findings

if TYPE_CHECKING:
    from sayso.data.dataset import Dataset


def check(
    context: typer.Context,
    data: options.DataArgument,
    as_json: options.JsonFlag = False,
    task: options.TaskOption = None,
    text_column: options.TextColumnOption = None,
    label_column: options.LabelColumnOption = None,
    none_label: options.NoneLabelOption = None,
    blank_rows: options.BlankRowsOption = None,
    label_delimiter: options.LabelDelimiterOption = None,
    encoding: options.EncodingOption = None,
    sheet: options.SheetOption = None,
) -> None:
    """Say how a file is understood, and how to improve its data.

    Example: sayso check reviews.csv
    """
    from sayso.advice.check import check_dataset
    from sayso.data.read import read_dataset

    dataset = read_dataset(data, options.read_options(context))
    show_understood(dataset)
    result = check_dataset(dataset)
    if as_json:
        print_json(result.to_dict())
    else:
        show_findings(result.findings)


def show_understood(dataset: "Dataset") -> None:
    notice(f"Task: {dataset.schema.task.value}, {len(dataset.examples):,} examples")
    if layout := dataset.layout:
        notice(f"Text column: {layout.text_column}")
        notice(f"Label columns: {', '.join(layout.label_columns)}")
        notice(f"Set aside: {', '.join(layout.other_columns) or 'nothing'}")
