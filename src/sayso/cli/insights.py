"""`sayso insights`: what to fix first, from a file of predictions."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sayso.cli import options
from sayso.cli.terminal import as_flag, notice, plain, print_json, show_findings
from sayso.errors import SaysoError
from sayso.schema import Schema
from sayso.tables.dates import DateOrder

if TYPE_CHECKING:
    from sayso.analysis.collection.corpus import Corpus
    from sayso.analysis.insights import Insights

_MEANING = "What the columns and labels mean"
_FLAGS = {"Dates": "--date-column", "Compared by": "--by", "Rating": "--rating-column"}
_SHOWN = 5


@options.reads_data
def insights(
    context: typer.Context,
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="What `sayso predict` wrote, or any labelled table.")
    ],
    out: Annotated[Path | None, typer.Option(help="Write the page to this .html file.")] = None,
    xlsx: Annotated[Path | None, typer.Option(help="Write the tables to this .xlsx file.")] = None,
    charts: Annotated[Path | None, typer.Option(help="Write the charts to this folder, as SVG.")] = None,
    model: Annotated[Path | None, typer.Option(help="The model that predicted, to show how reliable it is.")] = None,
    period: Annotated[str | None, typer.Option(help="Set 2026-11, 2026-Q4 or 2026 against earlier ones.")] = None,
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
    """Say what to fix first, what changed, and how products compare.

    Obvious date, product and rating columns are found without flags.

    Example: sayso insights labelled.csv --model my-model --out insights.html
    """
    from sayso.analysis.collection.corpus import Corpus, InsightOptions
    from sayso.analysis.insights import find_insights
    from sayso.analysis.records import to_dict
    from sayso.predictions.reader import read_predictions
    from sayso.report.insights.page import check_page_size

    _check_targets(predictions, out, xlsx)
    like, metrics = _model_facts(model)
    schema, rows = read_predictions(predictions, options.read_options(context), like=like)
    if out:
        check_page_size(len(rows), sum(len(row.text) for row in rows))
    meanings = InsightOptions(date_column, by, rating_column, date_order, tuple(good or ()), tuple(bad or ()))
    corpus = Corpus(schema, rows, meanings)
    _show_understood(corpus, has_model=model is not None)
    found = find_insights(corpus, period=period, metrics=metrics)
    _write(found, predictions.name, out, xlsx, charts)
    if as_json:
        print_json(to_dict(found, as_flag))
    else:
        _show_summary(found)
        notice(f"\nWrote {out}. Open it in a browser." if out else "\nFor the whole page, add --out insights.html.")


def _check_targets(source: Path, out: Path | None, xlsx: Path | None) -> None:
    from sayso.tables.export import checked_suffix

    for target, suffixes in ((out, (".html", ".htm")), (xlsx, (".xlsx",))):
        if target:
            checked_suffix(target, suffixes)
            if target.exists() and source.exists() and target.samefile(source):
                raise SaysoError("output-is-input", "{path} is the file being read. Choose another name.", path=target)


def _model_facts(folder: Path | None) -> tuple[Schema | None, Mapping[str, Any] | None]:
    if folder is None:
        return None, None
    from sayso.model.model import load_model

    model = load_model(folder)
    # A small model is also cross-validated, which tests it on far more texts.
    return model.schema, model.info["cross_validated"] or model.metrics


def _write(found: "Insights", name: str, out: Path | None, xlsx: Path | None, charts: Path | None) -> None:
    from sayso.report.insights.exports import export, pictures, workbook
    from sayso.report.insights.page import insights_page
    from sayso.tables.export import whole_file

    files = {}
    if out:
        files[out] = insights_page(found, name).encode(errors="replace")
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


def _show_understood(corpus: "Corpus", *, has_model: bool) -> None:
    from sayso.analysis.wording import understood
    from sayso.report.rendering import counted

    notice(f"Read {counted(len(corpus.predictions), 'prediction')} ({corpus.schema.task}).")
    for name, value in understood(corpus):
        notice(f"  {name + ':':<13}{value or f'none (name a column with {_FLAGS[name]})'}")
    if corpus.has_confidence and not has_model:
        notice(f"  {'Reliability:':<13}mean confidence (add --model for figures from held-out texts)")
    show_findings(corpus.findings)


def _show_summary(found: "Insights") -> None:
    from sayso.analysis.wording import contrast_sentence, problem_sentence

    problems = [f"{rank}. {problem_sentence(problem)}" for rank, problem in enumerate(found.problems[:_SHOWN], 1)]
    _show_list("What to fix first" if found.corpus.trouble else "What comes up most", problems)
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
