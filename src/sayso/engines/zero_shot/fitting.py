"""Small regressions that start from what the names say. Each label moves them a little, and none are needed.

Every parameter is fitted in units of its own spread: how far from the names' answer it is expected to lie.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.engines.interface import UNKNOWN
from sayso.groups.mentions import CLASS_SHARPNESS, class_centres
from sayso.groups.rules import text_logit_gradients, text_logits
from sayso.numerics import Floats, Ints, linear, log_sigmoid, log_softmax, sigmoid
from sayso.optimise import most_probable
from sayso.text.sentiment_words import Tone, scale_tones

# `scripts/fitting/few_labels.py` compares other values.
SPREADS = {"topic": 3.0, "trust": 0.25, "wording": 1.5, "scale": 0.3, "category": 0.9, "class": 4.0}
_USUAL_MATCH = -2.0  # trust in a name turns its logits about this value
_SHRINKAGE = 0.5  # centres that were moved toward their own guesses are too sure of them


def fit_presence(index: PhraseIndex, matches: Floats, vectors: Floats, targets: Ints) -> tuple[Floats, Floats]:
    """The weights on `vectors`, and the trust in `matches`. A label says that some phrase applies, not which."""
    questions, known, present = matches.shape[1], targets != UNKNOWN, targets >= 0
    inputs, centred = _with_ones(SPREADS["topic"] * vectors), SPREADS["trust"] * (matches - _USUAL_MATCH)

    def loss(weights: Floats, trust: Floats, shared: Floats) -> tuple[float, list[Floats]]:
        by_phrase = matches + inputs @ weights + centred * (trust + shared[0]) + shared[1] / 2
        logits = text_logits(index, by_phrase)
        errors = ((sigmoid(logits) - present) * known)[index.owners] * text_logit_gradients(index, by_phrase)
        by_trust = (errors * centred).sum(axis=0)
        gradients = [inputs.T @ errors, by_trust, np.array([by_trust.sum(), errors.sum() / 2])]
        return -log_sigmoid(np.where(present, logits, -logits))[known].sum(), gradients

    weights, trust, shared = _fit(loss, [(inputs.shape[1], questions), (questions,), (2,)], known.any())
    trust = SPREADS["trust"] * (trust + shared[0])
    weights[:-1] *= SPREADS["topic"]
    weights[-1] += shared[1] / 2 - trust * _USUAL_MATCH
    return weights, 1 + trust


def fit_choice(
    labels: Sequence[str], tone_logits: Floats, mentions: Floats, questions: Ints, chosen: Ints, count: int
) -> tuple[Floats, Floats, Floats]:
    """Weights on the three tones, weights on a mention's vector, and a bias for each of `count` categories."""
    scale, bias = _scale_prior(labels)
    # The labels of a scale in unknown words may go with any tone.
    scale_spread = SPREADS["scale"] if scale.any(axis=0).all() else 1.0
    parts = [
        scale_spread * tone_logits,
        _with_ones(SPREADS["wording"] * mentions),
        SPREADS["category"] * np.eye(count)[questions],
    ]
    by_tone, wording, by_category = np.split(
        _fit_softmax(np.hstack(parts), tone_logits @ scale + bias, chosen), [3, -count]
    )
    wording[:-1] *= SPREADS["wording"]
    return scale + scale_spread * by_tone, wording, bias + SPREADS["category"] * by_category


def _scale_prior(labels: Sequence[str]) -> tuple[Floats, Floats]:
    """Each label has its tone's logit. Of "good" and "very good", the stronger needs the stronger words."""
    tones, scale, bias = scale_tones(labels), np.zeros((3, len(labels))), np.full(len(labels), -2.0)
    for column, tone in enumerate(Tone):
        alike = [label for label, own in tones.items() if own is tone][:: -1 if tone is Tone.BAD else 1]
        for rank, label in enumerate(alike):
            lead = 0 if tone is Tone.NEUTRAL else rank - (len(alike) - 1) / 2
            scale[column, labels.index(label)], bias[labels.index(label)] = 1 + lead / 2, -np.log(len(alike)) - lead
    return scale, bias


def fit_classes(names: Floats, vectors: Floats, chosen: Ints) -> Floats:
    """`chosen` is UNKNOWN for a text with no label."""
    weights = np.vstack([CLASS_SHARPNESS * class_centres(names, vectors, chosen).T, np.zeros(len(names))])
    known = chosen != UNKNOWN
    inputs = np.c_[SPREADS["class"] * vectors[known], np.full(known.sum(), 0.5)]
    fitted = _fit_softmax(inputs, linear(vectors[known], weights), chosen[known])
    return _SHRINKAGE * (weights + np.vstack([SPREADS["class"] * fitted[:-1], 0.5 * fitted[-1]]))


def _fit_softmax(inputs: Floats, offsets: Floats, chosen: Ints) -> Floats:
    rows, inputs = np.arange(len(chosen)), inputs.astype(np.float32)

    def loss(weights: Floats) -> tuple[float, list[Floats]]:
        log_probabilities = log_softmax(offsets + inputs @ weights).astype(np.float32)
        errors = np.exp(log_probabilities)
        errors[rows, chosen] -= 1
        return -log_probabilities[rows, chosen].sum(), [inputs.T @ errors]

    return _fit(loss, [(inputs.shape[1], offsets.shape[1])], len(chosen))[0]


def _fit(
    loss: Callable[..., tuple[float, list[Floats]]], shapes: list[tuple[int, ...]], has_labels: object
) -> list[Floats]:
    ends = np.cumsum([np.prod(shape) for shape in shapes])

    def arrays(flat: Floats) -> list[Floats]:
        parts = np.split(flat.astype(np.float32), ends[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def flat_loss(flat: Floats) -> tuple[float, Floats]:
        value, gradients = loss(*arrays(flat))
        return float(value), np.concatenate([gradient.ravel() for gradient in gradients])

    start = np.zeros(ends[-1])
    return arrays(most_probable(flat_loss, start, np.ones_like(start), tolerance=1e-4) if has_labels else start)


def _with_ones(inputs: Floats) -> Floats:
    return np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)
