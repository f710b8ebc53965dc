import copy
import math
import time
from collections.abc import Sequence

import numpy as np
import torch

from sayso.embedding.transformer.graph import is_bert_like
from sayso.engines.finetuned.backbone import load_backbone
from sayso.engines.finetuned.engine import EncoderEngine
from sayso.engines.finetuned.examples import TrainingExample, epoch, name_examples, row_examples, token_count
from sayso.engines.finetuned.export import export, needs_tracing
from sayso.engines.finetuned.head import Head
from sayso.engines.finetuned.plan import EncoderRequest, choose_encoder, make_plan
from sayso.engines.finetuned.pruning import prune
from sayso.engines.finetuned.tuning import Tuner, layers_of, unfreeze
from sayso.engines.interface import Trainer
from sayso.errors import SaysoError
from sayso.numerics import Ints
from sayso.progress import ProgressCallback, part_of
from sayso.schema import Preset, Schema

_MOST_PROBE_TOKENS = 160_000
_MOST_PRUNING_TOKENS = 40_000
_PROBE_COST = 0.35  # of an epoch over the same tokens
# The last pass is over the validation rows and twice as many others, gently, so that the calibration still holds.
_REPLAYED = 2
_LAST_STRENGTH = 0.3
_EPOCHS_AFTER_FOLDS = 2.0
_STRENGTH_AFTER_FOLDS = 0.6
_BATCHES_FOR_RANGES = 8
# The rest of a time limit is for the linear engine, and for calibrating, measuring and saving.
_SHARE_OF_TIME = 0.75


