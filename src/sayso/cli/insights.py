"""`sayso insights`: what to fix first, from texts or predictions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli import options
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import as_flag, notice, plain, print_json, show_findings
from sayso.errors import SaysoError
from sayso.tables.dates import DateOrder

if TYPE_CHECKING:
    from sayso.analysis.insights import Insights

_MEANING = "What the columns and labels mean"
_FLAGS = {"Dates": "--date-column", "Compared by": "--by", "Rating": "--rating-column"}
_SHOWN = 5
_SOMETHING_NEW = 3  # an exit status: 1 is a crash, and 2 a mistake in the command


@options.reads_data
def insights(
    context: typer.Context,
    predictions: Annotated[
        list[Path],
        typer.Argument(metavar="DATA", help="Texts with no labels, a labelled table, or what `sayso predict` wrote."),
    ],
    out: Annotated[Path | None, typer.Option(help="Write the page to this .html file.")] = None,
    xlsx: Annotated[Path | None, typer.Option(help="Write the tables to this .xlsx file.")] = None,
    charts: Annotated[Path | None, typer.Option(help="Write the charts to this folder, as SVG.")] = None,
    model: Annotated[Path | None, typer.Option(help="The model that predicted, or that is to label the texts.")] = None,
    categories: Annotated[
        Path | None, typer.Option(help="A table of category names, in place of the themes that sayso would find.")
    ] = None,
    audit: Annotated[
        Path | None, typer.Option(help="A labelled random sample of these texts, to correct the shares by.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="Set 2026-11, 2026-Q4 or 2026 against earlier ones.")] = None,
    no_themes: Annotated[
        bool, typer.Option("--no-themes", help="Skip sub-themes and new issues, which need a pretrained model.")
    ] = False,
    fail_on_new: Annotated[
        bool, typer.Option("--fail-on-new", help="Exit with 3 if there is a new issue in the period or latest month.")
    ] = False,
    date_column: Annotated[str | None, typer.Option(help="The column of dates.", rich_help_panel=_MEANING)] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="What comes first in 03/04/2026.", rich_help_panel=_MEANING)
    ] = None,
    by: Annotated[
        str | None, typer.Option(help="The column to compare by, such as product.", rich_help_panel=_MEANING)
    ] = None,
    rating_column: Annotated[str | None, typer.Option(help="The column of ratings.", rich_help_panel=_MEANING)] = None,
    good: Annotated[
        list[str] | None, typer.Option(help="A label that is praise; repeat it for each.", rich_help_panel=_MEANING)
    ] = None,
    bad: Annotated[
        list[str] | None, typer.Option(help="A label that is a complaint; likewise.", rich_help_panel=_MEANING)
    ] = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Say what to fix first, what is new, what changed, and how products compare.

    Texts with no labels are sorted into themes first. Obvious date, product and rating columns are found without flags.

    Example: sayso insights reviews.xlsx --out insights.html
    """
    from sayso.analysis.collection.corpus import InsightOptions
    from sayso.analysis.records import to_dict
    from sayso.api.pipeline import analyse
    from sayso.model.model import load_model
    from sayso.report.insights.page import check_page_size

    data = predictions  # the argument keeps its first name
    if fail_on_new and no_themes:
        raise SaysoError("bad-option", "{@fail_on_new} looks for new themes. Leave out {@no_themes}.")
    _check_targets([*data, *filter(None, (categories, audit))], out, xlsx)
    with progress_bar() as progress:
        found = analyse(
            data,
            options.read_options(context),
            InsightOptions(date_column, by, rating_column, date_order, tuple(good or ()), tuple(bad or ())),
            model=load_model(model) if model else None,
            categories=categories,
            audit=audit,
            period=period,
            themes=not no_themes,
            progress=progress,
            notify=notice,
            check_size=check_page_size if out else None,
        )
    _show_understood(found)
    _write(found, data[0].name if len(data) == 1 else f"{len(data):,} files", out, xlsx, charts)
    if as_json:
        print_json(to_dict(found, as_flag))
    else:
        _show_summary(found)
        notice(f"\nWrote {out}. Open it in a browser." if out else "\nFor the whole page, add --out insights.html.")
    if fail_on_new:
        _exit_if_new(found)


def _exit_if_new(found: "Insights") -> None:
    """A scheduled job must not take a search that could not be made for one that found nothing."""
    if not found.searched_period:
        problem = (
            "{@fail_on_new} could not look for new issues. That takes a column of dates ({@date_column}), texts from "
            "before the period, and the pretrained model."
        )
        raise SaysoError("cannot-search", problem)
    if found.new_issues:
        raise typer.Exit(_SOMETHING_NEW)


def _check_targets(sources: list[Path], out: Path | None, xlsx: Path | None) -> None:
    for target, suffixes in ((out, (".html", ".htm")), (xlsx, (".xlsx",))):
        if target:
            options.check_out(target, suffixes, sources, True)


def _write(found: "Insights", name: str, out: Path | None, xlsx: Path | None, charts: Path | None) -> None:
    from sayso.report.insights.exports import export, pictures, workbook
    from sayso.report.insights.page import insights_page
    from sayso.tables.export import whole_file

    files = {}
    if out:
        files[out] = insights_page(found, name, as_flag).encode(errors="replace")
    if xlsx:
        files[xlsx] = workbook(found)
    if charts:
        try:
            charts.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = "Could not make the folder {path}: {reason}."
            raise SaysoError("cannot-write", problem, path=charts, reason=error.strerror) from error
        files |= {charts / picture: export(found, picture)[0] for picture in pictures(found)}
    for path, content in files.items():
        with whole_file(path) as draft:
            draft.write_bytes(content)


def _show_understood(found: "Insights") -> None:
    from sayso.analysis.shares.basis import Method
    from sayso.analysis.wording import basis_sentence, understood
    from sayso.text.wording import counted

    corpus = found.corpus
    notice(f"Read {counted(len(corpus.predictions), 'text')} ({corpus.schema.task}).")
    for name, value in understood(corpus):
        notice(f"  {name + ':':<13}{value or f'none (name a column with {_FLAGS[name]})'}")
    can_correct = found.basis.method is Method.UNCORRECTED and not corpus.is_all_confirmed
    notice(basis_sentence(found) + " To correct them, add --audit, or the --model that predicted." * can_correct)
    show_findings(found.findings)


def _show_summary(found: "Insights") -> None:
    from sayso.analysis.summary import summarise
    from sayso.analysis.wording import contrast_sentence, new_issue_sentence, problem_sentence

    _show_list("In short (with 95% ranges)", [statement.text for statement in summarise(found)])
    problems = [f"{rank}. {problem_sentence(one)}" for rank, one in enumerate(found.problems[:_SHOWN], 1)]
    _show_list("What to fix first" if found.corpus.problem_tone else "What comes up most", problems)
    if found.searched_period:
        _show_list(f"New in {found.searched_period.name}", [new_issue_sentence(issue) for issue in found.new_issues])
    if found.trends:
        _show_list("Changes beyond chance", [contrast_sentence(change) for change in found.changes])
    if found.segments:
        _show_list("Differences beyond chance", [contrast_sentence(one) for one in found.differences.call_outs])


def _show_list(heading: str, lines: list[str]) -> None:
    print(f"\n{heading}")
    for line in lines[:_SHOWN] or ["None."]:
        print(f"  {plain(line)}")
    if lines[_SHOWN:]:
        print(f"  … and {len(lines) - _SHOWN:,} more.")
