"""Predict with a fine-tuned encoder, without torch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from sayso.cores import usable_cores
from sayso.embedding.transformer.runtime import FIXED_SCALES, open_session
from sayso.embedding.transformer.tokenizer import WindowTokenizer
from sayso.engines.arrays import read_array
from sayso.engines.finetuned.pooling import pool
from sayso.engines.interface import EngineOutput, choice_count
from sayso.numerics import Floats, Ints
from sayso.schema import Schema
from sayso.text.phrases import Phrases

_FEWEST_CALLS_FOR_THREADS = 4
_TEXTS_AT_ONCE = 1024
_TOKENS_A_CALL = 256


def file_names(engine: str) -> tuple[str, str, str]:
    return f"{engine}-graph.onnx", f"{engine}-tokenizer.json", f"{engine}-choice-bias.npy"


class EncoderEngine:
    """Weights are 8-bit. A graph that takes its scales from its input gets one window a call, or texts would sway
    each other. Otherwise windows of one length go together, which needs no padding."""

    def __init__(
        self, schema: Schema, files: Mapping[str, bytes], threads: int | None = None, name: str = "encoder"
    ) -> None:
        self._files = {file: files[file] for file in file_names(name)}
        graph, tokenizer, choice_bias = self._files.values()
        self._threads = threads or usable_cores()
        self._tokenizer = WindowTokenizer(tokenizer.decode())
        self._choice_bias = read_array(choice_bias, np.float32, (len(schema.questions), choice_count(schema)))
        self._session = open_session(graph)
        self._tokens_a_call = _TOKENS_A_CALL if self._session.get_modelmeta().description == FIXED_SCALES else 1

    def files(self) -> dict[str, bytes]:
        return self._files

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        return EngineOutput.joined([self._predict_logits(part) for part in phrases.batches(_TEXTS_AT_ONCE)])

    def _predict_logits(self, phrases: Phrases) -> EngineOutput:
        encodings = [self._tokenizer.encode(text) for text in phrases.texts]
        windows = [window for encoding in encodings for window in self._tokenizer.windows(encoding.ids)]
        calls = self._calls(windows)
        batches = [np.stack([windows[index] for index in call]) for call in calls]
        with ThreadPoolExecutor(self._threads) as threads:
            each = threads.map if self._threads > 1 and len(calls) >= _FEWEST_CALLS_FOR_THREADS else map
            by_window = dict(zip(chain(*calls), chain(*each(self._token_logits, batches)), strict=True))
        token_logits = np.concatenate([by_window[index] for index in range(len(windows))])
        ends = [[end for _, end in encoding.offsets] for encoding in encodings]
        return pool(phrases, token_logits, ends, self._choice_bias)

    def _calls(self, windows: Sequence[Ints]) -> list[list[int]]:
        by_length = defaultdict(list)
        for index, window in enumerate(windows):
            by_length[len(window)].append(index)
        sizes = {length: max(1, self._tokens_a_call // length) for length in by_length}
        return [
            indices[start : start + sizes[length]]
            for length, indices in by_length.items()
            for start in range(0, len(indices), sizes[length])
        ]

    def _token_logits(self, windows: Ints) -> Floats:
        [token_logits] = self._session.run(None, {"ids": windows})
        return token_logits[:, self._tokenizer.unmarked(windows.shape[1])]


def second_encoder(schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> EncoderEngine:
    return EncoderEngine(schema, files, threads, "second-encoder")
