"""`sayso ask`"""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import print_json


@options.reads_data
def ask(
    context: typer.Context,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The texts.")],
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="What a customer might write.")],
    answers: Annotated[Path | None, typer.Option(help="A table of name, text and answer (yes or no).")] = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Count the texts that say something, with quotes and the trend.

    Example: sayso ask reviews.csv "charged for a bag at the gate"
    """
    from sayso.analysis.collection.corpus import InsightOptions
    from sayso.analysis.records import issue_record
    from sayso.api import asking
    from sayso.api.grouping import Guidance
    from sayso.datasets.answers import read_answers
    from sayso.groups.checks import Check

    given = [(name, Check(text, is_yes)) for name, text, is_yes in read_answers(answers)] if answers else []
    with progress_bar() as progress:
        found = asking.ask(
            data, questions, options.read_options(context), InsightOptions(), Guidance(None, given), progress
        )
    print_json({"issues": [issue_record(found, one) for one in found.issues]})
