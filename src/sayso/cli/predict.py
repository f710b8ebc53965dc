import os
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.tables.export import write_failure


@options.takes(options.READING)
def predict(
    model: options.ModelArgument,
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA...", help="Tables, documents or folders of them, or - to read one text a line."),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A text to label, in place of DATA; repeat it for more.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .csv, .xlsx, .parquet or .jsonl file.")
    ] = None,
    scores: Annotated[bool, typer.Option("--scores", help="Add the probability of every label.")] = False,
    review_below: Annotated[
        float | None, typer.Option(metavar="P", help="Mark rows with an answer less confident than this, from 0 to 1.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out, or an unfinished run.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an interrupted run to --out.")] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS|local", help="Spread the work over a Ray cluster.")
    ] = None,
    **reading: Any,
) -> None:
    """Label new texts, with a confidence and the phrase behind each answer.

    Example: sayso predict model new-reviews.csv --out labelled.xlsx
    """
    from sayso.api.predicting import predict_files

    # A bar would be in the way of results on the terminal, and costs a first pass that counts the rows.
    has_bar = bool(out or (data and sys.stderr.isatty() and not sys.stdout.isatty()))
    target = out or partial(_print, sys.stdout.buffer)
    run = partial(predict_files, scores=scores, review_below=review_below, force=force, resume=resume, ray=ray)
    # Ray prints its news of a lost worker, which must not land among the results.
    with redirect_stdout(sys.stderr), progress_bar(shown=has_bar) as progress:
        run(model, data or [], text or [], target, progress=progress, **reading)


def _print(results: BinaryIO, content: bytes) -> None:
    try:
        results.write(content)
        results.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), results.fileno())
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(141) from None  # what a shell reports of any program whose reader has left
        raise write_failure("the predictions", error) from None
