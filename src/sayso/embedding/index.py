"""A collection, cut into phrases and embedded once."""

import json
import re
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sayso.embedding.embedder import Embedder
from sayso.embedding.words import Words
from sayso.numerics import Flags, Floats, Ints, unit
from sayso.progress import ProgressCallback
from sayso.text.phrases import Span, split_phrases, trimmed
from sayso.text.writing import OwnWords

Codes = NDArray[np.int8]

# A text up to this many characters is embedded whole too. A longer one is the mean of its phrases.
SHORT_TEXT = 200
_TEXTS_AT_ONCE = 500
_ROWS_AT_ONCE = 20_000
# On a telephone, people join sentences with dots and no space. Stored models rely on `split_phrases` missing that.
_RUN_ON = re.compile(r"(?:\.\.|…|!)(?=[^\W\d_])")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, eq=False)
class PhraseIndex:
    """Text i owns the phrases from `bounds[i]` to `bounds[i + 1]`, which may be none."""

    embedder: Embedder
    bounds: Ints
    strings: Sequence[str]  # the writer's own words
    spans: Ints  # (phrases, 2), in the text as given
    codes: Codes  # the vectors in 8 bits, so that a million fit in memory
    tones: Floats  # (phrases, 3): the chances of a complaint, of neither and of praise
    text_codes: Codes
    texts: Sequence[str]  # the writer's own words, from the first phrase to the last
    word_vectors: MutableMapping[str, Floats] = field(default_factory=dict)  # shared with those made from this one

    @classmethod
    def of(
        cls,
        texts: Sequence[OwnWords],
        embedder: Embedder | None = None,
        report: ProgressCallback | None = None,
        longest_whole: int = SHORT_TEXT,
    ) -> Self:
        embedder = embedder or Embedder.for_texts([one.text for one in texts if one.text])
        parts = []
        for start in range(0, max(len(texts), 1), _TEXTS_AT_ONCE):
            parts.append(cls._embedded(texts[start : start + _TEXTS_AT_ONCE], embedder, longest_whole))
            if report:
                report(min((start + _TEXTS_AT_ONCE) / max(len(texts), 1), 1))
        return cls._joined(parts)

    @classmethod
    def from_entries(cls, entries: Sequence[bytes], embedder: Embedder) -> Self:
        """From what `entry` gave for each text. The embedder is the one that made them."""
        if not entries:
            return cls.of([], embedder)
        halves = [entry.split(b"\0", 1) for entry in entries]
        texts, phrases = zip(*(json.loads(header) for header, _ in halves), strict=True)
        bounds, flat = np.cumsum([0, *map(len, phrases)]), [phrase for own in phrases for phrase in own]
        codes = np.frombuffer(b"".join(codes for _, codes in halves), np.int8).reshape(len(flat) + len(entries), -1)
        wholes = bounds[:-1] + np.arange(len(entries))
        numbers = np.array([phrase[1:] for phrase in flat]).reshape(-1, 5)
        spans, tones = numbers[:, :2].astype(np.int32), numbers[:, 2:].astype(np.float32)
        strings = [phrase[0] for phrase in flat]
        return cls(embedder, bounds, strings, spans, np.delete(codes, wholes, axis=0), tones, codes[wholes], texts)

    def entry(self, text: int) -> bytes:
        """All that the index has of one text, to be stored with it."""
        own = slice(*self.bounds[text : text + 2])
        phrases = zip(self.strings[own], self.spans[own].tolist(), self.tones[own].tolist(), strict=True)
        rows = [(string, *span, *(round(one, 3) for one in tone)) for string, span, tone in phrases]
        header = json.dumps([self.texts[text], rows])
        return header.encode() + b"\0" + self.text_codes[text].tobytes() + self.codes[own].tobytes()

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def text_count(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def owners(self) -> Ints:
        """The text of each phrase."""
        return np.repeat(np.arange(self.text_count), np.diff(self.bounds))

    @cached_property
    def words(self) -> Words:
        return Words.of(self.strings, self.embedder, self.word_vectors)

    @cached_property
    def mean(self) -> Floats:
        return sum((vectors.sum(axis=0) for vectors in self._blocks()), self.vectors([]).sum(0)) / max(len(self), 1)

    @cached_property
    def whole_texts(self) -> Self:
        """The same texts with one phrase each, for those that are about one thing, as tickets are."""
        sizes = np.diff(self.bounds)
        first, last = self.bounds[:-1][sizes > 0], self.bounds[1:][sizes > 0]
        strings = [text for text in self.texts if text]
        tones = (self.sum_by_text(self.tones) / np.maximum(sizes, 1)[:, None])[sizes > 0].astype(np.float32)
        spans, bounds = np.c_[self.spans[first, 0], self.spans[last - 1, 1]], np.r_[0, np.cumsum(sizes > 0)]
        return replace(self, bounds=bounds, strings=strings, spans=spans, codes=self.text_codes[sizes > 0], tones=tones)

    def vectors(self, phrases: Sequence[int] | Ints | slice = slice(None)) -> Floats:
        return unit(self.codes[phrases].astype(np.float32))

    def map_vectors(self, function: Callable[[Floats], Floats]) -> Floats:
        """A row for each phrase, without all the vectors ever being in memory as floats."""
        return np.concatenate([function(vectors) for vectors in self._blocks()] or [function(self.vectors())])

    def sum_by_text(self, values: Floats) -> Floats:
        return self._by_text(np.add, values, 0)

    def max_by_text(self, values: Floats | Flags, empty: float = -np.inf) -> Floats:
        return self._by_text(np.maximum, values, empty)

    def best_phrases(self, scores: Floats) -> Ints:
        """The phrase with the highest score of each text that has any, the highest first."""
        order = np.argsort(-scores, kind="stable")
        return order[np.sort(np.unique(self.owners[order], return_index=True)[1])]

    def phrases_of(self, texts: Sequence[int] | Ints) -> Ints:
        return np.flatnonzero(np.isin(self.owners, texts))

    def take(self, texts: Sequence[int] | Ints) -> Self:
        """The index of some of the texts, which must be in order."""
        own, bounds = self.phrases_of(texts), np.r_[0, np.cumsum(np.diff(self.bounds)[texts])]
        strings = [self.strings[at] for at in own.tolist()]
        columns = self.spans[own], self.codes[own], self.tones[own], self.text_codes[texts]
        wholes = [self.texts[at] for at in texts]
        return type(self)(self.embedder, bounds, strings, *columns, wholes, self.word_vectors)

    def sample(self, most_phrases: int) -> Self:
        """Whole texts at random, the same ones each time."""
        if len(self) <= most_phrases:
            return self
        texts = np.random.default_rng(0).permutation(self.text_count)
        return self.take(np.sort(texts[: 1 + np.searchsorted(np.cumsum(np.diff(self.bounds)[texts]), most_phrases)]))

    def recalling_embedder(self) -> Embedder:
        """For a model that is to learn from these texts or to label them, so that none is embedded again."""
        return _RecallingEmbedder(self.embedder.kind, self.embedder.encoder, self.embedder.tone_head, self)

    def _blocks(self) -> Iterator[Floats]:
        return (self.vectors(slice(start, start + _ROWS_AT_ONCE)) for start in range(0, len(self), _ROWS_AT_ONCE))

    def _by_text(self, operation: np.ufunc, values: Floats | Flags, empty: float) -> Floats:
        result = np.full((self.text_count, *values.shape[1:]), empty, dtype=np.result_type(values, np.float32))
        has_phrases = np.diff(self.bounds) > 0
        result[has_phrases] = operation.reduceat(values, self.bounds[:-1][has_phrases], dtype=result.dtype)
        return result

    @classmethod
    def _embedded(cls, texts: Sequence[OwnWords], embedder: Embedder, longest_whole: int) -> Self:
        cut = [_phrase_spans(one.text) for one in texts]
        strings = [one.text[start:end] for one, own in zip(texts, cut, strict=True) for start, end in own]
        spans = np.array([one.as_given(*span) for one, own in zip(texts, cut, strict=True) for span in own], np.int32)
        bounds = np.cumsum([0, *map(len, cut)])
        short = [at for at, one in enumerate(texts) if len(one.text) <= longest_whole and len(cut[at]) > 1]
        vectors, tones = embedder.embed_with_tones([*strings, *(texts[at].text for at in short)])
        codes, tones = _coded(vectors[: len(strings)]), tones[: len(strings)].round(3)
        said = [one.text[own[0][0] : own[-1][1]] if own else "" for one, own in zip(texts, cut, strict=True)]
        index = cls(embedder, bounds, strings, spans.reshape(-1, 2), codes, tones, codes[:0], said)
        wholes = index.sum_by_text(vectors[: len(strings)] * np.sqrt([len(one) for one in strings])[:, None])
        wholes[short] = vectors[len(strings) :]
        return replace(index, text_codes=_coded(wholes))

    @classmethod
    def _joined(cls, parts: Sequence[Self]) -> Self:
        bounds = np.r_[0, np.cumsum(np.concatenate([np.diff(part.bounds) for part in parts]))]
        arrays = {
            name: np.concatenate([vars(one)[name] for one in parts])
            for name in ("spans", "codes", "tones", "text_codes")
        }
        lists = {name: [string for one in parts for string in vars(one)[name]] for name in ("strings", "texts")}
        return cls(parts[0].embedder, bounds, **arrays, **lists)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class _RecallingEmbedder(Embedder):
    index: PhraseIndex

    @cached_property
    def _places(self) -> dict[str, int]:
        return {string: place for place, string in enumerate(self.index.strings)}

    def embed_with_tones(self, texts: Sequence[str], report: ProgressCallback | None = None) -> tuple[Floats, Floats]:
        places = np.array([self._places.get(text, -1) for text in texts], np.intp)
        if not (places >= 0).any():
            return super().embed_with_tones(texts, report)
        vectors, tones, new = self.index.vectors(places), self.index.tones[places], np.flatnonzero(places < 0)
        vectors[new], tones[new] = super().embed_with_tones([texts[at] for at in new.tolist()], report)
        return vectors, tones


def _phrase_spans(text: str) -> list[Span]:
    cuts = {0, *(end for _, end in split_phrases(text)), *(found.end() for found in _RUN_ON.finditer(text))}
    spans = (trimmed(text, *span) for span in pairwise(sorted(cuts)))
    return [span for span in spans if _LETTER.search(text, *span)]


def _coded(vectors: Floats) -> Codes:
    """Only the direction is kept."""
    return np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)).astype(np.int8)
