"""The words of a collection, each with a vector of its own, and which phrases hold them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Flags, Floats, Ints
from sayso.text.tokens import content_words

_MOST_WORDS = 40_000


@dataclass(frozen=True)
class Words:
    spellings: list[str]
    vectors: Floats
    # The words of all phrases, one after the other. Each phrase starts with -1, so that none is empty.
    held: Ints
    starts: Ints

    @classmethod
    def of(cls, phrases: Sequence[str], embedder: Embedder) -> Self:
        counts = Counter(word for phrase in phrases for word in content_words(phrase))
        places = {word: place for place, (word, _) in enumerate(counts.most_common(_MOST_WORDS))}
        known = ((-1, *(places[word] for word in content_words(phrase) if word in places)) for phrase in phrases)
        held = np.fromiter((place for own in known for place in own), np.int32)
        return cls(list(places), embedder.embed(list(places)), held, np.flatnonzero(held < 0))

    def max_by_phrase(self, scores: Floats | Flags) -> Floats:
        """From a score for each word, that of each phrase's best word, or 0."""
        return np.maximum.reduceat(np.r_[scores, 0].astype(np.float32)[self.held], self.starts)

    def nearest_by_phrase(self, anchors: Floats) -> Floats:
        """How like any of these vectors each phrase's nearest word is."""
        return self.max_by_phrase((self.vectors @ anchors.T).max(axis=1, initial=0))
