"""Vectors for texts, such that texts of like meaning lie close together, and the tone of each."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import numpy as safetensors
from safetensors import safe_open

from sayso.embedding.download import HubModel
from sayso.embedding.tone import ToneHead
from sayso.embedding.transformer.encoder import Encoder
from sayso.errors import SaysoError
from sayso.numerics import Floats, unit
from sayso.progress import ProgressCallback
from sayso.text.scripts import is_english, script_of

ENGLISH = HubModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MULTILINGUAL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
MODELS = {"english": ENGLISH, "multilingual": MULTILINGUAL}
_FILES = ("graph.onnx", "tokenizer.json", "tone.safetensors")


@dataclass(frozen=True, eq=False)
class Embedder:
    kind: str  # a key of MODELS
    encoder: Encoder
    tone_head: ToneHead

    @staticmethod
    @cache
    def of(kind: str) -> "Embedder":
        head = files("sayso.embedding") / "fitted" / f"tone-{kind}.safetensors"
        return Embedder(kind, load_encoder(MODELS[kind]), ToneHead(**safetensors.load(head.read_bytes())))

    @classmethod
    def for_texts(cls, texts: Sequence[str], names: Sequence[str] = ()) -> "Embedder":
        """The English model, or the multilingual one if the texts, or the names to be found in them, need it."""
        english = is_english(texts) and all(script_of(name) in ("Latin", None) for name in names)
        return cls.of("english" if english else "multilingual")

    @property
    def name(self) -> str:
        return MODELS[self.kind].name

    def embed(self, texts: Sequence[str], report: ProgressCallback | None = None) -> Floats:
        """A row of length 1 for each text. Only a text's first hundred words or so are read."""
        return unit(self.encoder.pooled(texts, lambda states: states.mean(axis=1), report))

    def embed_with_tones(self, texts: Sequence[str], report: ProgressCallback | None = None) -> tuple[Floats, Floats]:
        both = self.encoder.pooled(
            texts, lambda states: np.hstack([states.mean(axis=1), self.tone_head.probabilities(states)]), report
        )
        return unit(both[:, :-3]), both[:, -3:]

    def files(self, prefix: str) -> dict[str, bytes]:
        contents = self.encoder.graph, self.encoder.tokenizer.json.encode(), safetensors.save(vars(self.tone_head))
        return {prefix + name: content for name, content in zip(_FILES, contents, strict=True)}

    @classmethod
    def from_files(cls, stored: Mapping[str, bytes], prefix: str, threads: int | None) -> Self:
        graph, tokenizer, head = (stored[prefix + name] for name in _FILES)
        return cls("stored", Encoder(graph, tokenizer.decode(), threads), ToneHead(**safetensors.load(head)))


def load_encoder(model: HubModel) -> Encoder:
    from sayso.embedding.transformer.graph import bert_graph

    folder = model.folder()
    try:
        graph = bert_graph(json.loads((folder / "config.json").read_bytes()), lambda name: _weight(folder, name))
        return Encoder(graph, (folder / "tokenizer.json").read_text("utf-8"))
    except Exception as error:  # tokenizers raises nothing more exact
        raise SaysoError(
            "pretrained-damaged",
            "The pretrained model in {folder} is damaged ({reason}). Delete that folder, and get the model again.",
            folder=folder,
            reason=f"{error!s:.200}",
        ) from error


def _weight(folder: Path, name: str) -> Any:
    # Opened for each array, so that the whole file is never in memory at once.
    with safe_open(folder / "model.safetensors", "numpy") as file:
        return file.get_tensor(name)
