from pathlib import Path
from typing import Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.terminal import print_json


@options.takes(options.READING)
def score(
    truth: Annotated[Path, typer.Argument(metavar="TRUTH", help="Texts with their true labels.")],
    predicted: Annotated[Path, typer.Argument(metavar="PREDICTED", help="Predictions for the same rows, in order.")],
    as_json: options.JsonFlag = False,
    **reading: Any,
) -> None:
    """Score anyone's predictions against the true labels.

    Example: sayso score test.csv predictions.jsonl
    """
    from sayso.cli.tables import show_metrics

    metrics = sayso.score(truth, predicted, **reading)
    if as_json:
        print_json(metrics.to_dict())
    else:
        show_metrics(metrics)
