"""Read a text far longer than the training texts in passages, so that one remark is not drowned by the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.interface import Engine, EngineOutput, Logits
from sayso.numerics import grouped_softmax, log_sigmoid, log_softmax
from sayso.text.phrases import Phrases, Span

# Passages less relevant than this, on a log scale, get no weight: hundreds of them would outvote the one that matters.
_NEAR_BEST = 1.0


@dataclass(frozen=True)
class Passages:
    longest_whole: int  # characters
    length: int

    @classmethod
    def suiting(cls, texts: Sequence[str]) -> Self:
        usual, long = np.percentile([len(text) for text in texts], [60, 99])
        return cls(longest_whole=max(400, int(2 * long)), length=max(80, int(usual)))

    def predict_logits(self, engine: Engine, phrases: Phrases) -> EngineOutput:
        if all(len(text) <= self.longest_whole for text in phrases.texts):
            return engine.predict_logits(phrases)
        cut = [list(self._cut(text, phrases.spans_of(index))) for index, text in enumerate(phrases.texts)]
        texts, spans = zip(*(passage for passages in cut for passage in passages), strict=True)
        parts = Phrases.joining(texts, spans)
        output = engine.predict_logits(parts)

        bounds = np.cumsum([0, *map(len, cut)])
        presence, choice = output.logits.presence, output.logits.choice
        # A passage counts as far as it speaks of the question and is sure of its answer.
        relevance = log_sigmoid(presence) + 2 * log_softmax(choice).max(axis=2)
        best = np.repeat(np.maximum.reduceat(relevance, bounds[:-1]), np.diff(bounds), axis=0)
        weights = grouped_softmax(np.where(relevance < best - _NEAR_BEST, -np.inf, relevance), bounds)
        merged = Logits(
            np.maximum.reduceat(presence, bounds[:-1]), np.add.reduceat(weights[:, :, None] * choice, bounds[:-1])
        )
        phrase_presence = output.phrase_presence + np.log(weights + 1e-30)[parts.owners]
        familiarity = output.familiarity
        if familiarity is not None:
            familiarity = np.add.reduceat(familiarity, bounds[:-1]) / np.diff(bounds)
        return EngineOutput(merged, phrase_presence, output.phrase_choice, familiarity)

    def _cut(self, text: str, spans: list[Span]) -> Iterator[tuple[str, list[Span]]]:
        if len(text) <= self.longest_whole:
            yield text, spans
            return
        offset, passage = 0, []
        for start, end in spans:
            passage.append((start - offset, end - offset))
            size = end - offset
            ends_sentence = text[start:end].rstrip().endswith((*".!?。！？",))
            if end == len(text) or size >= 2 * self.length or (ends_sentence and size >= self.length / 2):
                yield text[offset:end], passage
                offset, passage = end, []
