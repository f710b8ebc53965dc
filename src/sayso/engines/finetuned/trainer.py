import copy
import math
import time
from collections.abc import Sequence

import numpy as np
import torch

from sayso.embedding.transformer.graph import is_bert_like
from sayso.engines.finetuned.backbone import load_backbone
from sayso.engines.finetuned.engine import EncoderEngine
from sayso.engines.finetuned.examples import TrainingExample, epoch, row_examples, token_count
from sayso.engines.finetuned.export import export
from sayso.engines.finetuned.head import Head
from sayso.engines.finetuned.plan import EncoderRequest, choose_encoder, make_plan
from sayso.engines.finetuned.pruning import prune
from sayso.engines.finetuned.tuning import layers_of, tune
from sayso.engines.interface import Trainer
from sayso.errors import SaysoError
from sayso.numerics import Ints
from sayso.progress import ProgressCallback
from sayso.schema import Preset, Schema
from sayso.text.phrases import name_in_words

_SAMPLED_TOKENS = 40_000  # to start the head from, and to prune by
_BATCHES_FOR_RANGES = 8
# The rest of a time limit is for the linear engine, and for calibrating, measuring and saving.
_SHARE_OF_TIME = 0.75


class EncoderTrainer(Trainer):
    name = "encoder"
    libraries = ("torch", "transformers", "onnxruntime")

    def __init__(self, schema: Schema, texts: Sequence[str], targets: Ints, request: EncoderRequest) -> None:
        self._schema, self._seed, seconds = schema, request.seed, request.seconds
        self._deadline = None if seconds is None else time.monotonic() + _SHARE_OF_TIME * seconds
        self.description = request.encoder or choose_encoder(schema, texts, request.preset, seconds)
        self.was_hurried = self.description != (request.encoder or choose_encoder(schema, texts, request.preset, None))
        with torch.random.fork_rng():
            torch.manual_seed(request.seed)  # for any weights that the encoder's files lack
            self._backbone = load_backbone(self.description)
        model, self._rows = self._backbone.model, row_examples(self._backbone.tokenizer, texts, targets)
        if not is_bert_like(model.config.to_dict()):
            if request.preset is Preset.COMPACT:
                template = "The compact preset cannot shrink {name}. Choose a BERT or RoBERTa model as {@encoder}."
                raise SaysoError("encoder-unavailable", template, name=self.description)
            # An export that cannot work must fail now, not after the training.
            export(self._backbone, Head(schema, torch.eye(model.config.hidden_size)))
        if request.preset is Preset.COMPACT:
            prune(self._backbone, [example.ids for example in self._sample(self._rows, _SAMPLED_TOKENS)])
        weights = sum(one.numel() for layer in layers_of(model) for one in layer.parameters())
        self.plan = plan = make_plan(schema, len(texts), token_count(self._rows), weights, request)
        self._untuned = [copy.deepcopy(layer.state_dict()) for layer in layers_of(model) if plan.fold_count > 1]
        self.fit_work = plan.epochs * plan.seconds_an_epoch

    def fit(self, rows: Ints, report: ProgressCallback) -> EncoderEngine:
        for layer, weights in zip(layers_of(self._backbone.model), self._untuned, strict=False):
            layer.load_state_dict(weights)
        examples, plan, random = [self._rows[row] for row in rows], self.plan, np.random.default_rng(self._seed)
        passes, head = math.ceil(plan.epochs), self._first_head(examples)
        batches = [one for _ in range(passes) for one in epoch(examples, plan.batch_tokens, plan.join_share, random)]
        batches = batches[: math.ceil(len(batches) * plan.epochs / passes)]
        with torch.random.fork_rng():
            torch.manual_seed(self._seed)
            self.was_hurried |= not tune(self._backbone, head, batches, plan, self._deadline, report)
        sample = [example.ids for batch in batches[:_BATCHES_FOR_RANGES] for example in batch]
        return EncoderEngine(self._schema, export(self._backbone, head, sample), torch.get_num_threads())

    def _sample(self, examples: Sequence[TrainingExample], tokens: float) -> list[TrainingExample]:
        count = math.ceil(len(examples) * tokens / token_count(examples))
        return [examples[row] for row in np.random.default_rng(self._seed).permutation(len(examples))[:count]]

    def _first_head(self, examples: Sequence[TrainingExample]) -> Head:
        # Reading costs a third of what learning does, and a time limit is kept for learning.
        affordable = self._deadline and (self._deadline - time.monotonic()) / self.plan.seconds_an_epoch / 3
        sample = self._sample(examples, np.clip((affordable or 1) * token_count(self._rows), 2000, _SAMPLED_TOKENS))
        names = self._backbone.tokenizer.ids([name_in_words(name) for name in self._schema.topics])
        read = {
            index: (states.mean(dim=0), states[index % len(states)].clone())
            for index, states in self._backbone.frozen_states([*names, *(example.ids for example in sample)])
        }
        means, tokens = (torch.stack(own) for own in zip(*(read[index] for index in sorted(read)), strict=True))
        head = Head(self._schema, tokens)
        head.start(means[: len(names)], means[len(names) :], np.stack([example.targets for example in sample]))
        return head
