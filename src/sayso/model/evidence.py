"""The phrases that support an answer."""

from collections.abc import Sequence

import numpy as np

from sayso.engines.interface import EngineOutput
from sayso.numerics import Ints
from sayso.schema import Evidence, Task
from sayso.text.phrases import Phrases, trimmed

_MOST_PHRASES = 3
# A further phrase is shown when its support, on a log scale, is this close to the best.
_NEAR_BEST = 0.35
# In a review, speaking of the category matters more than having the right tone.
_TONE_SHARE = 0.5


def find_evidence(
    task: Task, phrases: Phrases, outputs: Sequence[EngineOutput], texts: Ints, questions: Ints, choices: Ints
) -> list[tuple[Evidence, ...]]:
    """For each answer (a text, a question and a choice), its phrases, strongest first."""
    sizes = np.diff(phrases.bounds)[texts]
    starts = np.cumsum(sizes) - sizes
    answer = np.repeat(np.arange(len(texts)), sizes)
    phrase = np.arange(len(answer)) + (phrases.bounds[texts] - starts)[answer]
    tone = _TONE_SHARE if task is Task.REVIEW else 1.0
    support = np.mean(
        [
            output.phrase_presence[phrase, questions[answer]]
            + tone * output.phrase_choice[phrase, questions[answer], choices[answer]]
            for output in outputs
        ],
        axis=0,
    )
    # Equal phrases keep the text's order. Their last digits differ from one processor to another.
    order = np.lexsort((-support.round(4), answer))
    rank = np.arange(len(order)) - starts[answer]
    shown = order[(rank < _MOST_PHRASES) & (support[order] >= support[order][starts][answer] - _NEAR_BEST)]

    found: list[tuple[Evidence, ...]] = [()] * len(texts)
    for index, text, span in zip(*(values[shown].tolist() for values in (answer, texts[answer], phrase)), strict=True):
        start, end = trimmed(phrases.texts[text], *phrases.spans[span])
        if start < end:
            found[index] += (Evidence(start, end, phrases.texts[text][start:end]),)
    return found
