"""The tone of a phrase, read from the encoder's pass that also gives its vector."""

from dataclasses import dataclass

import numpy as np

from sayso.numerics import Floats, softmax

# The columns of an array of tones.
BAD, NEUTRAL, GOOD = range(3)


@dataclass(frozen=True)
class ToneHead:
    """A small network that `scripts/fitting/tone.py` teaches. Each matrix has a last row for the bias."""

    token: Floats
    window: Floats  # over three neighbouring tokens, which is what reads "not bad"
    hidden: Floats
    output: Floats
    # 1 if it reads the mean of the tokens. Only that means the same in every language, and it is taught in English.
    pools: Floats

    def probabilities(self, states: Floats) -> Floats:
        """From (texts, tokens, width) to the chances of a complaint, of neither and of praise."""
        tokens = _rectified(states.mean(axis=1, keepdims=True) if self.pools[0] else states, self.token)
        padded = np.pad(tokens, ((0, 0), (1, 1), (0, 0)))
        tokens += _rectified(np.concatenate([padded[:, :-2], tokens, padded[:, 2:]], axis=2), self.window)
        hidden = _rectified(np.hstack([tokens.max(axis=1), tokens.mean(axis=1)]), self.hidden)
        return softmax(hidden @ self.output[:-1] + self.output[-1])


def _rectified(inputs: Floats, weights: Floats) -> Floats:
    outputs = inputs.reshape(-1, inputs.shape[-1]) @ weights[:-1] + weights[-1]
    return np.maximum(outputs, 0).reshape(*inputs.shape[:-1], -1)
