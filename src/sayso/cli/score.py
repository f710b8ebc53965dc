"""`sayso score`"""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import notice, print_json


@options.reads_data
def score(
    context: typer.Context,
    truth: Annotated[Path, typer.Argument(metavar="TRUTH", help="Texts with their true labels.")],
    predicted: Annotated[Path, typer.Argument(metavar="PREDICTED", help="Predictions for the same rows, in order.")],
    as_json: options.JsonFlag = False,
) -> None:
    """Score anyone's predictions against the true labels.

    Example: sayso score test.csv predictions.jsonl
    """
    from sayso.api.scoring import score_files
    from sayso.cli.tables import show_metrics

    metrics = score_files(truth, predicted, options.read_options(context), notify=notice)
    if as_json:
        print_json(metrics.to_dict())
    else:
        show_metrics(metrics)
