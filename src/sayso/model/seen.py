"""Hashes of the texts that a model learnt from, so that no score on them passes for a test."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.numerics import Ints
from sayso.schema import text_key


@dataclass(frozen=True)
class SeenTexts:
    hashes: Ints  # ascending

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls(np.unique(np.array([_hash(text) for text in texts], dtype=np.int64)))

    def __contains__(self, text: str) -> bool:
        wanted = _hash(text)
        place = int(np.searchsorted(self.hashes, wanted))
        return wanted in self.hashes[place : place + 1]


def _hash(text: str) -> int:
    digest = hashlib.blake2b(text_key(text).encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
