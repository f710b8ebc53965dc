"""An embedder for several passes over the same texts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Floats
from sayso.progress import ProgressCallback

_MOST_KEPT = 50_000  # about 100 MB


class CachedEmbedder(Embedder):
    """Reads a text once, however often it is repeated or asked for, until it has kept too many."""

    @cached_property
    def _kept(self) -> dict[str, Floats]:
        return {}

    def embed(self, texts: Sequence[str], report: ProgressCallback | None = None) -> Floats:
        if not len(texts):
            return super().embed(texts)
        new = [text for text in dict.fromkeys(texts) if text not in self._kept]
        read = dict(zip(new, super().embed(new, report), strict=True)) if new else {}
        if len(self._kept) < _MOST_KEPT:
            self._kept.update(read)
        return np.stack([read[text] if text in read else self._kept[text] for text in texts])
