"""The pieces of a model's figures that reports and pages share.

A database may reorder the keys of stored figures, so nothing here relies on their order.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from sayso.metrics.comparison import Comparison
from sayso.metrics.counts import LabelScores
from sayso.metrics.reliability import ReliabilityDiagram
from sayso.metrics.scores import CategoryScores, Metrics
from sayso.report import verdicts
from sayso.report.charts import Point, Series, line_chart
from sayso.report.evidence import highlighted
from sayso.report.rendering import number, percent, render, sentence
from sayso.report.wording import label_order
from sayso.schema import Finding
from sayso.text.wording import counted

MANY_LABELS = 12


def ranked_categories(metrics: Metrics) -> list[tuple[str, CategoryScores]]:
    """A review's categories and their scores, the most mentioned first."""
    return sorted((metrics.categories or {}).items(), key=lambda item: (-item[1].mentions.support, item[0]))


def ranked_presence(metrics: Metrics) -> list[tuple[str, list[list[int]]]]:
    """The labels of a multi-label classifier and their 2 by 2 matrices, the commonest first."""
    pairs = zip(metrics.confusion.labels, metrics.confusion.matrix, strict=True) if metrics.confusion else ()
    return sorted(pairs, key=lambda pair: -metrics.labels[pair[0]].support)


def ranked_labels(labels: Mapping[str, LabelScores], order: Sequence[str] = ()) -> list[tuple[str, LabelScores]]:
    """Labels and their figures, in `order` or by name. Of many labels with no order, the weakest come first."""
    rows = [(name, labels[name]) for name in label_order(labels, order)]
    if not order and len(rows) > MANY_LABELS:
        rows.sort(key=lambda row: (row[1].f1, -row[1].support))
    return rows


def label_table(
    labels: Mapping[str, LabelScores], *, order: Sequence[str] = (), cautious: Collection[str] = ()
) -> Markup:
    """The figures per label of a classifier, or of one category of a review."""
    weakest_first = not order and len(labels) > MANY_LABELS
    rows = ranked_labels(labels, order)
    return render("fragments/scores.html", topic="label", rows=rows, weakest_first=weakest_first, cautious=cautious)


def weighted_table(metrics: Metrics, *, label: str | None = None) -> Markup:
    """Precision, recall and F1 per category, for one label of the scale or, with accuracy, weighted over all."""
    categories = ranked_categories(metrics)
    if label is not None:
        rows = [(name, scores.labels.get(label, LabelScores())) for name, scores in categories]
        return render("fragments/scores.html", topic="category", rows=rows)
    rows = [(name, LabelScores(**vars(scores.weighted), support=scores.rows)) for name, scores in categories]
    return render("fragments/scores.html", topic="category", rows=rows, overall=metrics.categories)


def reliability_chart(reliability: ReliabilityDiagram) -> Markup:
    """Confidence against how often answers were right."""
    points = []
    for each in reliability.bins:
        right = f"{percent(each.accuracy)} of {counted(each.answers, 'answer')} right"
        tip = f"Confidence about {each.confidence:.2f}: {right}"
        points.append(Point(each.confidence, each.accuracy, tip, each.interval))
    return line_chart(
        [Series("This model", points), Series("If confidence were exact", [Point(0, 0), Point(1, 1)], reference=True)],
        title="Confidence against accuracy",
        x_title="Confidence given",
        y_title="Answers that were right",
        x_ticks={step / 5: f"{step / 5:.1f}" for step in range(6)},
        y_range=(0, 1),
        height=330,
    )


def learning_curve_chart(curve: Sequence[Sequence[float]], name: str) -> Markup:
    """`curve` holds (training rows, headline figure), and `name` is that figure's."""
    series = Series(name, [Point(rows, value, f"{number(rows)} rows: {percent(value)}") for rows, value in curve])
    x_title = "Labelled rows used for training"
    return line_chart([series], title="Learning curve", x_title=x_title, y_title=sentence(name), height=260)


def not_measured(labels_to_measure: int) -> Markup:
    """Stands wherever a model's figures would, until it has some."""
    words = verdicts.not_measured(labels_to_measure)
    return Markup('<p class="callout"><strong>Not yet measured.</strong> {}</p>').format(words)


def findings_list(findings: Iterable[Finding | Mapping[str, Any]]) -> Markup:
    return render("fragments/findings.html", findings=list(findings))


def comparison_view(comparison: Comparison, *, a: str = "A", b: str = "B", texts: int = 30) -> Markup:
    """With the two models' names, and at most so many flipped texts of each kind."""
    names, verdict = {"a": a, "b": b}, verdicts.comparison(comparison, a, b)
    return render(
        "fragments/comparison.html", comparison=comparison, names=names, verdict=verdict, texts=texts, quote=highlighted
    )
