"""Predict with a fine-tuned encoder, without torch."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from sayso.engines.arrays import read_array
from sayso.engines.cores import usable_cores
from sayso.engines.encoder.pooling import pool
from sayso.engines.encoder.tokens import Tokens
from sayso.engines.interface import Floats, Ints, Reading, choice_count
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
        self._tokens = Tokens(files[TOKENIZER].decode())
        self._choice_bias = read_array(files[CHOICE_BIAS], np.float32, (len(schema.questions), choice_count(schema)))
        self._session = _session(files[GRAPH])

    def files(self) -> dict[str, bytes]:
        return self._files

    def read(self, phrases: Phrases) -> Reading:
        rows = range(len(phrases.texts))
        if len(rows) <= _TEXTS_AT_ONCE:
            return self._read(phrases)
        parts = (rows[start : start + _TEXTS_AT_ONCE] for start in rows[::_TEXTS_AT_ONCE])
        return Reading.joined([self._read(phrases.take(part)) for part in parts])

    def _read(self, phrases: Phrases) -> Reading:
        encodings = [self._tokens.encode(text) for text in phrases.texts]
        by_text = [self._tokens.windows(encoding.ids) for encoding in encodings]
        windows = [window for own in by_text for window in own]
        if self._threads > 1 and len(windows) >= _FEWEST_WINDOWS_FOR_THREADS:
            with ThreadPoolExecutor(self._threads) as threads:
                outputs = iter(list(threads.map(self._votes, windows)))
        else:
            outputs = map(self._votes, windows)
        votes = [np.concatenate([next(outputs) for _ in own]) for own in by_text]
        ends = [[end for _, end in encoding.offsets] for encoding in encodings]
        return pool(phrases, votes, ends, self._choice_bias)

    def _votes(self, window: Ints) -> Floats:
        [votes] = self._session.run(["votes"], {"ids": window[None]})
        return votes[0, self._tokens.unmarked(len(window))]


def _session(graph: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    # A graph may name files of weights. Ours never do, and nothing can be found below this "folder".
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", __file__)
    slower = ["SkipLayerNormFusion"]  # five times slower than the two operators that it replaces
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower, enable_fallback=False
    )
