"""How far the model's answers on a topic can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.analysis.shares.basis import ModelFacts


@dataclass(frozen=True)
class Reliability:
    # "held-out": the share of such answers that were right on held-out texts. "confidence": the model's own estimate.
    source: Literal["held-out", "confidence"]
    value: float
    answers: int  # how many answers the figure rests on
    recall: float | None = None


def reliability(corpus: Corpus, selection: Selection, model: ModelFacts | None) -> Reliability | None:
    """For the selection's kind of answer, such as a complaint about fit. None for labels that no model gave."""
    if corpus.is_all_confirmed:
        return None
    right, given, due = _held_out_counts(corpus, selection, model.metrics) if model and model.metrics else (0, 0, 0)
    if given:
        return Reliability("held-out", right / given, given, right / due if due else None)
    confidences = corpus.answer_confidence[corpus.answer_mask(selection) & ~corpus.answer_confirmed]
    if not len(confidences):
        return None
    return Reliability("confidence", float(confidences.mean()), len(confidences))


def _held_out_counts(corpus: Corpus, selection: Selection, metrics: Mapping[str, Any]) -> tuple[int, int, int]:
    """How many such answers were right, were given and were due. Taking -1 for -2 is still a complaint rightly seen."""
    scores = metrics.get("categories", {}).get(selection.category) if corpus.is_review else metrics
    if not scores:
        return 0, 0, 0
    labels, matrix = scores["confusion"]["labels"], scores["confusion"]["matrix"]
    if not corpus.is_review:
        if selection.label not in labels:
            return 0, 0, 0
        index = labels.index(selection.label)
        row = matrix[index]
        if isinstance(row[0], list):
            (_, false_alarms), (missed, right) = row
            return right, right + false_alarms, right + missed
        return row[index], sum(truth[index] for truth in matrix), sum(row)
    wanted = [label in corpus.schema.labels and selection.tone in (None, corpus.tone(label)) for label in labels]
    counts = np.array(matrix, int).reshape(len(labels), len(labels))
    return int(counts[wanted][:, wanted].sum()), int(counts[:, wanted].sum()), int(counts[wanted].sum())
