"""A BERT-like encoder as ONNX Runtime's fused operators, with 8-bit weights.

On a short text, a general export spends most of its time between operators, and takes half a minute to make.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from sayso.engines.interface import Floats

_RUNTIME = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_ROWS_AT_ONCE = 10_000  # a copy of a multilingual vocabulary would take 400 MB
_COUNTS_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")


def is_bert_like(config: Any) -> bool:
    return (
        config.model_type in ("bert", *_COUNTS_FROM_PADDING)
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not config.is_decoder
    )


def bert_graph(model: Any, head_weights: Floats, head_bias: Floats) -> bytes:
    graph = _Graph()
    states = _embedded(graph, model)
    for layer in model.encoder.layer:
        own, merge = layer.attention.self, layer.attention.output
        parts = graph.node("Split", graph.linear(states, own.query, own.key, own.value), outputs=3, axis=2)
        [attended] = graph.node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=own.num_attention_heads)
        states = graph.add_and_normalise(graph.linear(attended, merge.dense), states, merge.LayerNorm)
        [wide] = graph.node("Gelu", graph.linear(states, layer.intermediate.dense), domain=_RUNTIME)
        states = graph.add_and_normalise(graph.linear(wide, layer.output.dense), states, layer.output.LayerNorm)
    [votes] = graph.node("Add", *graph.node("MatMul", states, head_weights), head_bias)
    return graph.serialised(votes)


def _embedded(graph: "_Graph", model: Any) -> str:
    tables = model.embeddings
    words, scales = _quantised(_array(tables.word_embeddings.weight), 127)
    [rounded] = graph.node("Cast", *graph.node("Gather", words, "ids"), to=TensorProto.FLOAT)
    [vectors] = graph.node("Mul", rounded, *graph.node("Gather", scales[:, None], "ids"))

    first = model.config.pad_token_id + 1 if model.config.model_type in _COUNTS_FROM_PADDING else 0
    table = _array(tables.position_embeddings.weight[first:] + tables.token_type_embeddings.weight[0])
    [positions] = graph.node("Slice", table[None], np.zeros(2, dtype=np.int64), *graph.node("Shape", "ids"))
    return graph.add_and_normalise(vectors, positions, tables.LayerNorm)


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], outputs: int = 1, **attributes: Any) -> list[str]:
        names = [f"value{len(self._nodes)}_{number}" for number in range(outputs)]
        self._nodes.append(helper.make_node(operator, [self._named(one) for one in inputs], names, **attributes))
        return names

    def linear(self, states: str, *layers: Any) -> str:
        weights, scales = _quantised(np.concatenate([_array(layer.weight) for layer in layers]), _LARGEST_WEIGHT)
        bias = np.concatenate([_array(layer.bias) for layer in layers])
        return self.node("DynamicQuantizeMatMul", states, weights.T, scales, "", bias, domain=_RUNTIME)[0]

    def add_and_normalise(self, states: str, skipped: str, norm: Any) -> str:
        [total] = self.node("Add", states, skipped)
        return self.node("LayerNormalization", total, _array(norm.weight), _array(norm.bias), epsilon=norm.eps)[0]

    def serialised(self, result: str) -> bytes:
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [result], ["votes"])],
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info("votes", TensorProto.FLOAT, [1, "tokens", None])],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _named(self, value: str | NDArray[Any]) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name


def _array(tensor: Any) -> Floats:
    return tensor.detach().cpu().numpy()


def _quantised(rows: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / largest
    rounded = np.empty(rows.shape, dtype=np.int8)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        rounded[part] = np.rint(rows[part] / scales[part, None])
    return rounded, scales
