"""The scores of predicted labels against true ones, for each of the three tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.metrics.counts import FIGURES, Count, label_scores, share, single_answer_scores
from sayso.metrics.outcomes import Headline, Outcome, headline_of, outcomes_of
from sayso.metrics.topics import Topic, by_topic
from sayso.schema import NONE, Example, Labels, Schema, Task

# In a multi-class confusion matrix, the place of rows that were given no class.
BLANK = ""

# How often each (true, predicted) pair of labels came up.
_Pairs = Counter[tuple[str, str]]


@dataclass(frozen=True)
class Metrics:
    """How well predictions match the truth. `to_dict()` has every figure, as shares from 0 to 1."""

    task: Task
    rows: int
    headline: Headline
    _scores: Mapping[str, Any] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {"task": self.task.value, "rows": self.rows, "headline": self.headline.to_dict(), **self._scores}


def score_labels(schema: Schema, truth: Sequence[Example], predicted: Sequence[Labels]) -> Metrics:
    """Score rows paired in order. Labels and categories that the schema lacks count like any other."""
    outcomes = outcomes_of(truth, predicted)
    unknown = Counter(topic for example in truth for topic in example.unknown)
    headline = headline_of(schema.task, outcomes)
    if schema.task is Task.MULTI_CLASS:
        pairs = Counter((_class(true), _class(said)) for true, said in outcomes)
        scores = single_answer_scores(pairs, not_averaged=[BLANK])
    elif schema.task is Task.MULTI_LABEL:
        scores = _multi_label_scores(outcomes, unknown)
    else:
        scores = _review_scores(schema, outcomes, unknown, headline)
    return Metrics(schema.task, len(outcomes), headline, scores)


def _class(labels: Labels) -> str:
    return min(labels)[1] if labels else BLANK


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
        "confusion": {"labels": list(counts), "matrix": matrices},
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
        "mentions": {**mentions.to_dict(), "f1_interval": list(headline.interval)},
        "accuracy": share(sum(scores["accuracy"] for scores in each), len(each)),
        "weighted": {name: share(sum(scores["weighted"][name] for scores in each), len(each)) for name in FIGURES},
        **_distance(schema, pooled),
        "scale": list(schema.labels),
        # Over all categories. It shows up a model that finds the praise and misses the complaints.
        "labels": _whole_scale(schema, single_answer_scores(pooled)),
        "categories": categories,
        "unscored_categories": [name for name in names if name not in categories],
    }


def _pairs(topic: Topic, rows: int) -> _Pairs:
    mentioned = topic.rows
    pairs = Counter((topic.true.get(row, NONE), topic.predicted.get(row, NONE)) for row in mentioned)
    pairs[NONE, NONE] += rows - len(mentioned)
    return pairs


def _with_labels(schema: Schema, labels: set[str]) -> Schema:
    schema = replace(schema, labels=(*schema.labels, *sorted(labels.difference(schema.labels))))
    if scale := schema.scale:
        return replace(schema, labels=tuple(sorted(scale, key=scale.__getitem__)))
    return schema


def _category_scores(schema: Schema, topic: Topic, pairs: _Pairs) -> dict[str, Any]:
    scores = single_answer_scores(pairs)
    return {
        "rows": pairs.total(),
        "mentions": {**topic.count.to_dict(), "f1_interval": list(topic.f1_ratio(topic.rows).interval)},
        **_distance(schema, pairs),
        **scores,
        "labels": _whole_scale(schema, scores),
    }


def _whole_scale(schema: Schema, scores: Mapping[str, Any]) -> dict[str, Any]:
    return {label: scores["labels"].get(label) or Count().to_dict() for label in schema.labels}


def _distance(schema: Schema, pairs: _Pairs) -> dict[str, float | None]:
    """On a numeric scale, how far off the label is where both sides say that the category is mentioned."""
    if not (scale := schema.scale):
        return {}
    both = {pair: times for pair, times in pairs.items() if NONE not in pair}
    gaps = sum(abs(scale[true] - scale[predicted]) * times for (true, predicted), times in both.items())
    return {"mean_absolute_error": gaps / sum(both.values()) if both else None}
