from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, notice, plain, print_json


@options.takes(options.COUNTING | options.READING)
def ask(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The texts.")],
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="What a customer might write.")],
    out: Annotated[Path | None, typer.Option(help="Write the matching rows to this .csv or .xlsx file.")] = None,
    to_check: options.ToCheck = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are there.")] = False,
    as_json: options.JsonFlag = False,
    **keywords: Any,
) -> None:
    """Count the texts that say something, with quotes and the trend.

    Example: sayso ask reviews.csv "charged for a bag at the gate" --out matches.xlsx
    """
    from sayso.api.results import check_targets

    check_targets([data, keywords["answers"]], tables=[out, to_check], force=force)
    with progress_bar() as progress:
        found = replace(sayso.ask(data, questions, progress=progress, **keywords), naming=as_flag)
    found.tell_how_it_was_read()
    if out:
        found.save(out, force=force)
    if to_check:
        found.save_to_check(to_check, force=force)
    if as_json:
        print_json(found.to_dict())
        return
    print(plain(str(found)))
    notice(f"\n{options.how_to_check(to_check)}")