class EncoderTrainer(Trainer):
    libraries = ("torch", "transformers", "onnxruntime")

    def __init__(
        self, schema: Schema, texts: Sequence[str], targets: Ints, request: EncoderRequest, name: str = "encoder"
    ) -> None:
        self.name, seed, seconds = name, request.seed, request.seconds
        self._deadline = None if seconds is None else time.monotonic() + _SHARE_OF_TIME * seconds
        self._schema, self._seed = schema, seed
        self.description = request.encoder or choose_encoder(schema, texts, request.preset, seconds)
        unhurried = request.encoder or choose_encoder(schema, texts, request.preset, None)
        self.was_hurried = self.description != unhurried
        with torch.random.fork_rng():
            torch.manual_seed(seed)  # for any weights that the encoder's files lack
            self._backbone = load_backbone(self.description)
        model, tokenizer = self._backbone.model, self._backbone.tokenizer
        # An export that cannot work must fail now, not after the training.
        if needs_tracing(model.config.to_dict()):
            export(self._backbone, Head(schema, torch.eye(model.config.hidden_size)))

        self._rows, self._names = row_examples(tokenizer, texts, targets), name_examples(tokenizer, schema)
        if request.preset is Preset.COMPACT:
            self._prune()
        weights = sum(one.numel() for layer in layers_of(model) for one in layer.parameters())
        self.plan = plan = make_plan(schema, len(texts), token_count(self._rows), weights, request)
        self._layers = unfreeze(model, plan.frozen_share)
        self._untuned = [copy.deepcopy(layer.state_dict()) for layer in self._layers] if plan.fold_count > 1 else []
        self._frozen: dict[int, torch.Tensor] = {}
        self._last_fit: tuple[Tuner, Ints] | None = None
        self._fold_weights: list[list[torch.Tensor]] = []

        self._probe_share = min(1.0, _MOST_PROBE_TOKENS / (6 if request.from_guesses else 1) / token_count(self._rows))
        self._probe_work = _PROBE_COST * self._probe_share * plan.seconds_an_epoch
        if plan.fold_count > 1:
            epochs = plan.epochs * (1 - 1 / plan.fold_count), _EPOCHS_AFTER_FOLDS
        else:
            epochs = 0.9 * plan.epochs, 0.1 * (1 + _REPLAYED)
        self.fit_work, self.refit_work = (count * plan.seconds_an_epoch for count in epochs)
        self.fit_work += self._probe_work / plan.fold_count
        self._work_left = plan.fold_count * self.fit_work + self.refit_work

    def fit(self, rows: Ints, report: ProgressCallback) -> EncoderEngine:
        return self._fit(rows, self._deadline_for(self.fit_work), report)

    def refit(self, report: ProgressCallback) -> EncoderEngine:
        """Goes on gently from what was fitted, so that the calibration still holds."""
        everything, deadline = np.arange(len(self._rows)), self._deadline_for(self.refit_work)
        if self._last_fit is None:
            return self._fit(everything, deadline, report)
        tuner, learnt = self._last_fit
        if self._fold_weights:
            # The folds started alike, so the mean of their weights works as their vote would.
            _set_weights(tuner.weights, [torch.stack(own).mean(dim=0) for own in zip(*self._fold_weights, strict=True)])
            return self._tune(tuner, self._rows, _EPOCHS_AFTER_FOLDS, _STRENGTH_AFTER_FOLDS, deadline, report)
        new = np.setdiff1d(everything, learnt)
        replayed = np.random.default_rng(self._seed).permutation(learnt)[: _REPLAYED * len(new)]
        examples = [self._rows[row] for row in (*new, *replayed)]
        return self._tune(tuner, examples, 1, _LAST_STRENGTH, deadline, report)

    def _prune(self) -> None:
        if not is_bert_like(self._backbone.model.config.to_dict()):
            template = "The compact preset cannot shrink {name}. Choose a BERT or RoBERTa model as {@encoder}."
            raise SaysoError("encoder-unavailable", template, name=self.description)
        share = min(1.0, _MOST_PRUNING_TOKENS / token_count(self._rows))
        sample = np.random.default_rng(self._seed).permutation(len(self._rows))[: math.ceil(share * len(self._rows))]
        prune(self._backbone, [self._rows[row].ids for row in sample])

    def _fit(self, rows: Ints, deadline: float | None, report: ProgressCallback) -> EncoderEngine:
        for layer, weights in zip(self._layers, self._untuned, strict=False):
            layer.load_state_dict(weights)
        probing = 0.0 if self._frozen else self._probe_work / self.fit_work
        if not self._frozen:
            self._read_frozen(deadline, part_of(report, 0, probing))
        tuner = Tuner(self._backbone, self._layers, self._probed_head(rows), self.plan.rate)
        self._last_fit = tuner, rows
        examples = [*(self._rows[row] for row in rows), *self._names]
        engine = self._tune(tuner, examples, self.plan.epochs, 1.0, deadline, part_of(report, probing, 1 - probing))
        if self.plan.fold_count > 1:
            self._fold_weights.append([one.detach().clone() for one in tuner.weights])
        return engine

    def _read_frozen(self, deadline: float | None, report: ProgressCallback) -> None:
        """For the names and a sample of the rows: the mean of their token vectors, and one of those vectors."""
        sample = np.random.default_rng(self._seed).permutation(len(self._rows))
        sample = np.r_[np.arange(-len(self._names), 0), sample[: math.ceil(self._probe_share * len(sample))]]
        examples = [*self._rows, *self._names]
        stop = deadline and (deadline + time.monotonic()) / 2
        parts = np.array_split(sample, math.ceil(self._probe_share * token_count(self._rows) / 8000))
        for number, part in enumerate(parts, 1):
            for index, states in self._backbone.frozen_states([examples[row].ids for row in part]):
                self._frozen[part[index]] = torch.stack([states.mean(dim=0), states[index % len(states)]])
            report(number / len(parts))
            if stop and time.monotonic() > stop:
                break

    def _probed_head(self, rows: Ints) -> Head:
        examples = [*self._rows, *self._names]
        probed = [row for row in (*range(-len(self._names), 0), *rows) if row in self._frozen]
        head = Head(self._schema, torch.stack([vectors[1] for vectors in self._frozen.values()]))
        if probed:
            means = torch.stack([self._frozen[row][0] for row in probed])
            head.probe(means, np.stack([examples[row].targets for row in probed]))
        return head

    def _tune(
        self,
        tuner: Tuner,
        examples: list[TrainingExample],
        epochs: float,
        strength: float,
        deadline: float | None,
        report: ProgressCallback,
    ) -> EncoderEngine:
        random, passes = np.random.default_rng(self._seed), math.ceil(epochs)
        batches = [
            batch
            for _ in range(passes)
            for batch in epoch(examples, self.plan.batch_tokens, self.plan.join_share, random)
        ]
        with torch.random.fork_rng():
            torch.manual_seed(self._seed)
            tuner.run(batches[: math.ceil(len(batches) * epochs / passes)], strength, deadline, report)
        self.was_hurried |= tuner.was_hurried
        sample = [example.ids for batch in batches[:_BATCHES_FOR_RANGES] for example in batch]
        files = export(self._backbone, tuner.head, sample, self.name)
        return EncoderEngine(self._schema, files, torch.get_num_threads(), self.name)

    def _deadline_for(self, work: float) -> float | None:
        """This step's share of the time that is left."""
        share, self._work_left = work / max(self._work_left, work), self._work_left - work
        return self._deadline and time.monotonic() + share * (self._deadline - time.monotonic())


def _set_weights(weights: Sequence[torch.Tensor], values: Sequence[torch.Tensor]) -> None:
    with torch.no_grad():
        for weight, value in zip(weights, values, strict=True):
            weight.copy_(value)
