"""Metrics and comparisons as short tables for the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.table import Table

from sayso.cli.terminal import console, plain
from sayso.metrics.comparison import Comparison
from sayso.metrics.counts import FIGURES
from sayso.report import verdicts
from sayso.report.fragments import ranked_categories, ranked_labels
from sayso.report.rendering import counted, number, percent, points, sentence
from sayso.report.wording import Stored, baseline_words, row_noun
from sayso.schema import Task

_TABLE_ROWS = 24
_FLIPS_SHOWN = 3
_QUOTE_LETTERS = 150


def show_metrics(metrics: Stored, cross_validated: Stored | None = None) -> None:
    """Both are in the form of `to_dict()`."""
    if metrics["task"] == Task.REVIEW:
        rows = [(name, scores["mentions"]) for name, scores in ranked_categories(metrics)]
        _show_scores("Category", "Mentions", rows, left_out="rarer categories")
        overall = _review_lines(metrics)
    else:
        _show_scores("Label", "Examples", ranked_labels(metrics), left_out="labels that do no worse")
        overall = _classifier_lines(metrics)

    headline = metrics["headline"]
    rows_scored = counted(metrics["rows"], row_noun(metrics))
    _say(f"{sentence(headline['name'])} {_with_interval(headline)} on {rows_scored}", style="bold")
    if "baseline" in metrics:
        _say(f"  against {percent(metrics['baseline']['value'])} by {baseline_words(metrics)}")
    if crossed := cross_validated:
        _say(f"  cross-validated: {_with_interval(crossed['headline'])} on {counted(crossed['rows'], 'row')}")
    for line in overall:
        _say(line)


def _review_lines(metrics: Stored) -> list[str]:
    lines = [
        f"Mentions: {_three(metrics['mentions'])}",
        f"Weighted, with NONE: {_three(metrics['weighted'])}, accuracy {percent(metrics['accuracy'])}",
    ]
    if (error := metrics.get("mean_absolute_error")) is not None:
        lines.append(f"Mean absolute error on the scale: {error:.2f}")
    if unscored := metrics["unscored_categories"]:
        lines.append(f"Not scored, since the truth lacks them: {', '.join(unscored)}")
    return lines


def _classifier_lines(metrics: Stored) -> list[str]:
    lines = [f"Macro: {_three(metrics['macro'])}", f"Micro: {_three(metrics['micro'])}"]
    if metrics["task"] == Task.MULTI_LABEL:
        decisions = percent(1 - metrics["hamming_loss"])
        lines.append(f"Accuracy (exact match): {percent(metrics['accuracy'])}; single decisions right: {decisions}")
    return [*lines, f"Hamming loss: {percent(metrics['hamming_loss'])}"]


def _show_scores(topic: str, support: str, rows: Sequence[tuple[str, Stored]], left_out: str) -> None:
    cells = [
        (name, number(scores["support"]), *(percent(scores[figure]) for figure in FIGURES))
        for name, scores in _short(rows)
    ]
    _show_table((topic, support, "Precision", "Recall", "F1"), cells, len(rows) - len(cells), left_out)


def show_comparison(comparison: Comparison, a: str, b: str) -> None:
    compared = comparison.to_dict()
    _show_breakdown(compared)
    _show_flips(compared["flipped"], "b", "B does better")
    _show_flips(compared["flipped"], "a", "A does better")
    _say(f"{sentence(compared['a']['name'])} on the same {counted(compared['rows'], 'row')}")
    _say(f"  A  {_with_interval(compared['a'])}  {a}")
    _say(f"  B  {_with_interval(compared['b'])}  {b}")
    _say(f"  B − A  {points(compared['difference'])} points (95% interval {_between(compared['interval'])})")
    _say(verdicts.comparison(compared, "A", "B"), style="bold")


def _show_breakdown(compared: Stored) -> None:
    parts = compared["breakdown"]
    telling = _short(sorted(parts, key=lambda part: (not part["better"], -abs(part["difference"]))))
    cells = [
        (
            part["name"],
            number(part["support"]),
            percent(part["a"]),
            percent(part["b"]),
            points(part["difference"]),
            (part["better"] or "").upper(),
        )
        for part in sorted(telling, key=lambda part: -part["difference"])
    ]
    topic = "Category" if compared["task"] == Task.REVIEW else "Label"
    header = (topic, "Examples", "F1 of A", "F1 of B", "B − A", "Surely better")
    _show_table(header, cells, len(parts) - len(cells), "that changed less")


def _show_flips(flipped: Sequence[Stored], side: str, title: str) -> None:
    flips = [flip for flip in flipped if flip["better"] == side]
    if not flips:
        return
    _say(f"{title} on {counted(len(flips), 'text')}{', such as' if len(flips) > _FLIPS_SHOWN else ''}:")
    for flip in flips[:_FLIPS_SHOWN]:
        text = " ".join(flip["text"].split())
        _say(f"  {text[:_QUOTE_LETTERS]}{'…' if len(text) > _QUOTE_LETTERS else ''}")
        _say(f"    true: {_labels(flip['truth'])} | A: {_labels(flip['a'])} | B: {_labels(flip['b'])}", style="dim")
    _say("")


def _labels(answers: Iterable[Stored]) -> str:
    names = [" ".join(filter(None, (answer["category"], answer["label"]))) for answer in answers]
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


def _three(scores: Stored) -> str:
    return f"precision {percent(scores['precision'])}, recall {percent(scores['recall'])}, F1 {percent(scores['f1'])}"


def _with_interval(headline: Stored) -> str:
    low, high = headline["interval"]
    return f"{percent(headline['value'])} (95% interval {100 * low:.1f}–{percent(high)})"


def _between(interval: Sequence[float]) -> str:
    return " to ".join(map(points, interval))


def _say(line: str, style: str | None = None) -> None:
    console().print(plain(line), style=style, soft_wrap=True)
