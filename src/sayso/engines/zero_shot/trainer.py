"""Learn from the names of the categories, from texts with no labels, and from as many labels as there are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Smoother, Space
from sayso.embedding.words import Words
from sayso.engines.interface import UNKNOWN, Trainer, choice_count
from sayso.engines.zero_shot import fitting
from sayso.engines.zero_shot.engine import NAME, ClassSpace, ZeroShotEngine, ZeroShotWeights
from sayso.groups.mentions import class_names
from sayso.groups.rules import Rules, attention, check_names_fit
from sayso.numerics import Floats, Ints, linear
from sayso.progress import ProgressCallback
from sayso.schema import Category, Schema, Task
from sayso.text.phrases import name_in_words
from sayso.text.writing import own_words

# More add little, and each takes time and memory.
_MOST_CHARACTERS = 1_000_000
_FEWEST_CHARACTERS = 25_000
_LONGEST_TEXT = 5_000
_SECONDS_A_CHARACTER = 2e-5
# With fewer, the mean of a text's neighbours would be little more than that text.
_FEWEST_TO_SMOOTH = 300


class ZeroShotTrainer(Trainer):
    name = NAME
    libraries = ("onnxruntime",)

    def __init__(
        self,
        schema: Schema,
        categories: Sequence[Category],
        texts: Sequence[str],
        targets: Ints,
        seed: int,
        seconds: float | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        """`texts` are those of `targets`, followed by any that have no labels."""
        self._schema, self._labelled = schema, len(targets)
        described = {category.name: category for category in categories}
        self._categories = [described.get(name, Category(name)) for name in schema.topics]
        room = np.clip((seconds or np.inf) / _SECONDS_A_CHARACTER, _FEWEST_CHARACTERS, _MOST_CHARACTERS)
        random = np.random.default_rng(seed)
        rows = np.r_[random.permutation(len(targets)), len(targets) + random.permutation(len(texts) - len(targets))]
        self.rows = rows[np.cumsum([min(len(texts[row]), _LONGEST_TEXT) for row in rows]) <= room]
        self._texts = [texts[row][:_LONGEST_TEXT] for row in self.rows]
        self.was_hurried = room < _MOST_CHARACTERS and len(self.rows) < len(texts)
        self._targets = np.full((len(self.rows), targets.shape[1]), UNKNOWN)
        self._targets[self.rows < len(targets)] = targets[self.rows[self.rows < len(targets)]]
        self.unlabelled = [texts[row] for row in self.rows if row >= len(targets)]  # the sample of them
        self._embedder = embedder or Embedder.for_texts(self._texts, schema.topics)
        self.description = f"{self._embedder.name}, starting from the names"
        self.prepare_work = _SECONDS_A_CHARACTER * sum(map(len, self._texts))
        self.fit_work = 0.05 * self.prepare_work

    def prepare(self, report: ProgressCallback) -> None:
        index = self.index = PhraseIndex.of(own_words(self._texts), self._embedder, report)
        self._units = index.whole_texts if self._schema.task is Task.MULTI_CLASS else index
        self._space = Space.around(self._units.mean)
        self._placed = self._space.place(self._units.vectors())
        self._rules = Rules.of(self._categories, index)
        if not self._labelled:
            check_names_fit(self._rules, index, self._schema.task)
        if self._schema.task is Task.MULTI_CLASS:
            self._place_among_classes()

    def _place_among_classes(self) -> None:
        words = self._units.words
        rarity, centre = words.rarity(), words.vectors.sum(axis=0) / max(len(words.vectors), 1)
        space = ClassSpace(rarity, centre, 0.9 * words.mean_by_phrase(rarity, centre).mean(axis=0), self._placed[:0])
        vectors = space.with_words(self._placed, words)
        if len(vectors) >= _FEWEST_TO_SMOOTH:
            space = replace(space, neighbours=Smoother.of(vectors).smoothed)
        described = [" ".join([name_in_words(one.name), one.description, *one.examples]) for one in self._categories]
        names = class_names(self._categories, self._units, self._space)
        self._names = space.with_words(names, Words.of(described, self._embedder, {}), share=0.5)
        self._classes, self._placed = space, space.smoothed(vectors)

    def fit(self, rows: Ints, report: ProgressCallback) -> ZeroShotEngine:
        targets = np.where(np.isin(self.rows, rows)[:, None], self._targets, UNKNOWN)
        questions, choices, width = targets.shape[1], choice_count(self._schema), len(self._units.mean)
        choice: Sequence[Floats] = [np.zeros((size, choices)) for size in (3, width + 1, questions)]
        rules: Rules | ClassSpace
        trust: Floats = np.ones(1)
        if self._schema.task is Task.MULTI_CLASS:
            rules, topics = self._classes, self._fit_classes(targets[self._units.owners, 0])
        else:
            rules = self._rules.found_anyway(np.flatnonzero((targets >= 0).any(axis=0)))
            labelled = np.flatnonzero((targets != UNKNOWN).any(axis=1))
            own, index, targets = self._units.phrases_of(labelled), self._units.take(labelled), targets[labelled]
            matches, placed = rules.phrase_logits(self._units)[own], self._placed[own]
            topics, trust = fitting.fit_presence(index, matches, placed, targets)
            if self._schema.task is Task.REVIEW:
                choice = self._fit_choice(index, trust * matches + linear(placed, topics), placed, targets)
        arrays = (array.astype(np.float32) for array in (self._units.mean, topics, trust, *choice))
        return ZeroShotEngine(self._schema, self._embedder, rules, ZeroShotWeights(*arrays))

    def _fit_classes(self, chosen: Ints) -> Floats:
        """A class that nobody writes about stays at its name, and does not move toward other classes' texts."""
        is_found = self._rules.found_anyway(np.unique(chosen[chosen >= 0])).is_found
        found = np.flatnonzero(is_found | ~is_found.any())
        weights = fitting.fit_classes(self._names, self._placed[:0], chosen[:0])
        chosen = np.where(chosen >= 0, np.searchsorted(found, chosen), UNKNOWN)
        weights[:, found] = fitting.fit_classes(self._names[found], self._placed, chosen)
        return weights

    def _fit_choice(self, index: PhraseIndex, presence: Floats, placed: Floats, targets: Ints) -> Sequence[Floats]:
        texts, questions = np.nonzero(targets >= 0)
        weights, mentions = attention(index, presence), np.zeros((len(texts), placed.shape[1]))
        for at, (text, question) in enumerate(zip(texts, questions, strict=True)):
            own = slice(*index.bounds[text : text + 2])
            mentions[at] = weights[own, question] @ placed[own]
        tone_logits = linear(self._rules.tone_features(index, presence), self._rules.tone_weights)[texts, questions]
        chosen = targets[texts, questions]
        return fitting.fit_choice(self._schema.labels, tone_logits, mentions, questions, chosen, targets.shape[1])
