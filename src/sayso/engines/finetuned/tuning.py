"""Gradient descent on an encoder and its head."""

import time
from collections.abc import Sequence

import torch

from sayso.engines.finetuned.backbone import Backbone
from sayso.engines.finetuned.examples import TrainingExample
from sayso.engines.finetuned.head import Head
from sayso.progress import ProgressCallback

_HEAD_RATE = 1e-3
_WARM_UP = 0.08
# Lower layers hold what all tasks share, and move less.
_LOWEST_LAYER_SHARE = 0.5


def layers_of(model: torch.nn.Module) -> list[torch.nn.Module]:
    stacks = [module for module in model.modules() if isinstance(module, torch.nn.ModuleList)]
    return list(max(stacks, key=lambda stack: sum(map(torch.numel, stack.parameters())), default=[model]))


def unfreeze(model: torch.nn.Module, frozen_share: float) -> list[torch.nn.Module]:
    """The layers that will learn. The word embeddings and the lowest layers do not, which saves most of their cost."""
    model.requires_grad_(False)
    layers = layers_of(model)
    return [layer.requires_grad_(True) for layer in layers[int(frozen_share * len(layers)) :]]


class Tuner:
    def __init__(self, backbone: Backbone, layers: Sequence[torch.nn.Module], head: Head, rate: float) -> None:
        self._backbone, self._layers, self.head = backbone, layers, head
        self.was_hurried = False
        shares = torch.linspace(1, _LOWEST_LAYER_SHARE, len(layers)).tolist()[::-1]
        self._rates = [_HEAD_RATE, *(rate * share for share in shares)]
        groups = [{"params": list(part.parameters())} for part in (head, *layers)]
        self.weights = [one for group in groups for one in group["params"]]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)

    def run(
        self,
        batches: Sequence[Sequence[TrainingExample]],
        strength: float,
        deadline: float | None,
        report: ProgressCallback,
    ) -> None:
        """One rise and fall of the learning rate. Short of time, it falls sooner and the last batches are left."""
        started = time.monotonic()
        usual_size = sum(map(len, batches)) / len(batches)
        for layer in self._layers:
            layer.train()
        for number, batch in enumerate(batches):
            done = (number + 0.5) / len(batches)
            if deadline is not None:
                done = max(done, (time.monotonic() - started) / max(deadline - started, 1e-9))
                if time.monotonic() >= deadline:
                    self.was_hurried = True
                    break
            for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
                group["lr"] = strength * rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            states = self._backbone.states([example.ids for example in batch])
            (self.head.loss(states, batch) / usual_size).backward()
            self._step()
            report(done)
        self._backbone.model.eval()

    def _step(self) -> None:
        gradients = [one.grad for one in self.weights]
        size = torch.stack([torch.dot(one.view(-1), one.view(-1)) for one in gradients if one is not None]).sum().sqrt()
        # Clipping, done inside the fused step so that it costs no pass of its own over the weights.
        self._optimiser.grad_scale = size.clamp(min=1.0)  # type: ignore[attr-defined]
        self._optimiser.step()
        self._optimiser.zero_grad()
