"""Texts as an encoder's tokens, in windows that it can take."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from tokenizers import Encoding, Tokenizer

from sayso.numerics import Ints

# Attention costs the square of this, and little of a remark's meaning lies further away.
WINDOW = 126
_SURROGATES = re.compile("[\ud800-\udfff]")


class WindowTokenizer:
    def __init__(self, tokenizer_json: str) -> None:
        self.json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a review is just text
        marked = self._tokenizer.encode("a")
        own = np.flatnonzero(np.logical_not(marked.special_tokens_mask))
        self.opening = np.array(marked.ids[: own[0]], dtype=np.int64)
        self.closing = np.array(marked.ids[own[-1] + 1 :], dtype=np.int64)
        self._stand_in = self._tokenizer.encode(".", add_special_tokens=False)

    def encode(self, text: str) -> Encoding:
        """At least one token, and none of the encoder's own marks."""
        encoding = self._tokenizer.encode(_SURROGATES.sub("\ufffd", text), add_special_tokens=False)
        return encoding if len(encoding) else self._stand_in

    def ids(self, texts: Sequence[str]) -> list[Ints]:
        return [np.array(self.encode(text).ids, dtype=np.int64) for text in texts]

    def first_windows(self, texts: Sequence[str]) -> list[Ints]:
        """The start of each text, between the encoder's marks."""
        opening, closing = self.opening.tolist(), self.closing.tolist()
        return [np.array(opening + self.encode(text[: 20 * WINDOW]).ids[:WINDOW] + closing) for text in texts]

    def windows(self, ids: Sequence[int] | Ints) -> list[Ints]:
        """Equal parts of a text, each between the encoder's marks."""
        count = -(-len(ids) // WINDOW)
        cuts = [part * len(ids) // count for part in range(count + 1)]
        return [np.concatenate([self.opening, ids[start:end], self.closing]) for start, end in pairwise(cuts)]

    def unmarked(self, length: int) -> slice:
        """The text's own tokens in a window of this length."""
        return slice(len(self.opening), length - len(self.closing))
