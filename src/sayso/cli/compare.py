from pathlib import Path
from typing import Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.terminal import print_json


@options.takes(options.READING)
def compare(
    model_a: Annotated[Path, typer.Argument(metavar="MODEL_A", help="A model folder, usually the older one.")],
    model_b: Annotated[Path, typer.Argument(metavar="MODEL_B", help="The model folder to compare it with.")],
    data: options.DataFiles,
    as_json: options.JsonFlag = False,
    **reading: Any,
) -> None:
    """Say which of two models is better, on labelled texts that neither learnt from.

    Example: sayso compare old-model new-model test.csv
    """
    from sayso.cli.tables import show_comparison

    comparison = sayso.compare(model_a, model_b, data, **reading)
    if as_json:
        print_json(comparison.to_dict())
    else:
        show_comparison(comparison, str(model_a), str(model_b))
