"""Vectors for texts, such that texts of like meaning lie close together."""

from collections.abc import Sequence
from functools import cache
from typing import Self

import numpy as np

from sayso.embedding.download import HubModel
from sayso.embedding.transformer.frozen import FrozenTransformer
from sayso.numerics import Floats, unit
from sayso.progress import ProgressCallback
from sayso.text.scripts import is_english

ENGLISH = HubModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
# The first is better at what a phrase is about, and this one at its tone.
ENGLISH_TONE = HubModel("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52")
MULTILINGUAL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


class Embedder:
    def __init__(self, transformer: FrozenTransformer) -> None:
        self.transformer = transformer

    @classmethod
    def of(cls, model: HubModel) -> Self:
        return cls(_loaded(model))

    @classmethod
    def for_texts(cls, texts: Sequence[str]) -> Self:
        """The English model, or the multilingual one if the texts need it."""
        return cls.of(ENGLISH if is_english(texts) else MULTILINGUAL)

    def embed(self, texts: Sequence[str], report: ProgressCallback | None = None) -> Floats:
        """A row of length 1 for each text. Only a text's first hundred words or so are read."""
        if not len(texts):
            return self.embed([""])[:0]
        return unit(np.stack([tokens.mean(axis=0) for tokens in self.transformer.token_vectors(texts, report)]))


@cache
def _loaded(model: HubModel) -> FrozenTransformer:
    from sayso.embedding.checkpoint import load_checkpoint

    return load_checkpoint(model)
