from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.arrays import array_bytes, read_array
from sayso.engines.interface import EngineOutput, Logits, choice_count
from sayso.engines.ngram.features import Features, NgramVocabulary, count_ngrams
from sayso.numerics import Floats, Ints, grouped_softmax, log_sigmoid, log_softmax
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases

# How much the single best phrase counts towards presence. A long review buries a short remark.
_BEST_PHRASE_SHARE = 0.35
# How much the phrases about a category count towards its sentiment, against the text as a whole.
FOCUS_SHARE = 0.6
_KNOWN = "ngram-known.npy"


def focus_of(phrase_presence: Floats, bounds: Ints) -> Floats:
    """The share of each question's attention that falls on each phrase of a text."""
    return grouped_softmax(phrase_presence, bounds)


@dataclass(frozen=True)
class NgramEngine:
    """Weights have a row per n-gram, and a last row for the bias."""

    schema: Schema
    vocabulary: NgramVocabulary
    presence: Floats  # a column per question
    choice: Floats  # a column per question and choice
    known: Floats | None  # for each n-gram, from 0 (in no training text) toward 1. Model format 1 lacks it.

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        return self.logits_of_features(self.vocabulary.features(count_ngrams(phrases), phrases.bounds))

    def logits_of_features(self, features: Features) -> EngineOutput:
        starts = features.bounds[:-1]
        shape = (-1, len(self.schema.questions), choice_count(self.schema))
        text_presence, phrase_presence = _apply(features, self.presence)
        choice, phrase_choice = (logits.reshape(shape) for logits in _apply(features, self.choice))
        best_phrase = np.maximum.reduceat(phrase_presence, starts)
        presence = (1 - _BEST_PHRASE_SHARE) * text_presence + _BEST_PHRASE_SHARE * best_phrase
        if self.schema.task is Task.REVIEW:
            focus = focus_of(phrase_presence, features.bounds)[:, :, None]
            choice = (1 - FOCUS_SHARE) * choice + FOCUS_SHARE * np.add.reduceat(focus * phrase_choice, starts)
        familiarity = None if self.known is None else features.texts.power(2) @ self.known
        return EngineOutput(
            Logits(presence, choice), log_sigmoid(phrase_presence), log_softmax(phrase_choice), familiarity
        )

    def files(self) -> dict[str, bytes]:
        return {
            "ngram-buckets.npy": array_bytes(self.vocabulary.buckets),
            "ngram-idf.npy": array_bytes(self.vocabulary.idf),
            "ngram-presence.npy": array_bytes(self.presence.astype(np.float16)),
            "ngram-choice.npy": array_bytes(self.choice.astype(np.float16)),
        } | ({} if self.known is None else {_KNOWN: array_bytes(self.known.astype(np.float16))})

    @classmethod
    def from_files(cls, schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> Self:
        buckets = read_array(files["ngram-buckets.npy"], np.int32)
        idf = read_array(files["ngram-idf.npy"], np.float32, buckets.shape)
        rows, questions = len(buckets) + 1, len(schema.questions)
        presence = read_array(files["ngram-presence.npy"], np.float16, (rows, questions))
        choice = read_array(files["ngram-choice.npy"], np.float16, (rows, questions * choice_count(schema)))
        known = read_array(files[_KNOWN], np.float16, buckets.shape).astype(np.float32) if _KNOWN in files else None
        return cls(schema, NgramVocabulary(buckets, idf), presence.astype(np.float32), choice.astype(np.float32), known)


def _apply(features: Features, weights: Floats) -> tuple[Floats, Floats]:
    return features.texts @ weights[:-1] + weights[-1], features.phrases @ weights[:-1] + weights[-1]
