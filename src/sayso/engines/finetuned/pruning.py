"""Make a pretrained encoder cheaper to run before it is tuned: fewer layers, and narrower ones.

Half of a layer's time goes to its wide feed-forward part. On texts of one kind, many of those neurons are silent or
say what others say. On validation rows, six narrow layers did a point better than four whole ones, even when a
larger model taught those.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.linalg.lapack import dpstrf

from sayso.engines.finetuned.backbone import Backbone
from sayso.numerics import Ints

_LAYERS = 6
_WIDTH_SHARE = 0.42
_RIDGE = 1e-2


def prune(backbone: Backbone, sample: Sequence[Ints]) -> None:
    """For a BERT-like encoder. `sample` holds texts like those to come."""
    config, layers = backbone.model.config, backbone.model.encoder.layer
    del layers[_LAYERS:]
    config.num_hidden_layers = len(layers)
    config.intermediate_size = width = int(_WIDTH_SHARE * config.intermediate_size) // 16 * 16
    # A column of ones makes the bias one more neuron.
    products = {f"encoder.layer.{number}.output.dense": torch.zeros(()) for number in range(len(layers))}

    def record(name: str, inputs: torch.Tensor) -> None:
        if name in products:
            inputs = torch.nn.functional.pad(inputs, (0, 1), value=1)
            products[name] = products[name] + (inputs.T @ inputs).float().cpu()

    backbone.watch_linear_layers(sample, record)
    for layer, product in zip(layers, products.values(), strict=True):
        _narrow(layer.intermediate.dense, layer.output.dense, product.double(), width)


def _narrow(widening: torch.nn.Linear, narrowing: torch.nn.Linear, product: torch.Tensor, width: int) -> None:
    """Keep the neurons that best account for the output, and let them stand in for the rest by least squares."""
    weights = torch.cat([narrowing.weight, narrowing.bias[:, None]], dim=1).detach().cpu().double()
    product = product + torch.diag(_RIDGE * product.diagonal() + 1e-3 * product.diagonal().median() + 1e-6)
    influence = weights[:, :-1].norm(dim=0)
    # Pivoting takes, again and again, the neuron that those already taken explain least.
    order = dpstrf((influence[:, None] * product[:-1, :-1] * influence).numpy())[1] - 1
    kept = torch.from_numpy(np.r_[np.sort(order[:width]), len(order)]).long()
    fitted = torch.linalg.solve(product[kept][:, kept], product[kept] @ weights.T).T.to(narrowing.weight)
    widening.weight.data, widening.bias.data = widening.weight.data[kept[:-1]], widening.bias.data[kept[:-1]]
    narrowing.weight.data, narrowing.bias.data = fitted[:, :-1].contiguous(), fitted[:, -1].contiguous()
