"""The scores of predicted labels against true ones, for each of the three tasks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.metrics.counts import FIGURES, Count, label_scores, share, single_answer_scores
from sayso.metrics.outcomes import Headline, Outcome, by_topic, f1_ratio, headline_of, outcomes_of
from sayso.schema import NONE, Example, Labels, Schema, Task

# In a multi-class confusion matrix, the place of rows that were given no class.
BLANK = ""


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
    if schema.task is Task.MULTI_CLASS:
        pairs = Counter((_only(true, BLANK), _only(said, BLANK)) for true, said in outcomes)
        scores = single_answer_scores(pairs, not_averaged=[BLANK])
    elif schema.task is Task.MULTI_LABEL:
        scores = _multi_label_scores(outcomes, unknown)
    else:
        scores = _review_scores(schema, outcomes, unknown)
    return Metrics(schema.task, len(outcomes), headline_of(schema.task, outcomes), scores)


def _only(labels: Labels, otherwise: str) -> str:
    return min(labels)[1] if labels else otherwise


def _count(outcomes: Iterable[Outcome]) -> Count:
    right = predicted = true = 0
    for outcome in outcomes:
        right += len(outcome.true & outcome.predicted)
        predicted += len(outcome.predicted)
        true += len(outcome.true)
    return Count(right, predicted, true)


def _multi_label_scores(outcomes: Sequence[Outcome], unknown: Counter[str]) -> dict[str, Any]:
    counts = {label: _count(rows.values()) for label, rows in sorted(by_topic(outcomes).items())}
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


def _review_scores(schema: Schema, outcomes: Sequence[Outcome], unknown: Counter[str]) -> dict[str, Any]:
    schema = _with_labels_of(schema, outcomes)
    mentioned = by_topic(outcomes)
    categories, unscored = {}, []
    for name in (*schema.categories, *sorted(mentioned.keys() - schema.categories)):
        if rows := len(outcomes) - unknown[name]:
            categories[name] = _category_scores(schema, list(mentioned.get(name, {}).values()), rows)
        else:
            unscored.append(name)

    each = categories.values()
    return {
        "mentions": _mentions(outcomes),
        "accuracy": share(sum(scores["accuracy"] for scores in each), len(each)),
        "weighted": {name: share(sum(scores["weighted"][name] for scores in each), len(each)) for name in FIGURES},
        **_distance(schema, (outcome for rows in mentioned.values() for outcome in rows.values())),
        "scale": list(schema.labels),
        "categories": categories,
        "unscored_categories": unscored,
    }


def _with_labels_of(schema: Schema, outcomes: Sequence[Outcome]) -> Schema:
    seen = {label for true, predicted in outcomes for _, label in true | predicted}
    schema = replace(schema, labels=(*schema.labels, *sorted(seen.difference(schema.labels))))
    if scale := schema.scale:
        return replace(schema, labels=tuple(sorted(scale, key=scale.__getitem__)))
    return schema


def _category_scores(schema: Schema, mentioned: Sequence[Outcome], rows: int) -> dict[str, Any]:
    pairs = Counter((_only(true, NONE), _only(predicted, NONE)) for true, predicted in mentioned)
    pairs[NONE, NONE] += rows - len(mentioned)
    scores = single_answer_scores(pairs)
    no_examples = Count().to_dict()
    scores["labels"] = {label: scores["labels"].get(label) or dict(no_examples) for label in schema.labels}
    return {"rows": rows, "mentions": _mentions(mentioned), **_distance(schema, mentioned), **scores}


def _mentions(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {**_count(outcomes).to_dict(), "f1_interval": list(f1_ratio(outcomes).interval)}


def _distance(schema: Schema, outcomes: Iterable[Outcome]) -> dict[str, float | None]:
    """On a numeric scale, how far off the label is where both sides say that the category is mentioned."""
    if not (scale := schema.scale):
        return {}
    gaps = [abs(scale[_only(true, NONE)] - scale[_only(said, NONE)]) for true, said in outcomes if true and said]
    return {"mean_absolute_error": sum(gaps) / len(gaps) if gaps else None}
