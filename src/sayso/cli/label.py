from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options
from sayso.cli.progress import progress_bar


@options.takes(options.READING)
def label(
    data: options.DataFiles,
    categories: Annotated[Path, typer.Option(metavar="FILE", help="The categories or labels, with descriptions.")],
    llm: Annotated[str, typer.Option(metavar="URL", help="An OpenAI-compatible server. The texts are sent to it.")],
    llm_model: Annotated[str, typer.Option(metavar="NAME", help="The model to ask, as that server names it.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write a .csv, .xlsx or .jsonl file.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many texts to label. Varied ones are chosen.")] = 200,
    scale: Annotated[
        str, typer.Option(metavar="LABELS", help="A review's sentiments from worst to best, with commas between.")
    ] = "negative,neutral,positive",
    force: Annotated[bool, typer.Option("--force", help="Replace --out, or an unfinished run.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an unfinished run even with --force.")] = False,
    **keywords: Any,
) -> None:
    """Have a language model of your choice label some texts, to train on.

    A key is read from SAYSO_LLM_KEY, or for OpenAI itself from OPENAI_API_KEY. If the run stops, the same command
    goes on where it was.

    Example: sayso label reviews.csv --categories categories.csv --llm URL --llm-model NAME --out labelled.csv
    """
    from sayso.api.annotating import label_files

    sentiments = [sentiment.strip() for sentiment in scale.split(",")]
    keywords |= {"llm": llm, "llm_model": llm_model, "count": count, "force": force, "resume": resume}
    with progress_bar() as progress:
        label_files(data, categories, sentiments, out, progress=progress, **keywords)
