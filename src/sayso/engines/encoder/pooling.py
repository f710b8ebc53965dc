"""From each token's logits to those of its text, and to the support that its phrase gives."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from sayso.engines.interface import EngineOutput, Floats, Logits
from sayso.engines.logmath import log_sigmoid, log_softmax, softmax
from sayso.text.phrases import Phrases

_LEAST_ATTENTION = 1e-12


def pool(
    phrases: Phrases, token_logits: Sequence[Floats], ends: Sequence[Sequence[int]], choice_bias: Floats
) -> EngineOutput:
    """For each text, `token_logits` has a row a token, laid out by the head, and `ends` the offset after each."""
    questions = len(choice_bias)
    attention = np.zeros((len(phrases.spans), questions), dtype=np.float32)
    presence = np.zeros_like(attention)
    choice = np.zeros((len(phrases.spans), *choice_bias.shape), dtype=np.float32)
    for first, following, own, own_ends in zip(
        phrases.bounds[:-1], phrases.bounds[1:], token_logits, ends, strict=True
    ):
        weights = softmax(own[:, :questions], axis=0)
        start = 0
        for phrase in range(first, following):
            end = len(own) if phrase == following - 1 else bisect_right(own_ends, phrases.spans[phrase][1])
            attention[phrase] = weights[start:end].sum(axis=0)
            presence[phrase] = (weights[start:end] * own[start:end, questions : 2 * questions]).sum(axis=0)
            choice[phrase] = weights[start:end].T @ own[start:end, 2 * questions :]
            start = end
    starts = phrases.bounds[:-1]
    logits = Logits(np.add.reduceat(presence, starts), np.add.reduceat(choice, starts) + choice_bias)
    attention += _LEAST_ATTENTION
    phrase_presence = np.log(attention) + log_sigmoid(presence / attention)
    return EngineOutput(logits, phrase_presence, log_softmax(choice / attention[:, :, None] + choice_bias))
