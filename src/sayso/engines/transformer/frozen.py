"""A transformer that does not learn: texts in, a vector for each token out."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sayso.engines.cores import usable_cores
from sayso.engines.interface import Floats, ProgressCallback
from sayso.engines.transformer.runtime import open_session
from sayso.engines.transformer.tokenizer import WINDOW, WindowTokenizer

_TEXTS_AT_ONCE = 64


class FrozenTransformer:
    """Runs one text a call. Weights are 8-bit, and in a batch the texts would share a scale and sway each other."""

    def __init__(self, graph: bytes, tokenizer_json: str, threads: int | None = None) -> None:
        self.graph, self.tokenizer = graph, WindowTokenizer(tokenizer_json)
        self._session = open_session(graph)
        self._threads = threads or usable_cores()

    def pooled(
        self, texts: Sequence[str], pool: Callable[[Floats], Floats], report: ProgressCallback | None = None
    ) -> list[Floats]:
        """`pool` gets the token vectors of a text's first window, the opening and closing marks included."""

        def run(text: str) -> Floats:
            [window] = self.tokenizer.windows(self.tokenizer.encode(text[: 20 * WINDOW]).ids[:WINDOW])
            return pool(self._session.run(None, {"ids": window[None]})[0][0]).astype(np.float32)

        results: list[Floats] = []
        with ThreadPoolExecutor(self._threads) as threads:
            each = threads.map if self._threads > 1 and len(texts) > 3 else map
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                results += each(run, texts[start : start + _TEXTS_AT_ONCE])
                if report:
                    report(len(results) / len(texts))
        return results
