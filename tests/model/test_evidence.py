import numpy as np
import pytest

from sayso.engines.interface import EngineOutput, Logits
from sayso.model.evidence import find_evidence
from sayso.schema import Task
from sayso.text.phrases import Phrases

SENTENCE = "The soup was cold. "


def shown_sentences(support):
    phrases = Phrases.of([SENTENCE * len(support)])
    output = EngineOutput(
        Logits(np.zeros((1, 1)), np.zeros((1, 1, 1))), support[:, None], np.zeros((len(support), 1, 1))
    )
    first = np.array([0])
    (evidence,) = find_evidence(Task.REVIEW, phrases, [output], first, first, first)
    return [one.start // len(SENTENCE) for one in evidence]


@pytest.mark.parametrize("seed", range(5))
def test_rounding_noise_does_not_order_equal_phrases(seed):
    assert shown_sentences(-2 + np.random.default_rng(seed).normal(scale=1e-6, size=12)) == [0, 1, 2]


def test_a_slightly_stronger_phrase_comes_first():
    assert shown_sentences(np.array([-2, -2, -2, -1.999])) == [3, 0, 1]
