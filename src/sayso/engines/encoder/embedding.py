"""Texts as vectors, from an encoder that has not seen their labels."""

from collections.abc import Sequence

import numpy as np

from sayso.engines.encoder.plan import MULTILINGUAL, SHALLOW_ENGLISH, require_finetune
from sayso.engines.reading import Floats
from sayso.engines.scripts import is_english

_MOST_TOKENS = 500


def embed(texts: Sequence[str]) -> Floats:
    """One vector of length 1 for each text. Raises SaysoError if no encoder can be had."""
    require_finetune()
    from sayso.engines.encoder.pretrained import load_pretrained

    pretrained = load_pretrained(SHALLOW_ENGLISH if is_english(texts) else MULTILINGUAL)
    vectors = np.zeros((len(texts), pretrained.model.config.hidden_size), dtype=np.float32)
    for index, states in pretrained.frozen_states([ids[:_MOST_TOKENS] for ids in pretrained.tokens.ids(texts)]):
        vectors[index] = states.mean(dim=0).cpu().numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
