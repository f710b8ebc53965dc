"""From each token's logits to those of its text, and to the support that its phrase gives."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sayso.engines.interface import EngineOutput, Logits
from sayso.numerics import Floats, grouped_softmax, log_sigmoid, log_softmax
from sayso.text.phrases import Phrases

_LEAST_ATTENTION = 1e-12


def pool(phrases: Phrases, token_logits: Floats, ends: Sequence[Sequence[int]], choice_bias: Floats) -> EngineOutput:
    """`token_logits` has a row a token, laid out by the head. For each text, `ends` has the offset after each token."""
    questions, token_bounds = len(choice_bias), np.cumsum([0, *map(len, ends)])
    firsts = [
        token_bounds[owner] + (bisect_right(ends[owner], start) if start else 0)
        for owner, (start, _) in zip(phrases.owners.tolist(), phrases.spans, strict=True)
    ]
    weights, tokens = grouped_softmax(token_logits[:, :questions], token_bounds), np.arange(len(token_logits))
    layout = tokens, np.r_[firsts, len(tokens)]
    by_phrase = csr_array((np.ones(len(tokens), dtype=np.float32), *layout))
    attention, presence = by_phrase @ weights, by_phrase @ (weights * token_logits[:, questions : 2 * questions])
    token_choice = np.ascontiguousarray(token_logits[:, 2 * questions :])
    choice = np.stack([csr_array((own, *layout)) @ token_choice for own in np.ascontiguousarray(weights.T)], axis=1)
    starts = phrases.bounds[:-1]
    logits = Logits(np.add.reduceat(presence, starts), np.add.reduceat(choice, starts) + choice_bias)
    attention += _LEAST_ATTENTION
    phrase_presence = np.log(attention) + log_sigmoid(presence / attention)
    return EngineOutput(logits, phrase_presence, log_softmax(choice / attention[:, :, None] + choice_bias))
