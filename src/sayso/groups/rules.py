"""Which phrases speak of a category, and in what tone, from its name alone.

Each category is matched without a look at the others, so its share is the same whichever are listed. The coefficients
come from `scripts/fitting/rules.py`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Self

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space, centre_of
from sayso.embedding.tone import BAD, GOOD, NEUTRAL
from sayso.errors import SaysoError
from sayso.groups.probes import aspect_vectors, related_words, tone_directions
from sayso.numerics import Flags, Floats, Ints, linear, sigmoid, unit
from sayso.schema import Category, Task
from sayso.text.phrases import name_in_words

# A name is read alone, and in praise and complaint, so that its vector has no tone.
_TEMPLATES = ("{}", "the {} was great", "the {} was terrible", "good {}", "bad {}")
_CATCH_ALL = re.compile(
    r"(misc|miscellaneous|others?|general|overall|sonstiges?|allgemein|autres?|divers|otros?|outros?|altro|прочее"
    r"|其他|其它|その他|기타)( (comments?|feedback|issues?|topics?|impressions?|experience))?"
)
_LISTING = re.compile(r"[/,&+、]|\b(?:and|or|und|et|y)\b")
_MOST_PHRASES = 20_000
_MOST_ANCHORS = 48
# A text's logit is all but that of its best phrase, so that many weak matches do not add up to a mention.
_SHARPNESS = 3
NEVER = -12.0
_USES_ITS_WORD, _NEAR_ITS_NAME = 0.95, 0.5
ENOUGH_TEXTS = 150  # with fewer, the best of them fits a name less well
_FAINT_MATCH, _FEWEST_MATCHED = -1.0, 0.3


@dataclass(frozen=True)
class Rules:
    """The first six arrays have an entry for each category."""

    anchors: Floats  # (anchors, width): the vectors of its name and of related words
    directions: Floats  # (width + 1, 3): its name, what sets its clearest phrases apart, and their centre
    prevalence: Floats  # the log of the share of texts that are like its clearest phrases, and that use its words
    support: Floats  # how well the collection's best phrases fit it
    catch_all: Floats  # 1 for a name such as "other", which means "none of the rest"
    is_rival: Floats  # (aspects,): 1 for each common aspect that is another subject
    aspects: Floats  # (aspects, words, width)
    presence_weights: Floats
    catch_all_weights: Floats
    tone_weights: Floats
    least_support: Floats

    @classmethod
    def of(cls, categories: Sequence[Category], index: PhraseIndex) -> Self:
        fitted = json.loads((files("sayso.embedding") / "fitted" / f"rules-{index.embedder.kind}.json").read_bytes())
        seeder, bonuses = Seeder(index.sample(_MOST_PHRASES)), fitted.pop("bonuses")
        seeds = (seeder.seed(category, *bonuses) for category in categories)
        columns = (np.array(column, np.float32) for column in zip(*seeds, strict=True))
        weights = {name: np.array(values, np.float32) for name, values in fitted.items()}
        return cls(*[*columns, aspect_vectors(index.embedder)], **weights)

    @property
    def is_found(self) -> Flags:
        """False for a category that nobody writes about."""
        return (self.support >= self.least_support) | (self.catch_all > 0)

    def found_anyway(self, categories: Ints) -> Self:
        support = self.support.copy()
        support[categories] = np.maximum(support[categories], self.least_support)
        return replace(self, support=support)

    def presence_features(self, index: PhraseIndex) -> Iterator[Floats]:
        """For each category, a row for each phrase."""
        opinion = 1 - index.tones[:, NEUTRAL]
        flat = self.directions.transpose(1, 0, 2).reshape(self.directions.shape[1], -1)
        projections = index.map_vectors(lambda vectors: linear(vectors, flat))
        # The common aspects compete for a phrase. The user's other categories must not.
        words, centres = index.words, unit(self.aspects.mean(axis=1))
        word_aspects = np.stack([(words.vectors @ one.T).max(axis=1) for one in self.aspects], axis=1)
        phrase_aspects = index.map_vectors(lambda vectors: (vectors @ centres.T).astype(np.float16))
        for at, (anchors, prevalence) in enumerate(zip(self.anchors, self.prevalence, strict=True)):
            name, distinctive, centre = projections[:, 3 * at : 3 * at + 3].T
            own, rival = (words.vectors @ anchors.T).max(axis=1), (word_aspects * self.is_rival[at]).max(axis=1)
            by_word = words.max_by_phrase(own), words.max_by_phrase(np.minimum(own, 2 * own - rival))
            nearest_rival = phrase_aspects[:, self.is_rival[at] > 0].astype(np.float32).max(axis=1, initial=0)
            columns = *by_word, name, distinctive, nearest_rival, _text_mean(index, centre), opinion
            yield np.column_stack([*columns, np.tile(prevalence, (len(index), 1))])

    def named_logits(self, index: PhraseIndex) -> Floats:
        columns = []
        for features, is_found in zip(self.presence_features(index), self.is_found, strict=True):
            # A category that nobody wrote about takes only a phrase that all but names it, as a later text may.
            counts = is_found | ((features[:, 0] >= _USES_ITS_WORD) & (features[:, 2] >= _NEAR_ITS_NAME))
            columns.append(np.where(counts, linear(features, self.presence_weights), np.float32(NEVER)))
        return np.stack(columns, axis=1)

    def phrase_logits(self, index: PhraseIndex) -> Floats:
        """(phrases, categories): the log-odds that the one speaks of the other."""
        logits = self.named_logits(index)
        if (rest := self.catch_all > 0).any():
            logits[:, rest] = linear(self.catch_all_features(index, logits), self.catch_all_weights)[:, None]
        return logits

    def catch_all_features(self, index: PhraseIndex, logits: Floats) -> Floats:
        others = logits[:, self.catch_all == 0].max(axis=1, initial=-6)
        in_text = index.max_by_text(others)[index.owners]
        return np.c_[
            others, in_text, _log_opinions(index)[index.owners], np.full(len(index), np.log(len(self.support)))
        ]

    def tone_features(self, index: PhraseIndex, logits: Floats) -> Floats:
        """(texts, categories, 5): the log of each tone among its phrases on the category, and two of the whole text."""
        weights = attention(index, logits)
        own = [np.log(index.sum_by_text(weights * column[:, None]) + 0.02) for column in index.tones.T]
        valence = index.max_by_text(_text_mean(index, index.tones[:, GOOD] - index.tones[:, BAD]), 0)
        whole = (np.broadcast_to(one[:, None], own[0].shape) for one in (valence, _log_opinions(index)))
        return np.stack([*own, *whole], axis=2)


def check_names_fit(rules: Rules, index: PhraseIndex, task: Task) -> None:
    """Figures from names that do not say what the texts are about would be worse than a guess."""
    share = (index.max_by_text(rules.named_logits(index).max(axis=1)) > _FAINT_MATCH).sum() / max(
        len(index.whole_texts), 1
    )
    if task is Task.MULTI_CLASS and share < _FEWEST_MATCHED:
        raise SaysoError(
            "names-do-not-fit",
            "Only {share:.0%} of the texts are about anything that these names stand for, so the names alone cannot "
            "sort them. Names work when they say what a text is about, such as 'lost card'. Rename the classes, give "
            "each a few examples, or label ten texts of each.",
            share=float(share),
        )


def text_logits(index: PhraseIndex, logits: Floats) -> Floats:
    best = index.max_by_text(logits, NEVER)
    return best + np.log(index.sum_by_text(np.exp(_SHARPNESS * (logits - best[index.owners]))).clip(1)) / _SHARPNESS


def attention(index: PhraseIndex, logits: Floats, sharpness: float = 1) -> Floats:
    """Each phrase's share in what its text says of each category."""
    weights = np.exp(sharpness * (logits - index.max_by_text(logits)[index.owners]))
    return weights / index.sum_by_text(weights)[index.owners]


