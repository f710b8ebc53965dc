from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options
from sayso.cli.options import flag
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import notice, print_json
from sayso.errors import SaysoError
from sayso.schema import Preset

_LEARNING = {
    "categories": flag(Path, "A table of names to start from. DATA then needs few labels, or none.", metavar="FILE"),
    "unlabelled": flag(Path, "More texts to learn from, which need no labels.", metavar="FILE"),
    "preset": flag(
        Preset,
        "fast: seconds. balanced (default): minutes, and more accurate. best: a GPU, or patience. "
        "compact: for predicting millions of texts.",
    ),
    "test": flag(Path, "Labelled texts to measure the model on.", metavar="FILE"),
    "validation": flag(Path, "Labelled texts to set thresholds and confidence on.", metavar="FILE"),
    "encoder": flag(str, "An encoder from Hugging Face, or its folder.", metavar="NAME_OR_FOLDER"),
    "max_skew": flag(float, "Drop training rows of labels over N times the rarest.", metavar="N"),
    "time_limit": flag(float, "Plan to finish in this time.", metavar="MINUTES"),
}


@options.takes(_LEARNING | options.READING)
def train(
    data: options.DataFiles,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The folder to write the model to.")],
    test_size: Annotated[
        float | None, typer.Option(help="The share of rows to measure on, without --test.", show_default="0.1")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same data and seed give the same model.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace a model that is already there.")] = False,
    as_json: options.JsonFlag = False,
    **keywords: Any,
) -> None:
    """Learn a model from labelled texts or from the names of categories, and report how good it is.

    Example: sayso train reviews.csv --out model
    """
    from sayso.api.verbs import train_to_folder
    from sayso.cli.tables import show_figures
    from sayso.report.verdicts import not_measured, warnings

    if keywords["test"] and test_size:
        raise SaysoError("bad-option", "{@test} and {@test_size} both choose the test rows. Give one of them.")
    keywords |= {"seed": seed, "test_size": 0.1 if test_size is None else test_size}
    with progress_bar() as progress:
        model, report = train_to_folder(data, out, force=force, progress=progress, **keywords)
    if as_json:
        print_json(model.metrics)
        figures = model.manifest.metrics
        for doubt in warnings(figures) if figures else [not_measured(model.manifest.labels_to_measure)]:
            notice(doubt, "Note: ")
    else:
        show_figures(model)
    notice(f"Saved the {model.manifest.preset} model in {out}. Its report is {report}")
