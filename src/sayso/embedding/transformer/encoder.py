"""A transformer that does not learn, run on many short texts at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import ThreadpoolController

from sayso.cores import usable_cores
from sayso.embedding.transformer.runtime import open_session
from sayso.embedding.transformer.tokenizer import WindowTokenizer
from sayso.numerics import Floats, Ints
from sayso.progress import ProgressCallback

# Few enough for a call's arrays to stay in the processor's cache.
_TOKENS_A_CALL = 320
_TEXTS_AT_ONCE = 4_096
_BLAS = ThreadpoolController().select(user_api="blas")


class Encoder:
    def __init__(self, graph: bytes, tokenizer_json: str, threads: int | None = None) -> None:
        self.graph, self.tokenizer = graph, WindowTokenizer(tokenizer_json)
        self._session = open_session(graph)
        self._threads = threads or usable_cores()

    def states(self, ids: Ints) -> Floats:
        """A vector for each token of some windows of one length."""
        return self._session.run(None, {"ids": ids})[0]

    def pooled(
        self, texts: Sequence[str], pool: Callable[[Floats], Floats], report: ProgressCallback | None = None
    ) -> Floats:
        """A row for each text. `pool` turns (texts, tokens, width) into those rows. Only a first window is read."""
        if not len(texts):
            return self.pooled([""], pool)[:0]
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct, parts = list(places), []
        # Each core has a call of its own, so the spinning threads of NumPy's BLAS would only be in the way.
        with ThreadPoolExecutor(self._threads) as threads, _BLAS.limit(limits=1):
            for start in range(0, len(distinct), _TEXTS_AT_ONCE):
                windows = self.tokenizer.first_windows(distinct[start : start + _TEXTS_AT_ONCE])
                calls = _of_equal_length(np.array([len(window) for window in windows]))
                each = threads.map if self._threads > 1 and len(calls) > 2 else map
                batches = (np.stack([windows[at] for at in call]) for call in calls)
                rows = list(each(lambda ids: pool(self.states(ids)), batches))
                parts.append(np.concatenate(rows)[np.argsort(np.concatenate(calls))])
                if report:
                    report((start + len(windows)) / len(distinct))
        return np.concatenate(parts)[[places[text] for text in texts]]


def _of_equal_length(lengths: Ints) -> list[Ints]:
    """Batches that need no padding."""
    calls: list[Ints] = []
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        calls += np.array_split(alike, -(-len(alike) * length // _TOKENS_A_CALL))
    return calls
