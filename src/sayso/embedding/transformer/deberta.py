"""DeBERTa-v3 as a graph. It is BERT, but for attention that sees how far apart two tokens are, not where they stand."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sayso.embedding.transformer.graph import RUNTIME, GraphBuilder
from sayso.numerics import Floats

# DeBERTa has a vector for each distance up to this, and no window is longer.
_REACH = 128
_VERSION_3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "position_buckets": 2 * _REACH,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
    "conv_kernel_size": None,
    "embedding_size": None,
}


def is_deberta(config: Mapping[str, Any]) -> bool:
    is_version_3 = all(config.get(key) == value for key, value in _VERSION_3.items())
    return is_version_3 and sorted(config["pos_att_type"] or ()) == ["c2p", "p2c"]


def deberta_graph(
    config: Mapping[str, Any],
    weight: Callable[[str], Floats],
    *head: Floats,
    ranges: Mapping[str, Floats] | None = None,
) -> bytes:
    """As `bert_graph`, with the names of a DebertaV2Model."""
    return _DebertaBuilder(config, weight, ranges).build(*head)


class _DebertaBuilder(GraphBuilder):
    def embeddings(self) -> str:
        return self.normalised(self.word_vectors(), "embeddings.LayerNorm")

    def attention(self, states: str, name: str) -> str:
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        scale = float((3 * width / heads) ** -0.5)
        projected = self.linear(states, *(f"{name}.{part}_proj" for part in ("query", "key", "value")))
        query, key, value = self.node("Split", projected, outputs=3, axis=2)

        def by_head(vectors: str, order: list[int]) -> str:
            [split] = self.node("Reshape", vectors, np.array([0, 0, heads, -1]))
            return self.node("Transpose", split, perm=order)[0]

        def distances(part: str) -> Floats:
            vectors = self._distance_vectors() @ self.weight(f"{name}.{part}.weight").T
            vectors += self.weight(f"{name}.{part}.bias")
            return scale * vectors.reshape(len(vectors), heads, -1).transpose(1, 0, 2)

        queries = by_head(query, [0, 2, 1, 3])
        [from_query] = self.node("MatMul", queries, distances("key_proj").transpose(0, 2, 1))
        [from_key] = self.node("MatMul", distances("query_proj"), by_head(key, [0, 2, 3, 1]))
        pairs = self._distances_of_pairs(queries)
        [bias] = self.node(
            "Add",
            *self.node("GatherElements", from_query, pairs, axis=3),
            *self.node("GatherElements", from_key, pairs, axis=2),
        )
        inputs = query, key, value, "", "", bias
        return self.node("MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=heads, scale=scale)[0]

    def _distance_vectors(self) -> Floats:
        vectors = self.weight("encoder.rel_embeddings.weight")[_REACH : 3 * _REACH]
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        standard = centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        return standard * self.weight("encoder.LayerNorm.weight") + self.weight("encoder.LayerNorm.bias")

    def _distances_of_pairs(self, queries: str) -> str:
        """For each text, head, query and key: the row of their distance among the distance vectors."""
        [shape] = self.node("Gather", *self.node("Shape", queries), np.array([0, 1, 2, 2]))
        [length] = self.node("Gather", shape, np.array(2))
        [places] = self.node("Range", np.array(0), length, np.array(1))
        [column] = self.node("Unsqueeze", *self.node("Add", places, np.array(_REACH)), np.array([1]))
        return self.node("Expand", *self.node("Sub", column, places), shape)[0]
