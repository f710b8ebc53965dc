import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options


@options.takes(options.READING)
def pick(
    model: options.ModelArgument,
    data: options.DataFiles,
    count: Annotated[int, typer.Option(metavar="N", help="How many texts to choose.")] = 100,
    random: Annotated[
        bool, typer.Option("--random", help="Draw a fair sample instead, to measure the model and correct its shares.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Another number draws another sample.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .csv, .xlsx or .jsonl file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out.")] = False,
    **reading: Any,
) -> None:
    """Choose the texts most worth labelling next, best first, with the model's guesses filled in.

    Example: sayso pick model unlabelled.csv --count 200 --out to-label.xlsx
    """
    from sayso.api.picking import pick_from_files

    target = out or sys.stdout.buffer.write
    pick_from_files(model, data, target, count=count, random=random, seed=seed, force=force, **reading)
