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
    data: options.DataFiles,
    count: Annotated[int, typer.Option(metavar="N", help="How many texts to choose.")] = 100,
    random: Annotated[
        bool, typer.Option("--random", help="Draw a fair sample instead, to measure the model and correct its shares.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Another number draws another sample.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .csv, .xlsx or .jsonl file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out.")] = False,
) -> None:
    """Choose the texts most worth labelling next, best first, with the model's guesses filled in.

    Example: sayso pick model unlabelled.csv --count 200 --out to-label.xlsx
    """
    from sayso.datasets.layout.text_parts import with_evidence_columns
    from sayso.datasets.texts import open_texts
    from sayso.labelling import pick as picking
    from sayso.model.model import load_model
    from sayso.predictions.writer import SUFFIXES, as_record, json_lines, write_predictions
    from sayso.text.wording import counted

    reading = options.read_options(context)
    if out is not None:
        options.check_out(out, SUFFIXES, data, force)
    loaded = load_model(model)
    with open_texts(data, reading, like=loaded.schema) as texts:
        chosen = picking.pick_at_random(loaded, texts, count, seed) if random else picking.pick(loaded, texts, count)
    chosen = [with_evidence_columns(prediction, texts.joined_from) for prediction in chosen]
    if len(chosen) < count:
        notice(f"The data has only {counted(len(chosen), 'text')} to choose from.")
    if out is None:
        sys.stdout.buffer.write(json_lines(map(as_record, chosen)))
        return
    header = list(dict.fromkeys([*texts.header, *(column for prediction in chosen for column in prediction.columns)]))
    findings = write_predictions(chosen, loaded.schema, out, header=header, text_column=texts.text_column, source=data)
    for finding in findings:
        notice(finding.message)
    notice(f"Wrote {counted(len(chosen), 'text')} to {out}. Correct the guesses, then train on it with your data.")
