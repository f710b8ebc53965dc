"""Gradient descent on an encoder and its head."""

import time
from collections.abc import Sequence

import torch

from sayso.engines.finetuned.backbone import Backbone
from sayso.engines.finetuned.examples import TrainingExample
from sayso.engines.finetuned.head import Head
from sayso.engines.finetuned.plan import Plan
from sayso.progress import ProgressCallback

_HEAD_RATE = 1e-3
_WARM_UP = 0.08
# Lower layers hold what all tasks share, and move less.
_LOWEST_LAYER_SHARE = 0.5


def layers_of(model: torch.nn.Module) -> list[torch.nn.Module]:
    stacks = [module for module in model.modules() if isinstance(module, torch.nn.ModuleList)]
    return list(max(stacks, key=lambda stack: sum(map(torch.numel, stack.parameters())), default=[model]))


def tune(
    backbone: Backbone,
    head: Head,
    batches: Sequence[Sequence[TrainingExample]],
    plan: Plan,
    deadline: float | None,
    report: ProgressCallback,
) -> bool:
    """One rise and fall of the learning rate. Short of time, it falls sooner and batches are left: that gives False."""
    # The word embeddings and the lowest layers do not learn, which saves most of their cost.
    layers = layers_of(backbone.model.requires_grad_(False))
    layers = [layer.requires_grad_(True).train() for layer in layers[int(plan.frozen_share * len(layers)) :]]
    rates = [_HEAD_RATE, *(plan.rate * torch.linspace(1, _LOWEST_LAYER_SHARE, len(layers))).tolist()[::-1]]
    groups = [{"params": list(part.parameters())} for part in (head, *layers)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
    started, usual_size = time.monotonic(), sum(map(len, batches)) / len(batches)
    for number, batch in enumerate(batches):
        done = (number + 0.5) / len(batches)
        if deadline is not None:
            if time.monotonic() >= deadline:
                return False
            done = max(done, (time.monotonic() - started) / (deadline - started))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * max(min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)), 0)
        (head.loss(backbone.states([example.ids for example in batch]), batch) / usual_size).backward()
        gradients = [one.grad.view(-1) for group in groups for one in group["params"] if one.grad is not None]
        # Clipping, done inside the fused step so that it costs no pass of its own over the weights.
        size = torch.stack([torch.dot(one, one) for one in gradients]).sum().sqrt()
        optimiser.grad_scale = size.clamp(min=1.0)  # type: ignore[attr-defined]
        optimiser.step()
        optimiser.zero_grad()
        report(done)
    return True
