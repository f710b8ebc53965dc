"""The words of a collection, each with a vector of its own, and which phrases hold them."""

from collections import Counter
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Flags, Floats, Ints, unit
from sayso.text.tokens import content_words

_MOST_WORDS = 40_000
_HASHES = 2**14


@dataclass(frozen=True)
class Words:
    spellings: list[str]
    vectors: Floats
    # The words of all phrases, one after the other. Each phrase starts with -1, so that none is empty.
    held: Ints
    starts: Ints

    @classmethod
    def of(cls, phrases: Sequence[str], embedder: Embedder, embedded: MutableMapping[str, Floats]) -> Self:
        """`embedded` has the vectors of words that were met before, and gains the others."""
        counts = Counter(word for phrase in phrases for word in content_words(phrase))
        places = {word: place for place, (word, _) in enumerate(counts.most_common(_MOST_WORDS))}
        known = ((-1, *(places[word] for word in content_words(phrase) if word in places)) for phrase in phrases)
        held = np.fromiter((place for own in known for place in own), np.int32)
        new = [word for word in places if word not in embedded]
        embedded.update(zip(new, embedder.embed(new) if new else (), strict=True))
        vectors = np.stack([embedded[word] for word in places]) if places else embedder.embed([])
        return cls(list(places), vectors, held, np.flatnonzero(held < 0))

    def max_by_phrase(self, scores: Floats | Flags) -> Floats:
        """From a score for each word, that of each phrase's best word, or 0."""
        return np.maximum.reduceat(np.r_[scores, 0].astype(np.float32)[self.held], self.starts)

    def rarity(self) -> Floats:
        """The inverse document frequency of the words, by their hashes, so that it can be stored without them."""
        counts = np.bincount(self._hashes()[self.held[self.held >= 0]], minlength=_HASHES)
        return np.log((1 + len(self.starts)) / (1 + counts)).astype(np.float32) + 1

    def mean_by_phrase(self, rarity: Floats, centre: Floats) -> Floats:
        """The direction of each phrase's words from `centre`, the rare ones counting most."""
        weighted = (self.vectors - centre) * rarity[self._hashes(), None]
        return unit(np.add.reduceat(np.vstack([weighted, 0 * centre])[self.held], self.starts))

    def _hashes(self) -> Ints:
        return np.array([crc32(word.encode()) % _HASHES for word in self.spellings], np.intp)

    def nearest_by_phrase(self, anchors: Floats) -> Floats:
        """How like any of these vectors each phrase's nearest word is."""
        return self.max_by_phrase((self.vectors @ anchors.T).max(axis=1, initial=0))
