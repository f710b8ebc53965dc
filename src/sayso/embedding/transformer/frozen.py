"""A transformer that does not learn: texts in, a vector for each token out."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from sayso.cores import usable_cores
from sayso.embedding.transformer.runtime import open_session
from sayso.embedding.transformer.tokenizer import WINDOW, WindowTokenizer
from sayso.numerics import Floats
from sayso.progress import ProgressCallback

_TEXTS_AT_ONCE = 64


class FrozenTransformer:
    """Runs one text a call. Weights are 8-bit, and in a batch the texts would share a scale and sway each other."""

    def __init__(self, graph: bytes, tokenizer_json: str, threads: int | None = None, cache_bytes: int = 0) -> None:
        self.graph, self.tokenizer = graph, WindowTokenizer(tokenizer_json)
        self._session = open_session(graph)
        self._threads = threads or usable_cores()
        cache: LRUCache[object, Floats] = LRUCache(cache_bytes, getsizeof=lambda vectors: vectors.nbytes)
        self._vectors_of = cached(cache, lock=Lock())(self._run) if cache_bytes else self._run

    def token_vectors(self, texts: Sequence[str], report: ProgressCallback | None = None) -> Iterator[Floats]:
        """For each text, those of its first window, with the encoder's opening and closing marks."""
        with ThreadPoolExecutor(self._threads) as threads:
            each = threads.map if self._threads > 1 and len(texts) > 3 else map
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                batch = texts[start : start + _TEXTS_AT_ONCE]
                yield from (vectors.astype(np.float32) for vectors in each(self._vectors_of, batch))
                if report:
                    report((start + len(batch)) / len(texts))

    def _run(self, text: str) -> Floats:
        [window] = self.tokenizer.windows(self.tokenizer.encode(text[: 20 * WINDOW]).ids[:WINDOW])
        return self._session.run(None, {"ids": window[None]})[0][0].astype(np.float16)
