"""Labels that are hard to tell apart by their words.

Each label's texts are summed to one vector of weighted words. Two labels are alike when the texts of one, each left
out of its own sum, are often nearer to the other. A bounded sample keeps the cost flat as the data grows.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from sayso.datasets.findings import rows_finding
from sayso.schema import Example, Finding, Schema, Task, text_key
from sayso.text.masking import masked
from sayso.text.wording import quoted

_FEWEST_EXAMPLES = 10  # with fewer, labels share little but words such as "is"
_SAMPLE_PER_LABEL = 200
_SAMPLE_IN_ALL = 20_000
_LONGEST_TEXT = 2_000
_CONFUSED_SHARE = 0.1  # guessing would confuse half
_TIMES_THE_USUAL = 1.4
_SIMILARITY = 0.5
_PAIRS_SHOWN = 5

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# Scripts that put no spaces between words are cut into overlapping pairs of letters.
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|((?:(?![{_UNSPACED}])[\w\u0900-\u0dff]){{2,}})")


def labels_alike(schema: Schema, examples: Sequence[Example]) -> Iterator[Finding]:
    """For reviews, it is the categories that are compared."""
    samples = _samples(examples)
    if len(samples) < 2:
        return
    words = {id(example): _words(masked(example.text)) for sample in samples.values() for example in sample}
    kind = "categories" if schema.task is Task.REVIEW else "labels"
    for first, second, share, confused in _confused_pairs(samples, words):
        in_first, in_second = (
            [words[id(example)] for example in samples[name] if other not in _names(example)]
            for name, other in ((first, second), (second, first))
        )
        shared, only_first, only_second = map(_some, _telling_words(in_first, in_second, list(words.values())))
        message = (
            "The {pair} are hard to tell apart: by their words, {share:.0%} of their texts are nearer to the other, "
            "such as {rows}. {words} Merge them, or add examples that show the difference."
        )
        one, other = quoted(first), quoted(second)
        telling = f"Both use {shared}. {one} stands out by {only_first}, and {other} by {only_second}."
        pair = f"{kind} {one} and {other}"
        yield rows_finding("labels-alike", message, confused, pair=pair, share=share, words=telling)


def _names(example: Example) -> set[str]:
    return {category or name for category, name in example.labels}


def _words(text: str) -> frozenset[str]:
    found = (pair or word for pair, word in _WORD.findall(text_key(text[:_LONGEST_TEXT])))
    return frozenset(word for word in found if not word.isdigit())


def _samples(examples: Sequence[Example]) -> dict[str, list[Example]]:
    by_name = defaultdict(list)
    for example in examples:
        for name in _names(example):
            by_name[name].append(example)
    names = sorted(name for name, rows in by_name.items() if len(rows) >= _FEWEST_EXAMPLES)
    size = min(_SAMPLE_PER_LABEL, max(_FEWEST_EXAMPLES, _SAMPLE_IN_ALL // max(1, len(names))))
    chance = random.Random(0)
    return {name: chance.sample(by_name[name], min(size, len(by_name[name]))) for name in names}


def _vectors(texts: Sequence[frozenset[str]]) -> Any:
    """A sparse row of unit length for each text, in which rare words weigh more."""
    places: dict[str, int] = {}
    columns = np.array([places.setdefault(word, len(places)) for text in texts for word in sorted(text)], dtype=int)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    weights = np.log(1 + len(texts) / np.bincount(columns)[columns])
    lengths = np.sqrt(np.bincount(rows, weights**2, minlength=len(texts)))
    return sparse.csr_array((weights / lengths[rows], (rows, columns)), shape=(len(texts), len(places)))


def _confused_pairs(
    samples: dict[str, list[Example]], words: dict[int, frozenset[str]]
) -> Iterator[tuple[str, str, float, list[Example]]]:
    """The most confused pairs: their names, the share of their texts that is confused, and those texts."""
    names = list(samples)
    place = {name: index for index, name in enumerate(names)}
    vectors = _vectors([words[id(example)] for sample in samples.values() for example in sample])
    sizes = [len(sample) for sample in samples.values()]
    starts = np.cumsum([0, *sizes])
    sums = sparse.csr_array((np.ones(starts[-1]), np.arange(starts[-1]), starts)) @ vectors
    by_word = sums.T.tocsr()
    lengths = np.sqrt(sums.power(2).sum(axis=1)) + 1e-9

    def nearer_to_others(own: int) -> tuple[Any, Any]:
        """For each of a label's texts and each label: whether the text lacks it, and whether it is nearer to it."""
        products = (vectors[starts[own] : starts[own + 1]] @ by_word).toarray()
        length_without = np.sqrt(np.maximum(lengths[own] ** 2 - 2 * products[:, own] + 1, 1e-9))
        to_own = np.maximum(products[:, own] - 1, 0) / length_without
        lacks = np.ones(products.shape, dtype=bool)
        for row, example in enumerate(samples[names[own]]):
            lacks[row, [place[name] for name in _names(example) if name in place]] = False
        return lacks, lacks & (products / lengths > to_own[:, None] + 1e-9)

    confusion = np.zeros((len(names), len(names)), dtype=np.float32)
    for own in range(len(names)):
        lacks, nearer = nearer_to_others(own)
        support = lacks.sum(axis=0)
        confusion[own] = np.where(support >= _FEWEST_EXAMPLES, nearer.sum(axis=0) / np.maximum(support, 1), -1)
    confusion[:] = np.triu(confusion + confusion.T, 1) / 2
    # Long or vague texts blur all labels, so a pair must stand out from the others. A lone pair has none to go by.
    usual = np.median(confusion[np.triu_indices(len(names), 1)].clip(0)) if len(names) > 2 else _CONFUSED_SHARE
    # Labels with few texts get confused by chance, so the two must also use much the same words.
    confusion[(sums @ by_word).toarray() < _SIMILARITY * np.outer(lengths, lengths)] = 0
    firsts, seconds = np.nonzero(confusion >= _CONFUSED_SHARE + _TIMES_THE_USUAL * usual)
    for pair in np.argsort(-confusion[firsts, seconds], kind="stable")[:_PAIRS_SHOWN]:
        first, second = firsts[pair], seconds[pair]
        confused = [
            samples[names[own]][row]
            for own, other in ((first, second), (second, first))
            for row in np.flatnonzero(nearer_to_others(own)[1][:, other])
        ]
        yield names[first], names[second], float(confusion[first, second]), sorted(confused, key=lambda each: each.row)


