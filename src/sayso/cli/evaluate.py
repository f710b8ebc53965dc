from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options
from sayso.cli.terminal import print_json


@options.takes(options.READING)
def evaluate(
    model: options.ModelArgument,
    data: options.DataFiles,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write the figures as a page.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the report if it exists.")] = False,
    as_json: options.JsonFlag = False,
    **reading: Any,
) -> None:
    """Measure a model on labelled texts.

    Example: sayso evaluate my-model december.csv --report december.html
    """
    from sayso.api.measuring import evaluate_files
    from sayso.cli.tables import show_metrics

    evaluation = evaluate_files(model, data, report, force=force, **reading)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        show_metrics(evaluation)
