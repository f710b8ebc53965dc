"""`sayso ask`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, notice, plain, print_json


@options.reads_data
def ask(
    context: typer.Context,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The texts.")],
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="What a customer might write.")],
    out: Annotated[Path | None, typer.Option(help="Write the matching rows to this .csv or .xlsx file.")] = None,
    to_check: options.ToCheck = None,
    answers: options.Answers = None,
    period: Annotated[str | None, typer.Option(help="Count only in 2026-11, 2026-Q4 or 2026.")] = None,
    llm: options.Llm = None,
    llm_model: options.LlmModel = None,
    date_column: options.DateColumn = None,
    date_order: options.DateOrderOption = None,
    by: options.By = None,
    rating_column: options.RatingColumn = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are there.")] = False,
    as_json: options.JsonFlag = False,
) -> None:
    """Count the texts that say something, with quotes and the trend.

    Example: sayso ask reviews.csv "charged for a bag at the gate" --out matches.xlsx
    """
    from sayso.api import results, verbs

    results.check_targets([data, answers], tables=[out, to_check], force=force)
    with progress_bar() as progress:
        found = verbs.ask(
            data,
            questions,
            answers=answers,
            period=period,
            llm=llm,
            llm_model=llm_model,
            date_column=date_column,
            date_order=date_order,
            by=by,
            rating_column=rating_column,
            progress=progress,
            notify=notice,
            **vars(options.read_options(context)),
        )
    found = replace(found, naming=as_flag, notify=notice)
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
