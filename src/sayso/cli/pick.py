"""`sayso pick`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import notice


@options.reads_data
def pick(
    context: typer.Context,
    model: options.ModelArgument,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Texts with no labels yet.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many texts to choose.")] = 100,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .csv, .xlsx or .jsonl file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out.")] = False,
) -> None:
    """Choose the texts most worth labelling next, best first, with the model's guesses filled in.

    Example: sayso pick model unlabelled.csv --count 200 --out to-label.xlsx
    """
    from sayso.datasets.texts import open_texts
    from sayso.labelling import pick as picking
    from sayso.model.model import load_model
    from sayso.predictions.writer import SUFFIXES, json_lines, write_predictions
    from sayso.text.wording import counted

    reading = options.read_options(context)
    if out is not None:
        options.check_out(out, SUFFIXES, data, force)
    loaded = load_model(model)
    with open_texts(data, reading) as texts:
        chosen = picking.pick(loaded, texts, count)
    if len(chosen) < count:
        notice(f"{data} has only {counted(len(chosen), 'different text')} that the model has not learnt from.")
    if out is None:
        sys.stdout.buffer.write(json_lines(prediction.to_dict() for prediction in chosen))
        return
    header = list(dict.fromkeys([*texts.header, *(column for prediction in chosen for column in prediction.columns)]))
    for finding in write_predictions(chosen, loaded.schema, out, header=header, text_column=texts.text_column):
        notice(finding.message)
    notice(f"Wrote {counted(len(chosen), 'text')} to {out}. Correct the guesses, add the rows to your data and train.")
