"""From token vectors to answers. Each question attends to the tokens that speak of it.

Each token has logits for whether each question applies, and for the choice. The choice weights are the same for all
questions, so what "awful" means is learnt from every category at once, and cost does not grow with their number.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from sayso.engines.finetuned.examples import TrainingExample, applies
from sayso.engines.interface import UNKNOWN, choice_count
from sayso.numerics import Floats, Ints
from sayso.schema import Schema, Task

_RIGHT_HALF_WEIGHT = 0.3
_DISTANCE_WEIGHT = 0.3
# How far each part of the head starts toward a topic. Most is left to learn: a head that is first fitted to the
# frozen encoder ends four points worse.
_START = {"attention": 0.5, "presence": 0.2, "class": 1.0}
_EXAMPLES_LIKE_A_NAME = 5  # so many examples show a topic as well as its name does


class Head(nn.Module):
    centre: Tensor
    distances: Tensor

    def __init__(self, schema: Schema, sample: Tensor) -> None:
        """`sample` holds token vectors. Encoders differ in their centre and spread, and one recipe must suit all."""
        super().__init__()
        self._task = schema.task
        questions, choices, width = len(schema.questions), choice_count(schema), sample.shape[1]
        self.register_buffer("centre", sample.mean(dim=0))
        self._spread = float((sample - self.centre).std()) + 1e-6
        self.attention = nn.Parameter(torch.zeros(width, questions))
        self.presence = nn.Parameter(torch.zeros(width, questions))
        self.choice = nn.Parameter(torch.zeros(width, choices))
        self.presence_bias = nn.Parameter(torch.zeros(questions))
        self.choice_bias = nn.Parameter(torch.zeros(questions, choices))
        values = torch.tensor(list(schema.scale.values())) if schema.scale else torch.zeros(choices)
        self.register_buffer("distances", (values[:, None] - values).abs() / max(float(values.std(correction=0)), 1e-9))
        self.to(sample.device)

    def loss(self, states: Sequence[Tensor], examples: Sequence[TrainingExample]) -> Tensor:
        tokens = self._standard(pad_sequence(list(states), batch_first=True))
        place = torch.arange(tokens.shape[1], device=tokens.device)
        padding = place >= self._tensor([len(one) for one in states])[:, None]
        attention = (tokens @ self.attention).masked_fill(padding[:, :, None], -torch.inf).softmax(dim=1)
        presence = (attention * (tokens @ self.presence)).sum(dim=1)
        choice = attention.mT @ (tokens @ self.choice)
        loss = self._answer_loss(presence, choice, np.stack([example.targets for example in examples]))

        if pairs := [index for index, example in enumerate(examples) if example.side is not None]:
            in_second = place >= self._tensor([examples[index].second_start for index in pairs])[:, None]
            on_second = (attention[pairs] * in_second[:, :, None]).sum(dim=1)
            side = self._tensor([examples[index].side for index in pairs])
            on_right_half = torch.where(side > 0, on_second, 1 - on_second)[side != 0]
            loss = loss - _RIGHT_HALF_WEIGHT * on_right_half.clamp(min=1e-6).log().sum()
        return loss

    @torch.no_grad()
    def start(self, names: Tensor, texts: Tensor, targets: Ints) -> None:
        """Point each topic at its name and its examples. `names` and `texts` are mean vectors of the frozen encoder."""
        is_class = self._task is Task.MULTI_CLASS
        members = self._tensor(targets == np.arange(len(names)) if is_class else applies(targets)).float()
        counts = members.sum(dim=0)
        by_name = functional.normalize(names - (names if len(names) > 1 else texts).mean(dim=0))
        by_example = functional.normalize(members.T @ (texts - texts.mean(dim=0)))
        topics = functional.normalize(by_name + (2 * counts / (counts + _EXAMPLES_LIKE_A_NAME))[:, None] * by_example).T
        if is_class:
            self.choice.copy_(_START["class"] * topics)
        else:
            self.attention.copy_(_START["attention"] * topics)
            self.presence.copy_(_START["presence"] * topics)
            self.presence_bias.copy_(((counts + 1) / (self._tensor(targets != UNKNOWN).sum(dim=0) + 2)).logit())

    def as_linear_map(self) -> tuple[Floats, Floats]:
        """One linear map from a token's vector to its attention, presence and choice, in that order."""
        with torch.no_grad():
            weights = torch.cat([self.attention, self.presence, self.choice], dim=1) / self._spread
            bias = -self.centre @ weights
            bias[len(self.presence_bias) : 2 * len(self.presence_bias)] += self.presence_bias
        return weights.cpu().numpy(), bias.cpu().numpy()

    def _answer_loss(self, presence: Tensor, choice: Tensor, targets: Ints) -> Tensor:
        texts, questions = np.nonzero(targets >= 0)
        chosen = self._tensor(targets[texts, questions]).long()
        logits = choice[texts, questions] + self.choice_bias[questions]
        loss = functional.cross_entropy(logits, chosen, reduction="sum")
        # On a numeric scale, 2 for 1 is a smaller mistake than 2 for -2.
        loss = loss + _DISTANCE_WEIGHT * (logits.softmax(dim=1) * self.distances[chosen]).sum()
        if self._task is Task.MULTI_CLASS:
            return loss
        present, known = self._tensor(applies(targets)).float(), self._tensor(targets != UNKNOWN).float()
        logits = presence + self.presence_bias
        return loss + functional.binary_cross_entropy_with_logits(logits, present, known, reduction="sum")

    def _standard(self, states: Tensor) -> Tensor:
        return (states - self.centre) / self._spread

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.centre.device)
