"""Hashed word and character n-grams with TF-IDF weights, computed for many texts at once."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sayso.numerics import Floats, Ints
from sayso.text.phrases import Phrases

# Stored models hold these hashes, so nothing here may change without a new format version.
_BITS = 22
BUCKETS = 2 << _BITS  # characters in the lower half, words in the upper
_BASE = np.uint64(0x100000001B3)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_GRAM = 5
_START, _END = "\x02", "\x03"

Hashes = NDArray[np.uint64]


def count_ngrams(phrases: Phrases) -> csr_array:
    """How often each bucket occurs in each phrase. An n-gram belongs to the phrase in which it starts."""
    pieces = [" ".join(unicodedata.normalize("NFKC", piece).casefold().split()) + " " for piece in phrases.strings()]
    for first, following in zip(phrases.bounds[:-1].tolist(), phrases.bounds[1:].tolist(), strict=True):
        pieces[first] = f"{_START} {pieces[first]}"
        pieces[following - 1] += _END
    points = np.frombuffer("".join(pieces).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    phrase_at = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    text_at = phrases.owners[phrase_at]

    cells = [phrase_at[at] * BUCKETS + _bucket(hashes) for at, hashes in _character_grams(points, text_at)]
    cells += [phrase_at[at] * BUCKETS + _bucket(hashes) + BUCKETS // 2 for at, hashes in _word_grams(points, text_at)]
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    row_bounds = np.searchsorted(distinct, np.arange(len(pieces) + 1) * BUCKETS)
    parts = counts.astype(np.float32), (distinct % BUCKETS).astype(np.int32), row_bounds.astype(np.int32)
    return csr_array(parts, shape=(len(pieces), BUCKETS))


def word_buckets(grams: Sequence[str]) -> Ints:
    """The bucket of each gram. They are in lower case, and either all words or all pairs of words."""
    points = np.frombuffer(" ".join(grams).encode("utf-32-le"), dtype=np.uint32)
    (_, words), (_, pairs) = _word_grams(points, np.zeros(len(points), dtype=int))
    return _bucket(pairs[::2] if " " in grams[0] else words) + BUCKETS // 2


def _bucket(hashes: Hashes) -> Ints:
    return ((hashes * _SCRAMBLE) >> np.uint64(64 - _BITS)).astype(np.int64)


def _character_grams(points: Ints, text_at: Ints) -> Iterator[tuple[Ints, Hashes]]:
    codes = points.astype(np.uint64)
    # One character carries meaning only in scripts of syllables or signs, and as an emoji.
    signs = np.flatnonzero(points >= 0x2600)
    yield signs, codes[signs]
    hashes = codes
    for extra in range(1, _LONGEST_GRAM):
        hashes = hashes[:-1] * _BASE + codes[extra:]
        within_text = np.flatnonzero(text_at[:-extra] == text_at[extra:])
        yield within_text, hashes[within_text]


def _word_grams(points: Ints, text_at: Ints) -> Iterator[tuple[Ints, Hashes]]:
    """Words and pairs of words. A sign, or a character of a script without spaces, is a word."""
    alone = _stands_alone(points)
    in_word = points != ord(" ")
    opens = in_word & (alone | np.r_[True, alone[:-1] | ~in_word[:-1]])
    starts = np.flatnonzero(opens)
    place = np.arange(len(points)) - starts[np.cumsum(opens) - 1]
    powers = np.cumprod(np.full(place.max() + 1, _BASE))
    words = np.add.reduceat(points.astype(np.uint64) * powers[place] * in_word, starts)
    yield starts, words
    within_text = np.flatnonzero(text_at[starts[:-1]] == text_at[starts[1:]])
    yield starts[within_text], words[within_text] * _SCRAMBLE + words[within_text + 1]


_ASCII_SIGNS = np.array([not (chr(point).isalnum() or chr(point) in " '") for point in range(128)] + [False])


def _stands_alone(points: Ints) -> NDArray[np.bool_]:
    return _ASCII_SIGNS[np.minimum(points, 128)] | ((points >= 0x2600) & (points < 0xA000)) | (points >= 0x1F000)


def sum_by_text(by_phrase: csr_array, bounds: Ints) -> csr_array:
    parts = by_phrase.data.copy(), by_phrase.indices.copy(), by_phrase.indptr[bounds]
    by_text = csr_array(parts, shape=(len(bounds) - 1, by_phrase.shape[1]))
    by_text.sum_duplicates()
    return by_text


def document_frequency(batches: Iterable[csr_array]) -> Ints:
    """The number of rows that have each bucket."""
    frequency = np.zeros(BUCKETS, dtype=np.int32)
    for counts in batches:
        np.add.at(frequency, counts.indices, np.int32(1))
    return frequency


@dataclass(frozen=True)
class Features:
    texts: csr_array
    phrases: csr_array
    bounds: Ints  # as in Phrases

    def take(self, rows: Ints) -> Self:
        sizes = np.diff(self.bounds)[rows]
        bounds = np.r_[0, np.cumsum(sizes)]
        phrases = np.arange(bounds[-1]) + np.repeat(self.bounds[rows] - bounds[:-1], sizes)
        return type(self)(self.texts[rows], self.phrases[phrases], bounds)


@dataclass(frozen=True)
class NgramVocabulary:
    buckets: Ints  # ascending
    idf: Floats

    @classmethod
    def learn(cls, frequency: Ints, texts: int, size: int) -> Self:
        """Keep the `size` commonest n-grams, but no run of characters that only one text has."""
        buckets = np.flatnonzero(frequency)
        buckets = buckets[(frequency[buckets] > 1) | (buckets >= BUCKETS // 2)]
        buckets = np.sort(buckets[np.argsort(-frequency[buckets], kind="stable")[:size]])
        idf = 1 + np.log((1 + texts) / (1 + frequency[buckets]))
        return cls(buckets.astype(np.int32), idf.astype(np.float32))

    @property
    def first_word(self) -> int:
        """The columns before this one are runs of characters."""
        return int(np.searchsorted(self.buckets, BUCKETS // 2))

    @cached_property
    def _columns(self) -> Ints:
        """Each bucket's column plus one, so that untouched memory reads as 'not in the vocabulary'."""
        columns = np.zeros(BUCKETS, dtype=np.int32)
        columns[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return columns

    @cached_property
    def _idf_by_column(self) -> Floats:
        return np.r_[self.idf.max(), self.idf]

    def features(self, counts: csr_array, bounds: Ints) -> Features:
        return Features(self._weighted(sum_by_text(counts, bounds)), self._weighted(counts), bounds)

    def _weighted(self, counts: csr_array) -> csr_array:
        """TF-IDF, with the words and the characters of a row each scaled to the same length.

        Unknown n-grams count towards that length, so that a text of strange words gets weak answers.
        """
        columns = self._columns[counts.indices]
        values = (1 + np.log(counts.data)) * self._idf_by_column[columns]
        row_blocks = np.repeat(np.arange(0, 2 * counts.shape[0], 2), np.diff(counts.indptr))
        blocks = row_blocks + (counts.indices >= BUCKETS // 2)
        values /= np.sqrt(2 * np.bincount(blocks, values * values)).astype(np.float32)[blocks]
        known = np.flatnonzero(columns)
        parts = values[known], columns[known] - 1, np.searchsorted(known, counts.indptr).astype(np.int32)
        return csr_array(parts, shape=(counts.shape[0], len(self.buckets)))
