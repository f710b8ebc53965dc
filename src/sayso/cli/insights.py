from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import sayso
from sayso.cli import options
from sayso.cli.options import MEANING
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, notice, plain, print_json
from sayso.errors import SaysoError

_SOMETHING_NEW = 3  # an exit status: 1 is a crash, and 2 a mistake in the command
_SOURCES = {
    "issues": options.flag(Path, "A table of the issues to count, in place of those that sayso would find."),
    "model": options.flag(Path, "The model that predicted, or that is to label the texts."),
    "categories": options.flag(Path, "A table of category names, in place of the themes that sayso would find."),
    "audit": options.flag(Path, "A labelled random sample of these texts, to correct the shares by."),
}


@options.takes(_SOURCES | options.COUNTING | options.READING)
def insights(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA", help="Texts with no labels, a labelled table, or what `sayso predict` wrote."),
    ],
    out: Annotated[Path | None, typer.Option(help="Write the page to this .html file.")] = None,
    xlsx: Annotated[Path | None, typer.Option(help="Write the tables to this .xlsx file.")] = None,
    charts: Annotated[Path | None, typer.Option(help="Write the charts to this folder, as SVG.")] = None,
    all_texts: Annotated[
        bool, typer.Option("--all-texts", help="Put every text in the page, and not only up to 200.")
    ] = False,
    save_issues: Annotated[
        Path | None, typer.Option(help="Write the issues to this table, to edit and give as --issues.")
    ] = None,
    to_check: options.ToCheck = None,
    no_themes: Annotated[
        bool, typer.Option("--no-themes", help="Skip the issues and what is new, which need a pretrained model.")
    ] = False,
    fail_on_new: Annotated[
        bool, typer.Option("--fail-on-new", help="Exit with 3 if there is a new issue in the period or latest month.")
    ] = False,
    good: Annotated[
        list[str] | None, typer.Option(help="A label that is praise; repeat it for each.", rich_help_panel=MEANING)
    ] = None,
    bad: Annotated[
        list[str] | None, typer.Option(help="A label that is a complaint; likewise.", rich_help_panel=MEANING)
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are not sayso's own, unedited reports.")
    ] = False,
    as_json: options.JsonFlag = False,
    **keywords: Any,
) -> None:
    """List the commonest issues, what is new, what changed, and how products compare.

    Texts with no labels are sorted into themes first. Obvious date, product and rating columns are found without flags.

    Example: sayso insights reviews.xlsx --out insights.html
    """
    from sayso.api.results import check_targets

    if no_themes and (fail_on_new or save_issues or to_check):
        problem = "{@fail_on_new}, {@save_issues} and {@to_check} need the issues. Leave out {@no_themes}."
        raise SaysoError("bad-option", problem)
    inputs = [*data, *(keywords[name] for name in ("categories", "audit", "issues", "answers"))]
    check_targets(inputs, page=out, workbook=xlsx, tables=[save_issues, to_check], force=force)
    keywords |= {"good": good or (), "bad": bad or (), "themes": not no_themes, "all_texts": all_texts and bool(out)}
    with progress_bar() as progress:
        found = replace(sayso.insights(data, progress=progress, **keywords), naming=as_flag)
    found.tell_how_it_was_read()
    found.save(out, xlsx=xlsx, charts=charts, force=force)
    if save_issues:
        found.save_issues(save_issues, force=force)
    if to_check:
        found.save_to_check(to_check, force=force)
        notice(options.how_to_check(to_check))
    if as_json:
        print_json(found.to_dict())
    else:
        print(plain(str(found)))
        notice(f"\nWrote {out}. Open it in a browser." if out else "\nFor the whole page, add --out insights.html.")
    # A scheduled job must not take a search that could not be made for one that found nothing.
    if fail_on_new and not found.insights.searched_period:
        problem = (
            "{@fail_on_new} could not look for new issues. That takes a column of dates ({@date_column}), texts from "
            "before the period, and the pretrained model."
        )
        raise SaysoError("cannot-search", problem)
    if fail_on_new and found.insights.new_issues:
        raise typer.Exit(_SOMETHING_NEW)
