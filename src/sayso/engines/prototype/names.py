"""How well a phrase matches each category, from the category's name and description alone.

The constants were chosen on the training rows of public reviews of restaurants and shoes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.engines.prototype.space import TextSpace
from sayso.engines.prototype.vectors import Encoders, Vectors
from sayso.numerics import Floats, Ints, log_softmax, softmax, unit
from sayso.schema import Category
from sayso.text.phrases import name_in_words

# A name is read alone, and in praise and complaint, so that its vector has no tone.
_SENTENCES = ("the {} was great", "the {} was terrible", "good {}", "bad {}")
_CATCH_ALL = re.compile(
    r"(misc|miscellaneous|others?|general|overall|sonstiges?|allgemein|autres?|divers|otros?|outros?|altro|прочее"
    r"|其他|其它|その他|기타)( (comments?|feedback|issues?|topics?|impressions?|experience))?"
)
_ROUNDS = 3
# A phrase or token whose cosine with every category is below this is about none of them.
_BACKGROUND = 0.25


@dataclass(frozen=True)
class NameMatcher:
    name_tokens: Floats  # (categories, width): the name as a word in a sentence
    token_centres: Floats  # the same, moved toward the words of the texts that are near it
    phrase_centres: Floats
    log_prevalence: Floats  # (categories,), against that of the other categories
    catch_all: Floats  # 1 for a name such as "other", which means "none of the rest"

    @classmethod
    def of(cls, categories: Sequence[Category], encoders: Encoders, space: TextSpace, texts: Vectors) -> Self:
        names = _name_tokens(categories, encoders, space)
        described = category_vectors(categories, encoders, space, toned=True)
        tokens, phrases = unit(texts.tokens - space.token_mean), space.smoothed(texts.sentences)
        token_centres, phrase_centres = names, described
        for _ in range(_ROUNDS):
            token_centres = _moved(names, tokens, _shares(tokens @ token_centres.T, 25))
            best_token = np.maximum.reduceat(tokens @ token_centres.T, texts.token_starts)
            shares = _shares((phrases @ phrase_centres.T + best_token) / 2, 20)
            phrase_centres = _moved(described, phrases, shares)
        prevalence = np.log(shares.sum(axis=0) + 5)
        catch_all = np.array([_is_catch_all(category) for category in categories], dtype=np.float32)
        return cls(names, token_centres, phrase_centres, prevalence - prevalence.mean(), catch_all)

    def logits(self, space: TextSpace, vectors: Vectors, smoothed: Floats, bounds: Ints) -> Floats:
        """For each phrase and category, the log-odds that the one speaks of the other. `bounds` groups them by text."""
        tokens, sizes = unit(vectors.tokens - space.token_mean), np.diff(bounds)
        near_centre = tokens @ self.token_centres.T
        names_it, word_share, best_token = (
            np.maximum.reduceat(values, vectors.token_starts)
            for values in (tokens @ self.name_tokens.T, _log_shares(near_centre), near_centre)
        )
        closeness = (smoothed @ self.phrase_centres.T + best_token) / 2
        named = 3.2 * names_it + 0.5 * word_share + 0.26 * _log_shares(closeness) + 0.5 * self.log_prevalence - 0.3
        named -= 0.5 * np.log(np.repeat(sizes, sizes))[:, None]

        best_other = np.maximum.reduceat((closeness * (1 - self.catch_all)).max(axis=1), bounds[:-1])
        left_over = 1.7 - 4.2 * np.repeat(best_other, sizes) - 0.8 * np.log(len(self.catch_all))
        return np.where(self.catch_all > 0, left_over[:, None], named)


def category_vectors(categories: Sequence[Category], encoders: Encoders, space: TextSpace, toned: bool) -> Floats:
    """The name, the description and the examples each count the same."""
    vectors = []
    for category in categories:
        name = name_in_words(category.name)
        named = [name, *(sentence.format(name) for sentence in _SENTENCES if toned)]
        parts = [part for part in (named, [category.description], category.examples) if any(part)]
        vectors.append(np.mean([encoders.vectors(part).sentences.mean(axis=0) for part in parts], axis=0))
    return space.centred(_apart(np.stack(vectors), space.sentence_mean))


def _name_tokens(categories: Sequence[Category], encoders: Encoders, space: TextSpace) -> Floats:
    tokenizer, vectors = encoders.transformers[0].tokenizer, []
    for category in categories:
        name = name_in_words(category.name)
        own = slice(len(tokenizer.encode("the")), len(tokenizer.encode(f"the {name}")) + (not name))
        used = [encoders.vectors([f"the {name} was {word}"]).tokens[own] for word in ("great", "terrible", "there")]
        vector = np.concatenate(used).mean(axis=0)
        if category.description:
            vector = (2 * vector + encoders.vectors([category.description]).tokens.mean(axis=0)) / 3
        vectors.append(vector)
    return unit(_apart(np.stack(vectors), space.token_mean) - space.token_mean)


def _apart(vectors: Floats, mean: Floats) -> Floats:
    """Take away half of what all the names share, such as their being names."""
    return vectors - (vectors.mean(axis=0) - mean) / 2 * (1 - 1 / len(vectors))


def _is_catch_all(category: Category) -> bool:
    alternatives = (name_in_words(part) for part in category.name.split("/"))
    return not (category.description or category.examples) and any(map(_CATCH_ALL.fullmatch, alternatives))


def _moved(start: Floats, vectors: Floats, shares: Floats) -> Floats:
    """Halfway to the mean of its members, or less if it has few."""
    members = shares.sum(axis=0)[:, None]
    return unit(start + members / (members + 3) * unit(shares.T @ vectors)).astype(np.float32)


def _shares(cosines: Floats, sharpness: float) -> Floats:
    return softmax(sharpness * _with_background(cosines))[:, :-1]


def _log_shares(cosines: Floats) -> Floats:
    return log_softmax(15 * _with_background(cosines))[:, :-1]


def _with_background(cosines: Floats) -> Floats:
    return np.pad(cosines, ((0, 0), (0, 1)), constant_values=_BACKGROUND)
