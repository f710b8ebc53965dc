"""What the figures mean, in words that pages and the terminal share."""

import re
from collections.abc import Iterable, Sequence

from sayso.metrics.evaluation import Evaluation
from sayso.metrics.scores import MentionScores, Metrics
from sayso.report.rendering import percent
from sayso.schema import Task

TASK_NAMES = {
    Task.REVIEW: "Review analysis",
    Task.MULTI_CLASS: "Classifier, one label",
    Task.MULTI_LABEL: "Classifier, several labels",
}

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_ROWS = {"test": "test row", "validation": "validation row", "cross-validation": "cross-validated row"}
_AVERAGES = [
    ("macro", "precision", "How often a predicted label is right, averaged over labels so that rare ones count fully."),
    ("macro", "recall", "How many of a label's texts are found, averaged over labels in the same way."),
    ("macro", "f1", "The mean of the labels' F1. If it is far below micro F1, rare labels are doing badly."),
    ("micro", "precision", "Of all the labels predicted, the share that is right."),
    ("micro", "recall", "Of all the true labels, the share that is found."),
    ("micro", "f1", "Micro precision and recall in one figure, which is high only if both are."),
]


def row_noun(metrics: Metrics) -> str:
    return _ROWS.get(getattr(metrics, "source", ""), "row")


def label_order(labels: Iterable[str], first: Sequence[str] = ()) -> list[str]:
    """Those in `first` as they are there, then numbers by value, then words."""
    rank = {label: place for place, label in enumerate(first)}

    def place(label: str) -> tuple[int, float, str]:
        return rank.get(label, len(rank)), float(label) if _NUMBER.fullmatch(label) else float("inf"), label

    return sorted(labels, key=place)


def baseline_words(metrics: Evaluation) -> str:
    """What the trivial baseline does, to follow "by"."""
    answer = metrics.baseline.answer
    if not answer:
        return "never giving a label"
    if len(answer) > 1:
        return f"giving every text the same {len(answer)} common labels"
    category, label = answer[0].category, answer[0].label
    return f"always answering “{label if category is None else f'{category}: {label}'}”"


def figure_lines(metrics: Evaluation) -> list[tuple[str, str, str]]:
    """The name, value and meaning of each overall figure."""
    if metrics.mentions:
        return _review_lines(metrics, metrics.mentions)
    averages = [
        (f"{kind.capitalize()} {name.replace('f1', 'F1')}", percent(getattr(getattr(metrics, kind), name)), meaning)
        for kind, name, meaning in _AVERAGES
    ]
    accuracy, loss = percent(metrics.accuracy), percent(metrics.hamming_loss)
    if metrics.task == Task.MULTI_CLASS:
        return [
            ("Accuracy", accuracy, "The share of texts that get the right label."),
            *averages,
            ("Hamming loss", loss, "The share of texts that get a wrong label. Lower is better."),
        ]
    decisions = f"Of single decisions, {percent(1 - (metrics.hamming_loss or 0))} are right."
    return [
        ("Accuracy (exact match)", accuracy, f"Texts with every label right. {decisions}"),
        *averages,
        ("Hamming loss", loss, "The share of single yes-or-no decisions that are wrong. Lower is better."),
    ]


def _review_lines(metrics: Evaluation, mentions: MentionScores) -> list[tuple[str, str, str]]:
    weighted = metrics.weighted
    lazy = metrics.baseline.always_none
    flattery = f"Flatters: a model that never finds a mention scores {percent(lazy.weighted_f1 if lazy else None)}."
    shares = [
        ("Mention F1", mentions.f1, "Mention precision and recall in one figure, which is high only if both are."),
        ("Mention precision", mentions.precision, "Of the mentions predicted, those right in category and label."),
        ("Mention recall", mentions.recall, "Of the true mentions, those found with the right label."),
        ("Weighted F1", weighted.f1, flattery),
        ("Weighted precision", weighted.precision, "Each label's precision by its rows, “not mentioned” too."),
        ("Weighted recall", weighted.recall, "Each label's recall by its rows, “not mentioned” too."),
        ("Accuracy", metrics.accuracy, "The share of cells that are right, empty cells included."),
    ]
    lines = [(name, percent(value), meaning) for name, value, meaning in shares]
    if (error := metrics.mean_absolute_error) is not None:
        lines.append(
            ("Mean absolute error", f"{error:.2f}", "How far off on the scale a found mention is. Lower is better.")
        )
    return lines
