"""The scores of predicted labels against true ones, for each of the three tasks."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from pydantic import model_serializer

from sayso.display import Tabular
from sayso.metrics.counts import Confusion, Count, Figures, LabelScores, average, label_scores, pair_scores, share
from sayso.metrics.intervals import Interval
from sayso.metrics.outcomes import Headline, Outcome, Topic, by_topic, headline_of, outcomes_of
from sayso.schema import NONE, Example, Labels, Schema, Task
from sayso.serialization import to_json
from sayso.text.wording import counted

# In a multi-class confusion matrix, the place of rows that were given no class.
BLANK = ""

# How often each (true, predicted) pair of labels came up.
_Pairs = Counter[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class MentionScores(LabelScores):
    f1_interval: Interval


class _Scores:
    labels: Mapping[str, LabelScores]
    mentions: MentionScores | None

    @property
    def has_numeric_scale(self) -> bool:
        return bool(self.mentions and Schema(Task.REVIEW, tuple(self.labels)).scale)

    @model_serializer(mode="wrap")
    def _without_unused_figures(self, serialize: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        nullable = ["source", "mean_absolute_error"] if self.has_numeric_scale else ["source"]
        return {name: value for name, value in serialize(self).items() if value is not None or name in nullable}


@dataclass(frozen=True, kw_only=True)
class CategoryScores(_Scores):
    """One category of a review. NONE counts in the averages and the matrix; `labels` is the scale without it."""

    rows: int
    mentions: MentionScores
    mean_absolute_error: float | None = None
    accuracy: float
    hamming_loss: float
    macro: Figures
    micro: Figures
    weighted: Figures
    labels: Mapping[str, LabelScores]
    confusion: Confusion


@dataclass(frozen=True, kw_only=True, repr=False)
class Metrics(_Scores, Tabular):
    """How well predictions match the truth, as shares from 0 to 1. A figure that the task lacks is None."""

    task: Task
    rows: int
    headline: Headline
    accuracy: float
    weighted: Figures
    labels: Mapping[str, LabelScores]
    # Classifiers only.
    hamming_loss: float | None = None
    macro: Figures | None = None
    micro: Figures | None = None
    confusion: Confusion | None = None
    # Reviews only.
    mentions: MentionScores | None = None
    mean_absolute_error: float | None = None
    scale: tuple[str, ...] | None = None
    categories: Mapping[str, CategoryScores] | None = None
    unscored_categories: tuple[str, ...] | None = None

    def __repr__(self) -> str:
        return f"<sayso.{type(self).__name__}: {self.headline.name} {self.headline.value:.1%} on {self.rows:,} rows>"

    def to_dict(self) -> dict[str, Any]:
        """Every figure, as `--json` prints them."""
        return to_json(self)

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        mentions = {name: scores.mentions for name, scores in (self.categories or {}).items()}
        topic, scored = ("category", mentions) if self.task is Task.REVIEW else ("label", self.labels)
        rows = [(name, each.precision, each.recall, each.f1, each.support) for name, each in scored.items()]
        return (topic, "precision", "recall", "f1", "support"), rows

    def _summary(self) -> Sequence[str]:
        return [f"On {counted(self.rows, 'row')}: {self.headline}."]


def score_labels(schema: Schema, truth: Sequence[Example], predicted: Sequence[Labels]) -> Metrics:
    """Score rows paired in order. Labels and categories that the schema lacks count like any other."""
    # A row with no confirmed cell would otherwise be an exact match.
    kept = [not (example.unknown and example.unknown.issuperset(schema.questions)) for example in truth]
    truth, predicted = list(compress(truth, kept)), list(compress(predicted, kept))
    outcomes = outcomes_of(truth, predicted)
    unknown = Counter(topic for example in truth for topic in example.unknown)
    headline = headline_of(schema.task, outcomes)
    if schema.task is Task.MULTI_CLASS:
        classes = [[min(labels)[1] if labels else BLANK for labels in outcome] for outcome in outcomes]
        scores = pair_scores(Counter((true, said) for true, said in classes), not_averaged=[BLANK])
    elif schema.task is Task.MULTI_LABEL:
        scores = _multi_label_scores(outcomes, unknown)
    else:
        scores = _review_scores(schema, outcomes, unknown, headline)
    return Metrics(task=schema.task, rows=len(outcomes), headline=headline, **scores)


def _multi_label_scores(outcomes: Sequence[Outcome], unknown: Counter[str]) -> dict[str, Any]:
    counts = {label: topic.count for label, topic in sorted(by_topic(outcomes).items())}
    matrices = []
    wrong = decisions = 0
    for label, count in counts.items():
        rows = len(outcomes) - unknown[label]
        extra, missed = count.predicted - count.right, count.true - count.right
        matrices.append([[rows - count.true - extra, extra], [missed, count.right]])
        wrong += extra + missed
        decisions += rows
    return {
        "accuracy": share(sum(true == predicted for true, predicted in outcomes), len(outcomes)),
        "hamming_loss": share(wrong, decisions),
        **label_scores(counts),
        "confusion": Confusion(list(counts), matrices),
    }


def _review_scores(
    schema: Schema, outcomes: Sequence[Outcome], unknown: Counter[str], headline: Headline
) -> dict[str, Any]:
    topics = by_topic(outcomes)
    names = [*schema.categories, *sorted(topics.keys() - schema.categories)]
    pairs = {name: _pairs(topics[name], rows) for name in names if (rows := len(outcomes) - unknown[name])}
    pooled: _Pairs = sum(pairs.values(), Counter())
    schema = _with_labels(schema, {label for pair in pooled for label in pair} - {NONE})
    categories = {name: _category_scores(schema, topics[name], pairs[name]) for name in pairs}

    each = categories.values()
    mentions = sum((topic.count for topic in topics.values()), Count())
    return {
        "mentions": MentionScores(*mentions.figures, mentions.true, f1_interval=headline.interval),
        "accuracy": share(sum(scores.accuracy for scores in each), len(each)),
        "weighted": average([scores.weighted for scores in each]),
        "mean_absolute_error": _mean_absolute_error(schema, pooled),
        "scale": schema.labels,
        # Over all categories. It shows up a model that finds the praise and misses the complaints.
        "labels": _whole_scale(schema, pair_scores(pooled)),
        "categories": categories,
        "unscored_categories": tuple(name for name in names if name not in categories),
    }


def _pairs(topic: Topic, rows: int) -> _Pairs:
    mentioned = topic.rows
    pairs = Counter((topic.true.get(row, NONE), topic.predicted.get(row, NONE)) for row in mentioned)
    pairs[NONE, NONE] += rows - len(mentioned)
    return pairs


def _with_labels(schema: Schema, labels: set[str]) -> Schema:
    schema = replace(schema, labels=(*schema.labels, *sorted(labels.difference(schema.labels))))
    return replace(schema, labels=tuple(sorted(schema.labels, key=float))) if schema.scale else schema


def _category_scores(schema: Schema, topic: Topic, pairs: _Pairs) -> CategoryScores:
    scores, count = pair_scores(pairs), topic.count
    scores["labels"] = _whole_scale(schema, scores)
    return CategoryScores(
        rows=pairs.total(),
        mentions=MentionScores(*count.figures, count.true, f1_interval=topic.f1_ratio(topic.rows).interval),
        mean_absolute_error=_mean_absolute_error(schema, pairs),
        **scores,
    )


def _whole_scale(schema: Schema, scores: Mapping[str, Any]) -> dict[str, LabelScores]:
    return {label: scores["labels"].get(label, LabelScores()) for label in schema.labels}


def _mean_absolute_error(schema: Schema, pairs: _Pairs) -> float | None:
    """On a numeric scale, how far off the label is where both sides say that the category is mentioned."""
    both = {pair: times for pair, times in pairs.items() if NONE not in pair}
    if not (both and (scale := schema.scale)):
        return None
    gaps = sum(abs(scale[true] - scale[predicted]) * times for (true, predicted), times in both.items())
    return gaps / sum(both.values())