def text_logit_gradients(index: PhraseIndex, logits: Floats) -> Floats:
    return attention(index, logits, _SHARPNESS)


def _log_opinions(index: PhraseIndex) -> Floats:
    return np.log(0.5 + index.sum_by_text(1 - index.tones[:, NEUTRAL]))


def _opinion_weights(index: PhraseIndex) -> Floats:
    return (1 - index.tones[:, NEUTRAL]) ** 2 + np.float32(0.01)


def _text_mean(index: PhraseIndex, values: Floats) -> Floats:
    """For each phrase, the mean over its text's opinions. Neutral padding hardly moves it."""
    weights = _opinion_weights(index)
    return index.sum_by_text(weights * values)[index.owners] / index.sum_by_text(weights)[index.owners]


class Seeder:
    def __init__(self, index: PhraseIndex) -> None:
        self._index, self._embed = index, index.embedder.embed
        self._vectors = index.vectors()
        # What is usual is judged by the opinions, so that neutral padding changes no rule.
        self._usual = _opinion_weights(index) / max(_opinion_weights(index).sum(), 1e-9)
        self._mean = self._usual @ self._vectors
        self._space = Space.around(self._mean, tone_directions(index.embedder))
        self._placed, self._centred = self._space.place(self._vectors), self._vectors - self._mean
        covariance = (self._centred.T * self._usual) @ self._centred
        width = len(covariance)
        self._precision = np.linalg.inv(covariance + (10 * covariance.trace() / width + 1e-4) * np.eye(width))
        self._texts = max(len(index.whole_texts), 1)

    def seed(self, category: Category, few_bonus: float, bulk_bonus: float) -> tuple[Floats | Flags | float, ...]:
        """Its entries in the arrays of `Rules`."""
        index, (parts, full_name) = self._index, self._name_parts(category.name)
        keywords = [word for word in map(str.strip, _LISTING.split(category.description)) if 0 < len(word.split()) <= 3]
        named = self._embed(parts)
        related = self._embed([*keywords, *related_words(named, index.embedder)])
        anchors = np.vstack([named, related])
        toneless = self._embed([template.format(part) for part in parts for template in _TEMPLATES])
        described = np.sum(
            [centre_of(self._embed(part)) for part in ([category.description], category.examples) if any(part)], axis=0
        )
        name = unit(self._embed([full_name])[0] + described / 2)
        meaning = unit(centre_of(toneless) + centre_of(related) + described)

        # The clearest phrases both use its words and are about it. They show what the others look like.
        by_word = index.words.nearest_by_phrase(anchors)
        fit = by_word + self._placed @ self._space.place_names(meaning)
        usual = min(float(self._usual @ fit), 0.4)
        clear = sigmoid(14 * ((fit - usual) / max(self._top(fit) - usual, 0.1) - 0.62)) + 1e-12
        clear /= clear.sum()
        distinctive = self._precision @ (clear @ self._centred)
        distinctive /= max(float(clear @ self._centred @ distinctive), 1e-9)
        directions = np.stack([name, distinctive, unit(clear @ self._placed)], axis=1)
        directions = np.vstack([directions, -self._mean @ directions * (0, 1, 1)])

        by_own_word = index.words.nearest_by_phrase(anchors[: len(parts) + len(keywords)])
        alike = sigmoid(7 * (self._centred @ distinctive - 0.6)), by_own_word > 0.75
        prevalence = np.log([index.max_by_text(one, 0).sum() / self._texts + 0.005 for one in alike])
        best, bulk = self.fit_of(named, name)
        support = max(best + few_bonus * max(np.log(ENOUGH_TEXTS / self._texts), 0), bulk + bulk_bonus)
        shared = (aspect_vectors(index.embedder) @ anchors.T).max(axis=2)
        is_rival = (shared.max(axis=1) < 0.95) | (shared.mean(axis=1) < 0.75)
        padded = anchors[np.arange(_MOST_ANCHORS) % len(anchors)]
        return padded, directions, prevalence, support, float(is_catch_all(category)), is_rival

    def fit_of(self, parts: Floats, name: Floats) -> tuple[float, float]:
        """How well a name and its parts fit the best few texts, and the bulk of them, which centring would hide."""
        # All single words lie close together, and so do a collection's phrases. Neither shows that the name fits.
        words = self._index.words.vectors
        alone = unit(np.vstack([parts, name]) - words.sum(axis=0) / max(len(words), 1))
        best = self._top((unit(self._vectors - 0.8 * self._mean) @ alone.T).max(axis=1))
        return best, float(np.quantile(self._index.max_by_text(self._vectors @ name, 0), 0.75))

    def _top(self, scores: Floats) -> float:
        """The mean score of the few best texts."""
        return float(np.sort(self._index.max_by_text(scores, 0))[-1 - self._texts // 150 :].mean())

    def _name_parts(self, name: str) -> tuple[list[str], str]:
        """ "Comfort#Size/fit" has the parts "size" and "fit", and is "comfort size fit" in full."""
        *parents, leaf = map(str.strip, re.split(r"[#>]|::", name))
        if parents and _CATCH_ALL.fullmatch(name_in_words(leaf)):
            leaf = parents.pop()
        parts = [name_in_words(part).split() for part in _LISTING.split(leaf)]
        # In "course materials", among reviews of courses, the first word would match everything.
        kept = [
            " ".join([*(word for word in part[:-1] if not self._is_everywhere(word)), *part[-1:]]) for part in parts
        ]
        kept = list(filter(None, kept)) or [name]
        return kept, " ".join([*map(name_in_words, parents), *kept])

    def _is_everywhere(self, word: str) -> bool:
        holds = self._index.words.max_by_phrase(np.array([one == word for one in self._index.words.spellings]))
        return self._index.max_by_text(holds, 0).sum() > max(self._texts / 3, 20)


def is_catch_all(category: Category) -> bool:
    alternatives = (name_in_words(part) for part in category.name.split("/"))
    return not (category.description or category.examples) and any(map(_CATCH_ALL.fullmatch, alternatives))
