"""What a file itself says of its phrases' tone: its stars, and its "liked" and "disliked" columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.tone import BAD, GOOD, NEUTRAL
from sayso.numerics import Floats, log_sigmoid, sigmoid
from sayso.optimise import most_probable
from sayso.text.sentiment_words import Tone

_FEWEST_ON_EACH_SIDE = 20  # texts
_MOST_PHRASES = 20_000
# Good reviews have complaints too, so stars may only settle a doubt: they move the log-odds by this much at most.
_LARGEST_SHIFT = 2.0
_SURE = {Tone.BAD: (0.96, 0.02, 0.02), Tone.GOOD: (0.02, 0.02, 0.96)}


def with_ratings(index: PhraseIndex, ratings: Floats) -> PhraseIndex:
    """Learns which wordings are praise here and which are complaints. `ratings` has NaN for a text with none.

    A text's own stars do not set its tone, or complaints would go with low ratings by construction.
    """
    rated = ratings[~np.isnan(ratings)]
    places = (ratings - rated.min()) / np.ptp(rated) if len(rated) and np.ptp(rated) else np.zeros(len(ratings))
    is_low, is_high = places <= 0.3, places >= 0.9
    if min(is_low.sum(), is_high.sum()) < _FEWEST_ON_EACH_SIDE:
        return index
    valence = np.log((index.tones[:, GOOD] + 1e-3) / (index.tones[:, BAD] + 1e-3))
    taught = np.random.default_rng(0).permutation(np.flatnonzero((is_low | is_high)[index.owners]))[:_MOST_PHRASES]
    praises = is_high[index.owners[taught]]
    inputs = np.c_[index.vectors(taught) - index.mean, np.ones(len(taught), np.float32)]
    # The longer a text, the less its stars say of one of its phrases.
    trust = (1 - index.tones[taught, NEUTRAL]) / np.diff(index.bounds)[index.owners[taught]]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = valence[taught] + inputs @ weights.astype(np.float32)
        errors = (trust * (sigmoid(logits) - praises)).astype(np.float32)
        return -trust @ log_sigmoid(np.where(praises, logits, -logits)), errors @ inputs

    weights = most_probable(loss, np.zeros(inputs.shape[1]), np.ones(inputs.shape[1]), tolerance=1e-4)[:-1]
    shift = index.map_vectors(lambda vectors: (vectors - index.mean) @ weights).clip(-_LARGEST_SHIFT, _LARGEST_SHIFT)
    opinion, praise = 1 - index.tones[:, NEUTRAL], sigmoid(valence + shift)
    return replace(index, tones=np.c_[opinion * (1 - praise), 1 - opinion, opinion * praise].astype(np.float32))


def with_known_tones(index: PhraseIndex, known: Mapping[int, Sequence[tuple[int, int, Tone]]]) -> PhraseIndex:
    """`known` has, for some texts, spans whose tone is given."""
    tones = index.tones.copy()
    for text, spans in known.items():
        own = np.arange(*index.bounds[text : text + 2])
        for start, end, tone in spans:
            tones[own[(start <= index.spans[own, 0]) & (index.spans[own, 0] < end)]] = _SURE[tone]
    return replace(index, tones=tones)
