"""Classifiers on the vectors of an encoder that has not seen the labels, which many folds can share."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sayso.embedding.embedder import Embedder
from sayso.engines.interface import UNKNOWN, Logits
from sayso.numerics import Floats, Ints, unit
from sayso.progress import ProgressCallback
from sayso.schema import Schema, Task

_INVERSE_PENALTY = 10
_NEVER = -8.0  # the logit of an answer that no row gives


def embed(texts: Sequence[str], report: ProgressCallback) -> Floats:
    """One vector of length 1 for each text, about the texts' own centre."""
    vectors = Embedder.for_texts(texts).embed(texts, report)
    return unit(vectors - vectors.mean(axis=0))


def vector_logits(schema: Schema, vectors: Floats, targets: Ints, unseen: Floats) -> Logits:
    """Learn from `vectors` and their targets, and answer for `unseen`."""
    if schema.task is Task.MULTI_CLASS:
        known = targets[:, 0] >= 0
        choice = _logits(vectors[known], targets[known, 0], unseen, len(schema.labels))
        return Logits(np.zeros((len(unseen), 1)), choice[:, None])
    presence = np.zeros((len(unseen), targets.shape[1]))
    for question, answers in enumerate(targets.T):
        known = answers != UNKNOWN
        presence[:, question] = np.diff(_logits(vectors[known], (answers[known] >= 0).astype(int), unseen, 2))[:, 0]
    return Logits(presence, np.zeros((*presence.shape, 1)))


def _logits(vectors: Floats, chosen: Ints, unseen: Floats, count: int) -> Floats:
    logits, given = np.full((len(unseen), count), _NEVER), np.unique(chosen)
    if len(given) < 2:
        logits[:, given] = 0
    else:
        fitted = LogisticRegression(C=_INVERSE_PENALTY, tol=1e-3, max_iter=1000).fit(vectors, chosen)
        logits[:, given] = np.log(fitted.predict_proba(unseen) + 1e-9)
    return logits
