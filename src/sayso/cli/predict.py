import os
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from sayso.cli.options import ModelArgument, read_options, reads_data
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import notice
from sayso.errors import SaysoError
from sayso.tables.export import write_failure

if TYPE_CHECKING:
    from sayso.batch.predicting import Source
    from sayso.tables.options import ReadOptions


@reads_data
def predict(
    context: typer.Context,
    model: ModelArgument,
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
) -> None:
    """Label new texts, with a confidence and the phrase behind each answer.

    Example: sayso predict model new-reviews.csv --out labelled.xlsx
    """
    if bool(data) == bool(text):
        raise SaysoError("bad-option", "Give either a file of texts, or - for standard input, or {@text} and a text.")
    if resume and out is None:
        raise SaysoError("bad-option", "{@resume} needs {@out}: only a run that writes a file can be continued.")

    from sayso.batch.labelling import Request
    from sayso.batch.predicting import Run

    source = _source(data or [], text or [], read_options(context))
    request = Request(scores, review_below)
    if out is not None:
        with progress_bar() as progress:
            run = Run(model, request, ray, progress=progress, notify=notice)
            rows = run.to_file(source, out, force=force, resume=resume)
        notice(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {out}.")
        return
    # A bar would be in the way of results on the terminal, and costs a first pass that counts the rows.
    has_bar = bool(data) and sys.stderr.isatty() and not sys.stdout.isatty()
    results = sys.stdout.buffer
    # Ray prints its news of a lost worker, which must not land among the results.
    with redirect_stdout(sys.stderr), progress_bar(shown=has_bar) as progress:
        Run(model, request, ray, progress=progress, notify=notice).to_stream(source, partial(_print, results))


def _source(data: list[Path], texts: list[str], options: "ReadOptions") -> "Source":
    from sayso.batch.batches import in_batches
    from sayso.batch.files import Files
    from sayso.batch.lines import line_batches

    if not data:
        return in_batches((text, {}) for text in texts)
    return line_batches(sys.stdin.fileno(), options.encoding) if data == [Path("-")] else Files.at(data, options)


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
