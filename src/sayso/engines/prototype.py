"""Predicts with the models of format 2 that started from names. Nothing here may change: they keep their answers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from safetensors import numpy as safetensors

from sayso.embedding.transformer.encoder import Encoder
from sayso.engines.interface import EngineOutput, Logits
from sayso.numerics import Floats, Ints, grouped_softmax, linear, log_sigmoid, log_softmax, unit
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases

_TEXTS_AT_ONCE, _ROWS_AT_ONCE = 256, 1_000


class PrototypeEngine:
    def __init__(self, schema: Schema, files: Mapping[str, bytes], threads: int | None = None) -> None:
        numbers = range(sum(name.startswith("prototype-graph-") for name in files))
        stored = ((files[f"prototype-graph-{n}.onnx"], files[f"prototype-tokenizer-{n}.json"]) for n in numbers)
        self._encoders = [Encoder(graph, tokenizer.decode()) for graph, tokenizer in stored]
        self._arrays = safetensors.load(files["prototype-weights.safetensors"])
        self._references = self._arrays["landmarks"].astype(np.float32)
        self._predict = self._classify if schema.task is Task.MULTI_CLASS else self._find_mentions

    def predict_logits(self, phrases: Phrases) -> EngineOutput:
        return EngineOutput.joined([self._predict(part) for part in phrases.batches(_TEXTS_AT_ONCE)])

    def _classify(self, phrases: Phrases) -> EngineOutput:
        def class_logits(texts: Sequence[str]) -> Floats:
            return linear(self._smoothed(self._vectors(texts)[0]), self._arrays["topics"])[:, None]

        choice = class_logits(phrases.texts)
        by_phrase = choice[phrases.owners]
        if (several := np.flatnonzero(np.diff(phrases.bounds)[phrases.owners] > 1)).size:
            strings = phrases.trimmed_strings()
            by_phrase[several] = class_logits([strings[phrase] for phrase in several])
        always = np.zeros((len(choice), 1), dtype=np.float32)
        return EngineOutput(Logits(always, choice), always[phrases.owners], log_softmax(by_phrase))

    def _find_mentions(self, phrases: Phrases) -> EngineOutput:
        arrays, bounds, (sentences, tokens) = self._arrays, phrases.bounds, self._vectors(phrases.trimmed_strings())
        smoothed, tones = self._smoothed(sentences), sentences[:, -1]
        presence = arrays["name_trust"] * self._matches(tokens, smoothed, bounds) + linear(smoothed, arrays["topics"])
        phrase_choice = linear(tones, arrays["tone"])[:, None] + arrays["choice_bias"]
        choice = np.add.reduceat(grouped_softmax(presence, bounds)[:, :, None] * phrase_choice, bounds[:-1])
        means = np.add.reduceat(tones, bounds[:-1]) / np.diff(bounds).astype(np.float32)[:, None]
        choice += linear(means, arrays["context_tone"])[:, None]
        logits = Logits(np.logaddexp.reduceat(presence, bounds[:-1]), choice)
        return EngineOutput(logits, log_sigmoid(presence), log_softmax(phrase_choice))

    def _matches(self, own_tokens: list[Floats], smoothed: Floats, bounds: Ints) -> Floats:
        arrays, sizes, starts = self._arrays, np.diff(bounds), np.cumsum([0, *map(len, own_tokens[:-1])])
        tokens, catch_all = unit(np.concatenate(own_tokens) - arrays["token_mean"]), arrays["catch_all"]
        near_centre = tokens @ arrays["token_centres"].T
        names_it, word_share, best_token = (
            np.maximum.reduceat(values, starts)
            for values in (tokens @ arrays["name_tokens"].T, _log_shares(near_centre), near_centre)
        )
        closeness = (smoothed @ arrays["phrase_centres"].T + best_token) / 2
        named = 3.2 * names_it + 0.5 * word_share + 0.26 * _log_shares(closeness) + 0.5 * arrays["log_prevalence"] - 0.3
        named -= 0.5 * np.log(np.repeat(sizes, sizes))[:, None]
        best_other = np.maximum.reduceat((closeness * (1 - catch_all)).max(axis=1), bounds[:-1])
        left_over = 1.7 - 4.2 * np.repeat(best_other, sizes) - 0.8 * np.log(len(catch_all))
        return np.where(catch_all > 0, left_over[:, None], named)

    def _vectors(self, texts: Sequence[str]) -> tuple[Floats, list[Floats]]:
        """(texts, encoders, width), and each text's own tokens from the first encoder."""
        first, *others = self._encoders
        marked = list(_token_vectors(first, texts))
        every = [marked, *(_token_vectors(other, texts) for other in others)]
        sentences = np.stack([unit(np.stack([tokens.mean(axis=0) for tokens in own])) for own in every], axis=1)
        return sentences, [tokens[first.tokenizer.unmarked(len(tokens))] for tokens in marked]

    def _smoothed(self, sentences: Floats) -> Floats:
        centred = unit(unit(sentences - self._arrays["sentence_mean"]).reshape(len(sentences), -1))
        if not len(self._references):
            return centred
        count, means = min(len(self._references) // 100, 10), []
        for start in range(0, len(centred), _ROWS_AT_ONCE):
            cosines = centred[start : start + _ROWS_AT_ONCE] @ self._references.T
            nearest = np.argpartition(cosines, -count - 1, axis=1)[:, -count - 1 :]
            weights = np.take_along_axis(cosines, nearest, axis=1)
            weights = weights - weights.min(axis=1, keepdims=True) + 1e-9
            means.append(np.einsum("pn,pnw->pw", np.sqrt(weights), self._references[nearest]))
        return unit(centred + unit(np.concatenate(means)))


def _token_vectors(encoder: Encoder, texts: Sequence[str]) -> Iterator[Floats]:
    """One text a call, since in these graphs the texts of a batch would share a scale."""
    for window in encoder.tokenizer.first_windows(texts):
        yield encoder.states(window[None])[0].astype(np.float16).astype(np.float32)


def _log_shares(cosines: Floats) -> Floats:
    return log_softmax(15 * np.pad(cosines, ((0, 0), (0, 1)), constant_values=0.25))[:, :-1]
