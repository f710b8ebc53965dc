"""A BERT-like encoder as ONNX Runtime's fused operators, with 8-bit weights.

On a short text, a general export spends most of its time between operators, and takes half a minute to make.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from sayso.embedding.transformer.runtime import FIXED_SCALES
from sayso.numerics import Floats

RUNTIME = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_ROWS_AT_ONCE = 10_000  # a copy of a multilingual vocabulary would take 400 MB
_COUNTS_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")


def is_bert_like(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", *_COUNTS_FROM_PADDING)
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def bert_graph(
    config: Mapping[str, Any],
    weight: Callable[[str], Floats],
    *head: Floats,
    ranges: Mapping[str, Floats] | None = None,
) -> bytes:
    """From rows of token ids, all of one length, to a vector for each token.

    `weight` gives an array by its name in a BertModel. `head` is a matrix and a bias to apply to each vector.
    `ranges` has the lowest and highest value of each input of each linear layer, by the layer's name. With them the
    8-bit scales are fixed, which is a little faster. Either way, the rows of a batch cannot sway each other.
    """
    return GraphBuilder(config, weight, ranges).build(*head)


class GraphBuilder:
    def __init__(
        self, config: Mapping[str, Any], weight: Callable[[str], Floats], ranges: Mapping[str, Floats] | None
    ) -> None:
        self.config, self.weight, self._ranges = config, weight, ranges
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [helper.make_tensor_value_info("ids", TensorProto.INT64, [None] * 2)], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
            ir_version=8,
            doc_string=FIXED_SCALES,
        )

    def build(self, *head: Floats) -> bytes:
        states = self.embeddings()
        for number in range(self.config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{number}")
        if head:
            [states] = self.node("Add", *self.node("MatMul", states, head[0]), head[1])
        self._model.graph.output.append(helper.make_tensor_value_info(states, TensorProto.FLOAT, [None] * 3))
        return self._model.SerializeToString()

    def node(self, operator: str, *inputs: str | NDArray[Any], outputs: int = 1, **attributes: Any) -> list[str]:
        nodes = self._model.graph.node
        names = [f"value{len(nodes)}_{number}" for number in range(outputs)]
        nodes.append(helper.make_node(operator, [self._named(one) for one in inputs], names, **attributes))
        return names

    def word_vectors(self) -> str:
        words, scales = _quantised(self.weight("embeddings.word_embeddings.weight"), 127)
        [rounded] = self.node("Cast", *self.node("Gather", words, "ids"), to=TensorProto.FLOAT)
        return self.node("Mul", rounded, *self.node("Gather", scales[:, None], "ids"))[0]

    def embeddings(self) -> str:
        first_position = self.config["pad_token_id"] + 1 if self.config["model_type"] in _COUNTS_FROM_PADDING else 0
        vectors, table = self.word_vectors(), self.weight("embeddings.position_embeddings.weight")[first_position:]
        table = table + self.weight("embeddings.token_type_embeddings.weight")[0]
        [positions] = self.node("Slice", table[None], np.zeros(2, dtype=np.int64), *self.node("Shape", "ids"))
        return self._add_and_normalise(vectors, positions, "embeddings.LayerNorm")

    def attention(self, states: str, name: str) -> str:
        projected = self.linear(states, *(f"{name}.{part}" for part in ("query", "key", "value")))
        parts = self.node("Split", projected, outputs=3, axis=2)
        return self.node("MultiHeadAttention", *parts, domain=RUNTIME, num_heads=self.config["num_attention_heads"])[0]

    def normalised(self, states: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("LayerNormalization", states, scale, bias, epsilon=self.config["layer_norm_eps"])[0]

    def linear(self, states: str, *names: str) -> str:
        weights, bias = (
            np.concatenate([self.weight(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        if not self._ranges:
            return self._linear_by_token(states, weights, bias)
        # A few inputs are far larger than the rest. As in SmoothQuant, the weights take over half of that.
        ranges = self._ranges[names[0]]
        smoothing = np.sqrt(np.abs(ranges).max(axis=0).clip(1e-2) / np.abs(weights).max(axis=0).clip(1e-5))
        smoothing = smoothing.clip(np.median(smoothing))
        low, high = (ranges / smoothing).min(initial=-1e-6), (ranges / smoothing).max(initial=1e-6)
        step = np.array((high - low) / 255, dtype=np.float32)
        zero = np.array(np.rint(-low / step), dtype=np.uint8)
        [steps] = self.node("QuantizeLinear", *self.node("Mul", states, 1 / smoothing), step, zero)
        rounded, scales = _quantised(weights * smoothing, _LARGEST_WEIGHT)
        return self.node("MatMulIntegerToFloat", steps, rounded.T, step, scales, zero, "", bias, domain=RUNTIME)[0]

    def _linear_by_token(self, states: str, weights: Floats, bias: Floats) -> str:
        """Each token has its own 8-bit scale. ONNX Runtime's dynamic operator would share one over the batch."""
        rounded, scales = _quantised(weights, _LARGEST_WEIGHT)
        step, zero = np.array(1 / 127, dtype=np.float32), np.array(128, dtype=np.uint8)
        [largest] = self.node("ReduceMax", *self.node("Abs", states), axes=[-1])
        [steps] = self.node("QuantizeLinear", *self.node("Div", states, largest), step, zero)
        [product] = self.node("MatMulIntegerToFloat", steps, rounded.T, step, scales, zero, domain=RUNTIME)
        return self.node("Add", *self.node("Mul", product, largest), bias)[0]

    def _layer(self, states: str, name: str) -> str:
        merged = self.linear(self.attention(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
        states = self._add_and_normalise(merged, states, f"{name}.attention.output.LayerNorm")
        [wide] = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self._add_and_normalise(self.linear(wide, f"{name}.output.dense"), states, f"{name}.output.LayerNorm")

    def _add_and_normalise(self, states: str, skipped: str, name: str) -> str:
        return self.normalised(self.node("Add", states, skipped)[0], name)

    def _named(self, value: str | NDArray[Any]) -> str:
        if isinstance(value, str):
            return value
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
        return constants[-1].name


def _quantised(rows: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / largest
    rounded = np.empty(rows.shape, dtype=np.int8)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        rounded[part] = np.rint(rows[part] / scales[part, None])
    return rounded, scales
