"""Linear models on the vectors of an encoder that has not seen the labels, which many folds can share."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sayso.engines.encoder.plan import choose_encoder, require_finetune
from sayso.engines.interface import UNKNOWN, Floats, Ints, Logits, ProgressCallback, choice_count
from sayso.schema import Preset, Schema

_MOST_TOKENS = 500
_INVERSE_PENALTY = 10
_NEVER = -8.0  # the logit of an answer that no row gives


def embed(schema: Schema, texts: Sequence[str], report: ProgressCallback) -> Floats:
    """One vector of length 1 for each text. Raises SaysoError if no encoder can be had."""
    require_finetune()
    from sayso.engines.encoder.backbone import load_backbone

    backbone = load_backbone(choose_encoder(schema, texts, Preset.BALANCED, None))
    vectors = np.zeros((len(texts), backbone.model.config.hidden_size), dtype=np.float32)
    clipped = [ids[:_MOST_TOKENS] for ids in backbone.tokenizer.ids(texts)]
    for done, (index, states) in enumerate(backbone.frozen_states(clipped)):
        vectors[index] = states.mean(dim=0).cpu().numpy()
        report(done / len(texts))
    vectors -= vectors.mean(axis=0)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def vector_logits(schema: Schema, vectors: Floats, targets: Ints, unseen: Floats) -> Logits:
    """Learn from `vectors` and their targets, and answer for `unseen`."""
    questions, choices = targets.shape[1], choice_count(schema)
    presence = np.zeros((len(unseen), questions))
    for question, answers in enumerate(targets.T):
        known = answers != UNKNOWN
        presence[:, question] = np.diff(_logits(vectors[known], (answers[known] >= 0).astype(int), unseen, 2))[:, 0]
    # One model for the choices of all questions, as most categories have few mentions.
    texts, asked = np.nonzero(targets >= 0)
    choice = _logits(vectors[texts], targets[texts, asked], unseen, choices)
    return Logits(presence, np.repeat(choice[:, None], questions, axis=1))


def _logits(vectors: Floats, chosen: Ints, unseen: Floats, count: int) -> Floats:
    logits, given = np.full((len(unseen), count), _NEVER), np.unique(chosen)
    if len(given) < 2:
        logits[:, given] = 0
    else:
        fitted = LogisticRegression(C=_INVERSE_PENALTY, tol=1e-3, max_iter=1000).fit(vectors, chosen)
        logits[:, given] = np.log(fitted.predict_proba(unseen) + 1e-9)
    return logits
