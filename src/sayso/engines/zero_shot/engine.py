"""Predict from how a text's phrases match the categories' names, corrected by what the labels taught."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from safetensors import numpy as safetensors

from sayso.embedding.embedder import Embedder
from sayso.embedding.index import SHORT_TEXT, PhraseIndex
from sayso.embedding.neighbours import Smoother, Space
from sayso.embedding.words import Words
from sayso.engines.interface import EngineOutput, Logits
from sayso.groups.rules import NEVER, Rules, attention, text_logits
from sayso.numerics import Floats, linear, log_sigmoid, log_softmax, unit
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases
from sayso.text.writing import own_words

NAME = "zero-shot"
_WORD_WEIGHT = 0.8
_MOST_WORDS_KEPT = 20_000
_WEIGHTS = f"{NAME}-weights.safetensors"


@dataclass(frozen=True)
class ZeroShotWeights:
    """Matrices over a vector have a last row for the bias."""

    mean: Floats  # of the training texts' vectors
    topics: Floats  # from a vector to each question's presence or, in multi-class, to each class
    name_trust: Floats  # (questions,): the weight of the match with the name
    scale: Floats  # from the logits of the three tones to each label
    wording: Floats  # from a vector to each label
    choice_bias: Floats  # (questions, choices)


@dataclass(frozen=True)
class ClassSpace:
    """Where a text lies among classes: by its meaning and by its rare words, and then toward its neighbours."""

    rarity: Floats
    word_centre: Floats
    word_mean: Floats  # of the texts' words, about that centre
    neighbours: Floats  # each the mean of several like texts, so that none is a user's text

    def with_words(self, placed: Floats, words: Words, share: float = 1) -> Floats:
        """`share` is how much of what the texts have in common these have too."""
        own = unit(words.mean_by_phrase(self.rarity, self.word_centre) - share * self.word_mean)
        return unit(np.hstack([placed, _WORD_WEIGHT * own]))

    def smoothed(self, vectors: Floats) -> Floats:
        return Smoother(self.neighbours, self.neighbours).smooth(vectors) if len(self.neighbours) else vectors


@dataclass(frozen=True)
class ZeroShotEngine:
    schema: Schema
    embedder: Embedder
    rules: Rules | ClassSpace  # in multi-class the names are in the weights
    weights: ZeroShotWeights
    _words: dict[str, Floats] = field(default_factory=dict, init=False)  # most recur, and need no second pass

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        # One text at a time, so that no answer depends on the other texts of its batch.
        is_class = isinstance(self.rules, ClassSpace)  # only that reads a text whole
        own, longest_whole = [own_words([text])[0] for text in phrases.texts], SHORT_TEXT * is_class
        known = self._words if len(self._words) < _MOST_WORDS_KEPT else ChainMap({}, self._words)
        index = replace(PhraseIndex.of(own, self.embedder, longest_whole=longest_whole), word_vectors=known)
        logits, presence, choice = self.logits_of(index)
        # The index leaves out markup and signatures, so its phrases are fewer than those that evidence is chosen from.
        starts = np.cumsum([0, *(len(text) + 1 for text in phrases.texts)])
        cuts = starts[phrases.owners] + [start for start, _ in phrases.spans]
        places = np.searchsorted(cuts, starts[index.owners] + index.spans[:, 0], side="right") - 1
        spread = [np.full((len(cuts), *part.shape[1:]), 2 * NEVER, np.float32) for part in (presence, choice)]
        for target, part in zip(spread, (presence, choice), strict=True):
            np.maximum.at(target, places, part)
        return EngineOutput(logits, *spread)

    def logits_of(self, index: PhraseIndex) -> tuple[Logits, Floats, Floats]:
        """The texts' logits, and how far each phrase speaks for a presence and for a choice."""
        return (
            self._find_mentions(index, self.rules)
            if isinstance(self.rules, Rules)
            else self._classify(index, self.rules)
        )

    def _classify(self, index: PhraseIndex, classes: ClassSpace) -> tuple[Logits, Floats, Floats]:
        """The class comes from the whole text. Its phrases are read only to choose the evidence."""
        weights, space = self.weights, Space.around(self.weights.mean)
        wholes = space.place(unit(index.text_codes.astype(np.float32)))
        wholes = classes.smoothed(classes.with_words(wholes, Words.of(index.texts, self.embedder, index.word_vectors)))
        choice, by_meaning = linear(wholes, weights.topics)[:, None], weights.topics[: len(weights.mean)]
        by_phrase = log_softmax(space.place(index.vectors()) @ by_meaning)[:, None]
        return Logits(np.zeros((len(choice), 1), np.float32), choice), np.zeros((len(index), 1)), by_phrase

    def _find_mentions(self, index: PhraseIndex, rules: Rules) -> tuple[Logits, Floats, Floats]:
        weights, placed = self.weights, Space.around(self.weights.mean).place(index.vectors())
        presence = weights.name_trust * rules.phrase_logits(index) + linear(placed, weights.topics)
        wording = linear(placed, weights.wording)[:, None]
        choice = linear(rules.tone_features(index, presence), rules.tone_weights) @ weights.scale
        choice += index.sum_by_text(attention(index, presence)[:, :, None] * wording) + weights.choice_bias
        by_phrase = (np.log(index.tones + 0.02) @ weights.scale)[:, None] + wording + weights.choice_bias
        return Logits(text_logits(index, presence), choice), log_sigmoid(presence), log_softmax(by_phrase)

    def files(self) -> dict[str, bytes]:
        parts: list[Any] = [self.weights, self.rules]
        arrays = {name: np.ascontiguousarray(array) for part in parts for name, array in vars(part).items()}
        return {**self.embedder.files(f"{NAME}-"), _WEIGHTS: safetensors.save(arrays)}

    @classmethod
    def from_files(cls, schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> Self:
        arrays = safetensors.load(files[_WEIGHTS])

        def part(kind: Any) -> Any:
            return kind(*(arrays[one.name] for one in fields(kind)))

        rules = part(ClassSpace if schema.task is Task.MULTI_CLASS else Rules)
        return cls(schema, Embedder.from_files(files, f"{NAME}-", threads), rules, part(ZeroShotWeights))
