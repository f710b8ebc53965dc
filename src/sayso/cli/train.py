from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import notice, print_json
from sayso.errors import SaysoError
from sayso.schema import Preset


@options.reads_data
def train(
    context: typer.Context,
    data: options.DataFiles,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The folder to write the model to.")],
    categories: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of names to start from. DATA then needs few labels, or none."),
    ] = None,
    unlabelled: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More texts to learn from, which need no labels.")
    ] = None,
    preset: Annotated[
        Preset | None,
        typer.Option(
            help="fast: seconds. balanced (default): minutes, and more accurate. best: a GPU, or patience. "
            "compact: for predicting millions of texts."
        ),
    ] = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Labelled texts to measure the model on.")] = None,
    test_size: Annotated[
        float | None, typer.Option(help="The share of rows to measure on, without --test.", show_default="0.1")
    ] = None,
    validation: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Labelled texts to set thresholds and confidence on.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FOLDER", help="An encoder from Hugging Face, or its folder.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same data and seed give the same model.")] = 0,
    max_skew: Annotated[
        float | None, typer.Option(metavar="N", help="Drop training rows of labels over N times the rarest.")
    ] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="MINUTES", help="Plan to finish in this time.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a model that is already there.")] = False,
    as_json: options.JsonFlag = False,
) -> None:
    """Learn a model from labelled texts or from the names of categories, and report how good it is.

    Example: sayso train reviews.csv --out model
    """
    from sayso.api.reading import read_held_out, read_training_data
    from sayso.api.verbs import train_model
    from sayso.cli.check import show_understood
    from sayso.cli.progress import progress_bar
    from sayso.cli.tables import show_figures
    from sayso.model.folder import REPORT, check_destination
    from sayso.report.verdicts import not_measured, warnings
    from sayso.training.options import TrainOptions

    if test and test_size:
        raise SaysoError("bad-option", "{@test} and {@test_size} both choose the test rows. Give one of them.")
    plan = TrainOptions(preset, encoder, seed, 0.1 if test_size is None else test_size, max_skew, time_limit)
    check_destination(out, force)
    reading = options.read_options(context)
    dataset = read_training_data(data, reading, categories, unlabelled)
    show_understood(dataset)
    tested = read_held_out("Test", test, reading, dataset.schema, notice)
    tuned_on = read_held_out("Validation", validation, reading, dataset.schema, notice)
    with progress_bar() as progress:
        model = train_model(dataset, plan, test=tested, validation=tuned_on, progress=progress, notify=notice)
    model.save(out, force=force)
    if as_json:
        print_json(model.metrics)
        figures = model.manifest.metrics
        for doubt in warnings(figures) if figures else [not_measured(model.manifest.labels_to_measure)]:
            notice(doubt, "Note: ")
    else:
        show_figures(model.manifest)
    notice(f"Saved the {model.manifest.preset} model in {out}. Its report is {out / REPORT}")
