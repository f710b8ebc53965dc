"""Predict with a fine-tuned encoder, without torch."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sayso.engines.arrays import read_array
from sayso.engines.cores import usable_cores
from sayso.engines.encoder.pooling import pool
from sayso.engines.interface import EngineOutput, Floats, Ints, choice_count
from sayso.engines.transformer.runtime import open_session
from sayso.engines.transformer.tokenizer import WindowTokenizer
from sayso.schema import Schema
from sayso.text.phrases import Phrases

GRAPH = "encoder-graph.onnx"
TOKENIZER = "encoder-tokenizer.json"
CHOICE_BIAS = "encoder-choice-bias.npy"

_FEWEST_WINDOWS_FOR_THREADS = 4
_TEXTS_AT_ONCE = 256


class EncoderEngine:
    """Runs one window a call. Weights are 8-bit, and in a batch the texts would share a scale and sway each other."""

    def __init__(self, schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> None:
        self._files = {name: files[name] for name in (GRAPH, TOKENIZER, CHOICE_BIAS)}
        self._threads = threads or usable_cores()
        self._tokenizer = WindowTokenizer(files[TOKENIZER].decode())
        self._choice_bias = read_array(files[CHOICE_BIAS], np.float32, (len(schema.questions), choice_count(schema)))
        self._session = open_session(files[GRAPH])

    def files(self) -> dict[str, bytes]:
        return self._files

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        return EngineOutput.joined([self._predict_logits(part) for part in phrases.batches(_TEXTS_AT_ONCE)])

    def _predict_logits(self, phrases: Phrases) -> EngineOutput:
        encodings = [self._tokenizer.encode(text) for text in phrases.texts]
        by_text = [self._tokenizer.windows(encoding.ids) for encoding in encodings]
        windows = [window for own in by_text for window in own]
        if self._threads > 1 and len(windows) >= _FEWEST_WINDOWS_FOR_THREADS:
            with ThreadPoolExecutor(self._threads) as threads:
                outputs = iter(list(threads.map(self._token_logits, windows)))
        else:
            outputs = map(self._token_logits, windows)
        token_logits = [np.concatenate([next(outputs) for _ in own]) for own in by_text]
        ends = [[end for _, end in encoding.offsets] for encoding in encodings]
        return pool(phrases, token_logits, ends, self._choice_bias)

    def _token_logits(self, window: Ints) -> Floats:
        [token_logits] = self._session.run(None, {"ids": window[None]})
        return token_logits[0, self._tokenizer.unmarked(len(window))]
