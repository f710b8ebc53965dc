"""Phrases as vectors: one for what each is about, one for its tone, and one for each of its tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.embedding.embedder import ENGLISH, ENGLISH_TONE, MULTILINGUAL, Embedder
from sayso.embedding.transformer.frozen import FrozenTransformer
from sayso.numerics import Floats, Ints, unit
from sayso.progress import ProgressCallback
from sayso.text.scripts import is_english, script_of


@dataclass(frozen=True)
class Vectors:
    sentences: Floats  # (phrases, encoders, width). The first encoder is for topics, and the last for tone.
    tokens: Floats  # (tokens, width), from the first encoder
    token_starts: Ints  # of each phrase


@dataclass(frozen=True)
class Encoders:
    transformers: tuple[FrozenTransformer, ...]
    names: tuple[str, ...] = ()

    @classmethod
    def for_texts(cls, texts: Sequence[str], categories: Sequence[str]) -> Self:
        english = is_english(texts) and all(script_of(name) in ("Latin", None) for name in categories)
        models = (ENGLISH, ENGLISH_TONE) if english else (MULTILINGUAL,)
        return cls(tuple(Embedder.of(model).transformer for model in models), tuple(model.name for model in models))

    def vectors(self, phrases: Sequence[str], report: ProgressCallback = lambda _: None) -> Vectors:
        first, *others = self.transformers
        share = 1 / (1 + 2 * len(others))  # the others have twice the layers
        marked = list(first.token_vectors(phrases, lambda done: report(share * done)))
        sentences = [unit(np.stack([tokens.mean(axis=0) for tokens in marked]))]
        sentences += [Embedder(one).embed(phrases, lambda done: report(share + (1 - share) * done)) for one in others]
        own = [tokens[first.tokenizer.unmarked(len(tokens))] for tokens in marked]
        return Vectors(np.stack(sentences, axis=1), np.concatenate(own), np.cumsum([0, *map(len, own[:-1])]))

    def files(self) -> dict[str, bytes]:
        files = {}
        for number, transformer in enumerate(self.transformers):
            files[f"prototype-graph-{number}.onnx"] = transformer.graph
            files[f"prototype-tokenizer-{number}.json"] = transformer.tokenizer.json.encode()
        return files

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], threads: int | None) -> Self:
        numbers = range(sum(name.startswith("prototype-graph-") for name in files))
        stored = ((files[f"prototype-graph-{n}.onnx"], files[f"prototype-tokenizer-{n}.json"]) for n in numbers)
        return cls(tuple(FrozenTransformer(graph, tokenizer.decode(), threads) for graph, tokenizer in stored))
