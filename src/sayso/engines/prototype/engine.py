"""Predict from how a text's phrases match the categories' names, corrected by what the labels taught."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from safetensors import numpy as safetensors

from sayso.engines.interface import EngineOutput, Logits
from sayso.engines.prototype.names import NameMatcher
from sayso.engines.prototype.space import TextSpace
from sayso.engines.prototype.vectors import Encoders
from sayso.numerics import Floats, Ints, grouped_log_sum, grouped_softmax, log_sigmoid, log_softmax
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases

_WEIGHTS = "prototype-weights.safetensors"
_TEXTS_AT_ONCE = 256


@dataclass(frozen=True)
class PrototypeWeights:
    """Matrices have a last row for the bias."""

    topics: Floats  # from a smoothed vector to each question's presence or, in multi-class, to each class
    name_trust: Floats  # (questions,): the weight of the match with the name
    tone: Floats  # from a phrase's tone vector to each label of the scale
    context_tone: Floats  # the same from the mean of the text's phrases
    choice_bias: Floats  # (questions, choices)


@dataclass(frozen=True)
class PrototypeEngine:
    schema: Schema
    encoders: Encoders
    space: TextSpace
    matcher: NameMatcher | None  # None in multi-class, where the names are in the weights
    weights: PrototypeWeights

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        predict = self._classify if self.matcher is None else self._find_mentions
        return EngineOutput.joined([predict(part) for part in phrases.batches(_TEXTS_AT_ONCE)])

    def _classify(self, phrases: Phrases) -> EngineOutput:
        """The class comes from the whole text. Its phrases are read only to choose the evidence."""
        choice = self._class_logits(list(phrases.texts))
        by_phrase = choice[phrases.owners]
        if (several := np.flatnonzero(np.diff(phrases.bounds)[phrases.owners] > 1)).size:
            strings = phrases.trimmed_strings()
            by_phrase[several] = self._class_logits([strings[phrase] for phrase in several])
        always = np.zeros((len(choice), 1), dtype=np.float32)
        return EngineOutput(Logits(always, choice), always[phrases.owners], log_softmax(by_phrase))

    def _class_logits(self, texts: list[str]) -> Floats:
        return linear(self.space.smoothed(self.encoders.vectors(texts).sentences), self.weights.topics)[:, None]

    def _find_mentions(self, phrases: Phrases) -> EngineOutput:
        assert self.matcher
        vectors, bounds, weights = self.encoders.vectors(phrases.trimmed_strings()), phrases.bounds, self.weights
        smoothed, tones = self.space.smoothed(vectors.sentences), vectors.sentences[:, -1]
        presence = weights.name_trust * self.matcher.logits(self.space, vectors, smoothed, bounds)
        presence += linear(smoothed, weights.topics)
        phrase_choice = linear(tones, weights.tone)[:, None] + weights.choice_bias
        choice = np.add.reduceat(grouped_softmax(presence, bounds)[:, :, None] * phrase_choice, bounds[:-1])
        choice += linear(text_means(tones, bounds), weights.context_tone)[:, None]
        logits = Logits(grouped_log_sum(presence, bounds), choice)
        return EngineOutput(logits, log_sigmoid(presence), log_softmax(phrase_choice))

    def files(self) -> dict[str, bytes]:
        parts: list[Any] = [self.space, self.weights, *filter(None, [self.matcher])]
        arrays = {name: np.ascontiguousarray(array) for part in parts for name, array in vars(part).items()}
        arrays["landmarks"] = arrays["landmarks"].astype(np.float16)
        return {**self.encoders.files(), _WEIGHTS: safetensors.save(arrays)}

    @classmethod
    def from_files(cls, schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> Self:
        arrays = safetensors.load(files[_WEIGHTS])
        arrays["landmarks"] = arrays["landmarks"].astype(np.float32)

        def part(kind: Any) -> Any:
            return kind(*(arrays[field.name] for field in fields(kind)))

        matcher = None if schema.task is Task.MULTI_CLASS else part(NameMatcher)
        return cls(schema, Encoders.from_files(files, threads), part(TextSpace), matcher, part(PrototypeWeights))


def linear(vectors: Floats, weights: Floats) -> Floats:
    return vectors @ weights[:-1] + weights[-1]


def text_means(vectors: Floats, bounds: Ints) -> Floats:
    return np.add.reduceat(vectors, bounds[:-1]) / np.diff(bounds).astype(np.float32)[:, None]