def _telling_words(
    first: Sequence[frozenset[str]], second: Sequence[frozenset[str]], everything: Sequence[frozenset[str]]
) -> tuple[list[str], list[str], list[str]]:
    """The words that both use more than other texts do, those that mark the first, and those that mark the second."""

    def shares(texts: Sequence[frozenset[str]]) -> dict[str, float]:
        return {word: count / len(texts) for word, count in Counter(word for text in texts for word in text).items()}

    def best(scores: dict[str, float]) -> list[str]:
        return sorted(scores, key=lambda word: (-scores[word], word))[:4]

    def marking(own: dict[str, float], other: dict[str, float], size: int) -> list[str]:
        often = {word: share for word, share in own.items() if share * size > 1.5 and share > 3 * other.get(word, 0)}
        return best({word: share - other.get(word, 0) for word, share in often.items()})

    in_first, in_second, in_all = shares(first), shares(second), shares(everything)
    both = {word: min(share, in_second[word]) for word, share in in_first.items() if word in in_second}
    typical = {word: share for word, share in both.items() if share >= max(0.05, 1.5 * in_all[word])}
    shared = best({word: share * share / in_all[word] for word, share in (typical or both).items() if share >= 0.05})
    return shared, marking(in_first, in_second, len(first)), marking(in_second, in_first, len(second))


def _some(words: Sequence[str]) -> str:
    return ", ".join(map(quoted, words)) or "no word in particular"
