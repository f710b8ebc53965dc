"""The pieces of a model's figures that reports and pages share.

`metrics` is always the stored form, `Evaluation.to_dict()`. A database may reorder its keys, so nothing
here relies on their order.
"""

from collections.abc import Collection, Iterable, Sequence

from markupsafe import Markup

from sayso.metrics.counts import LabelScores
from sayso.report import verdicts
from sayso.report.charts import Point, Series, line_chart
from sayso.report.evidence import highlighted
from sayso.report.rendering import counted, number, percent, render, sentence
from sayso.report.wording import Stored, baseline_words, figure_lines, label_order
from sayso.schema import Finding

FEW_EXAMPLES = 10
MANY_LABELS = 12


def headline_figures(metrics: Stored) -> Markup:
    """The headline with its interval, beside the trivial baseline and two supporting figures."""
    return render("fragments/headline.html", metrics=metrics, baseline=baseline_words(metrics))


def figures_table(metrics: Stored) -> Markup:
    """Every overall figure, each explained in a line: a classifier's eight, or a review's weighted ones."""
    return render("fragments/figures.html", lines=figure_lines(metrics))


def ranked_categories(metrics: Stored) -> list[tuple[str, Stored]]:
    """A review's categories and their scores, the most mentioned first."""
    return sorted(metrics["categories"].items(), key=lambda item: (-item[1]["mentions"]["support"], item[0]))


def ranked_presence(metrics: Stored) -> list[tuple[str, list[list[int]]]]:
    """The labels of a multi-label classifier and their 2 by 2 matrices, the commonest first."""
    pairs = zip(metrics["confusion"]["labels"], metrics["confusion"]["matrix"], strict=True)
    return sorted(pairs, key=lambda pair: -metrics["labels"][pair[0]]["support"])


def category_table(metrics: Stored, *, cautious: Collection[str] = ()) -> Markup:
    """How well a review model finds the mentions of each category."""
    categories = ranked_categories(metrics)
    return render(
        "fragments/categories.html", metrics=metrics, categories=categories, cautious=set(cautious), few=FEW_EXAMPLES
    )


def weighted_table(metrics: Stored, *, label: str | None = None) -> Markup:
    """Precision, recall and F1 per category, for one label of the scale or, with accuracy, weighted over all."""
    rows = []
    for name, scores in ranked_categories(metrics):
        overall = {**scores["weighted"], "accuracy": scores["accuracy"], "support": scores["rows"]}
        rows.append((name, overall if label is None else scores["labels"].get(label, LabelScores())))
    return render("fragments/weighted.html", rows=rows, label=label)


def ranked_labels(scores: Stored, order: Sequence[str] = ()) -> list[tuple[str, Stored]]:
    """Labels and their figures, in `order` or by name. Of many labels with no order, the weakest come first."""
    labels = scores["labels"]
    rows = [(name, labels[name]) for name in label_order(labels, order)]
    if not order and len(rows) > MANY_LABELS:
        rows.sort(key=lambda row: (row[1]["f1"], -row[1]["support"]))
    return rows


def label_table(scores: Stored, *, order: Sequence[str] = (), cautious: Collection[str] = ()) -> Markup:
    """The figures per label of a classifier, or of one category of a review."""
    rows = ranked_labels(scores, order)
    weakest_first = not order and len(rows) > MANY_LABELS
    return render("fragments/labels.html", rows=rows, weakest_first=weakest_first, cautious=set(cautious))


def reliability_chart(metrics: Stored) -> Markup:
    """Confidence against how often answers were right. Empty if the model gave no answer."""
    points = [
        Point(each["confidence"], each["accuracy"], _bin_tip(each), each["interval"])
        for each in metrics["reliability"]["bins"]
    ]
    if not points:
        return Markup()
    ideal = Series("If confidence were exact", [Point(0, 0), Point(1, 1)], reference=True)
    return line_chart(
        [Series("This model", points), ideal],
        title="Confidence against accuracy",
        x_title="Confidence given",
        y_title="Answers that were right",
        x_ticks={step / 5: f"{step / 5:.1f}" for step in range(6)},
        y_range=(0, 1),
        height=330,
    )


def _bin_tip(each: Stored) -> str:
    answers = counted(each["answers"], "answer")
    return f"Confidence about {each['confidence']:.2f}: {percent(each['accuracy'])} of {answers} right"


def learning_curve_chart(curve: Sequence[Sequence[float]], name: str) -> Markup:
    """`curve` holds (training rows, headline figure), and `name` is that figure's."""
    points = [Point(rows, value, f"{number(rows)} rows: {percent(value)}") for rows, value in curve]
    return line_chart(
        [Series(name, points)],
        title="Learning curve",
        x_title="Labelled rows used for training",
        y_title=sentence(name),
        height=260,
    )


def automation_table(levels: Sequence[Stored]) -> Markup:
    return render("fragments/automation.html", levels=[(level, verdicts.automation(level)) for level in levels])


def findings_list(findings: Iterable[Finding | Stored]) -> Markup:
    """Warnings before notices."""
    stored = [finding.to_dict() if isinstance(finding, Finding) else finding for finding in findings]
    return render("fragments/findings.html", findings=sorted(stored, key=lambda each: each["level"] != "warning"))


def comparison_view(comparison: Stored, *, a: str = "A", b: str = "B", texts: int = 30) -> Markup:
    """`Comparison.to_dict()`, with the two models' names, and at most so many flipped texts of each kind."""
    return render(
        "fragments/comparison.html",
        comparison=comparison,
        names={"a": a, "b": b},
        verdict=verdicts.comparison(comparison, a, b),
        texts=texts,
        quote=highlighted,
    )
