"""`sayso compare`"""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import notice, print_json


@options.reads_data
def compare(
    context: typer.Context,
    model_a: Annotated[Path, typer.Argument(metavar="MODEL_A", help="A model folder, usually the older one.")],
    model_b: Annotated[Path, typer.Argument(metavar="MODEL_B", help="The model folder to compare it with.")],
    data: options.DataFiles,
    as_json: options.JsonFlag = False,
) -> None:
    """Say which of two models is better, on labelled texts that neither learnt from.

    Example: sayso compare old-model new-model test.csv
    """
    from sayso.api.comparing import compare_models
    from sayso.api.verbs import load
    from sayso.cli.tables import show_comparison

    comparison = compare_models(load(model_a), load(model_b), data, options.read_options(context), notify=notice)
    if as_json:
        print_json(comparison.to_dict())
    else:
        show_comparison(comparison, str(model_a), str(model_b))
