"""A fine-tuned encoder and its head, as the files that `EncoderEngine` runs."""

import copy
import logging
import os
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from sayso.embedding.transformer.graph import bert_graph, is_bert_like
from sayso.embedding.transformer.tokenizer import WINDOW
from sayso.engines.arrays import array_bytes
from sayso.engines.finetuned.backbone import Backbone
from sayso.engines.finetuned.engine import file_names
from sayso.engines.finetuned.head import Head
from sayso.errors import SaysoError
from sayso.numerics import Floats, Ints


def export(backbone: Backbone, head: Head, sample: Sequence[Ints] = ()) -> dict[str, bytes]:
    """`sample` holds texts like those to come, whose values set the 8-bit scales."""
    config, weights = backbone.model.config.to_dict(), backbone.model.state_dict()
    if is_bert_like(config):
        ranges = _input_ranges(backbone, sample) if sample else None
        graph = bert_graph(config, lambda name: weights[name].cpu().numpy(), *head.as_linear_map(), ranges=ranges)
    else:
        graph = _traced_graph(backbone.model, *head.as_linear_map())
    contents = graph, backbone.tokenizer.json.encode(), array_bytes(head.choice_bias.detach().cpu().numpy())
    return dict(zip(file_names("encoder"), contents, strict=True))


def _input_ranges(backbone: Backbone, sample: Sequence[Ints]) -> dict[str, Floats]:
    extremes: dict[str, list[torch.Tensor]] = defaultdict(list)
    backbone.watch_linear_layers(sample, lambda name, inputs: extremes[name].extend(inputs.float().aminmax(dim=0)))
    return {name: torch.stack(torch.stack(own).aminmax(dim=0)).cpu().numpy() for name, own in extremes.items()}


class _TokenClassifier(torch.nn.Module):
    def __init__(self, encoder: Any, weights: Floats, bias: Floats) -> None:
        super().__init__()
        self.encoder = copy.deepcopy(encoder).cpu()
        self.weights, self.bias = torch.from_numpy(weights), torch.from_numpy(bias)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=ids).last_hidden_state @ self.weights + self.bias


def _traced_graph(model: Any, head_weights: Floats, head_bias: Floats) -> bytes:
    """Any architecture that torch can trace."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    length = torch.export.Dim("tokens", min=1, max=2 * WINDOW)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder) / "graph.onnx"
        try:
            traced = torch.onnx.export(
                _TokenClassifier(model, head_weights, head_bias).eval(),
                (torch.arange(5, 12)[None],),
                input_names=["ids"],
                output_names=["token_logits"],
                dynamic_shapes=[{1: length}],
                verbose=False,
            )
        except torch.onnx.OnnxExporterError as error:
            template = "An encoder of type {kind} cannot be exported to ONNX. Choose a BERT-like one."
            raise SaysoError("encoder-unavailable", template, kind=model.config.model_type) from error
        assert traced is not None
        graph = traced.model_proto
        del graph.graph.value_info[:]
        for node in graph.graph.node:
            del node.metadata_props[:]  # stack traces, with the paths of this machine
        quantize_dynamic(graph, path, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)
        return path.read_bytes()
