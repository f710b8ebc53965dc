"""Metrics and comparisons as short tables for the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.table import Table

from sayso import Model
from sayso.cli.terminal import console, notice, plain
from sayso.metrics.comparison import Comparison, Flip
from sayso.metrics.counts import Figures
from sayso.metrics.evaluation import Evaluation
from sayso.metrics.outcomes import Headline, NamedLabel
from sayso.metrics.scores import Metrics
from sayso.report import verdicts
from sayso.report.fragments import ranked_categories, ranked_labels
from sayso.report.rendering import number, percent, points, sentence
from sayso.report.wording import baseline_words, row_noun
from sayso.schema import Task
from sayso.text.wording import counted

_TABLE_ROWS = 24
_FLIPS_SHOWN = 3
_QUOTE_LETTERS = 150


def show_figures(model: Model) -> None:
    """What training measured of a model, with any reason to doubt it."""
    manifest = model.manifest
    if manifest.metrics is None:
        _say("Not yet measured.", style="bold")
        _say(verdicts.not_measured(manifest.labels_to_measure))
        return
    show_metrics(manifest.metrics, manifest.cross_validated)
    for warning in verdicts.warnings(manifest.metrics):
        notice(warning, "Note: ")


def show_metrics(metrics: Metrics, cross_validated: Metrics | None = None) -> None:
    _show_scores(metrics)
    rows = counted(metrics.rows, row_noun(metrics))
    _say(f"{sentence(metrics.headline.name)} {_with_interval(metrics.headline)} on {rows}", style="bold")
    if isinstance(metrics, Evaluation):
        _say(f"  against {percent(metrics.baseline.value)} by {baseline_words(metrics)}")
    if crossed := cross_validated:
        _say(f"  cross-validated: {_with_interval(crossed.headline)} on {counted(crossed.rows, 'row')}")
    for name, figures in (("Mentions", metrics.mentions), ("Macro", metrics.macro), ("Micro", metrics.micro)):
        if figures:
            _say(f"{name}: {_three(figures)}")
    if metrics.mentions:
        _say(f"Weighted, with NONE: {_three(metrics.weighted)}, accuracy {percent(metrics.accuracy)}")
    if metrics.mean_absolute_error is not None:
        _say(f"Mean absolute error on the scale: {metrics.mean_absolute_error:.2f}")
    if metrics.unscored_categories:
        _say(f"Not scored, since the truth lacks them: {', '.join(metrics.unscored_categories)}")
    if (loss := metrics.hamming_loss) is not None:
        if metrics.task is Task.MULTI_LABEL:
            _say(f"Accuracy (exact match): {percent(metrics.accuracy)}; single decisions right: {percent(1 - loss)}")
        _say(f"Hamming loss: {percent(loss)}")


def _show_scores(metrics: Metrics) -> None:
    rows, topic, support, left_out = ranked_labels(metrics.labels), "Label", "Examples", "labels that do no worse"
    if metrics.task is Task.REVIEW:
        rows = [(name, scores.mentions) for name, scores in ranked_categories(metrics)]
        topic, support, left_out = "Category", "Mentions", "rarer categories"
    cells = [
        (name, number(scores.support), percent(scores.precision), percent(scores.recall), percent(scores.f1))
        for name, scores in _short(rows)
    ]
    _show_table((topic, support, "Precision", "Recall", "F1"), cells, len(rows) - len(cells), left_out)


def show_comparison(compared: Comparison, a: str, b: str) -> None:
    _show_breakdown(compared)
    _show_flips(compared.flipped, "b", "B does better")
    _show_flips(compared.flipped, "a", "A does better")
    _say(f"{sentence(compared.a.name)} on the same {counted(compared.rows, 'row')}")
    _say(f"  A  {_with_interval(compared.a)}  {a}")
    _say(f"  B  {_with_interval(compared.b)}  {b}")
    _say(f"  B − A  {points(compared.difference)} points (95% interval {' to '.join(map(points, compared.interval))})")
    _say(verdicts.comparison(compared, "A", "B"), style="bold")


def _show_breakdown(compared: Comparison) -> None:
    parts = compared.breakdown
    telling = _short(sorted(parts, key=lambda part: (not part.better, -abs(part.difference))))
    cells = []
    for part in sorted(telling, key=lambda part: -part.difference):
        figures = percent(part.a), percent(part.b), points(part.difference)
        cells.append((part.name, number(part.support), *figures, (part.better or "").upper()))
    topic = "Category" if compared.task == Task.REVIEW else "Label"
    header = (topic, "Examples", "F1 of A", "F1 of B", "B − A", "Surely better")
    _show_table(header, cells, len(parts) - len(cells), "that changed less")


def _show_flips(flipped: Sequence[Flip], side: str, title: str) -> None:
    flips = [flip for flip in flipped if flip.better == side]
    if not flips:
        return
    _say(f"{title} on {counted(len(flips), 'text')}{', such as' if len(flips) > _FLIPS_SHOWN else ''}:")
    for flip in flips[:_FLIPS_SHOWN]:
        text = " ".join(flip.text.split())
        _say(f"  {text[:_QUOTE_LETTERS]}{'…' if len(text) > _QUOTE_LETTERS else ''}")
        _say(f"    true: {_labels(flip.truth)} | A: {_labels(flip.a)} | B: {_labels(flip.b)}", style="dim")
    _say("")


def _labels(answers: Iterable[NamedLabel]) -> str:
    names = [" ".join(filter(None, (answer.category, answer.label))) for answer in answers]
    return ", ".join(names) or "no label"


def _short(rows: Sequence[Any]) -> Sequence[Any]:
    """All the rows, if they fit a screen."""
    return rows if len(rows) <= _TABLE_ROWS else rows[: _TABLE_ROWS // 2]


def _show_table(header: Sequence[str], rows: Iterable[Sequence[str]], more: int, left_out: str) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(header[0], overflow="fold")
    for heading in header[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)
    if more:
        _say(f"… and {more:,} {left_out}", style="dim")
    _say("")


def _three(scores: Figures) -> str:
    return f"precision {percent(scores.precision)}, recall {percent(scores.recall)}, F1 {percent(scores.f1)}"


def _with_interval(headline: Headline) -> str:
    low, high = headline.interval
    return f"{percent(headline.value)} (95% interval {100 * low:.1f}–{percent(high)})"


def _say(line: str, style: str | None = None) -> None:
    console().print(plain(line), style=style, soft_wrap=True)
