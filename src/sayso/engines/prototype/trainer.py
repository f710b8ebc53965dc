"""Learn from the names of the categories, from texts with no labels, and from as many labels as there are."""

from collections.abc import Sequence

import numpy as np

from sayso.engines.interface import UNKNOWN, Trainer, choice_count
from sayso.engines.prototype import fitting
from sayso.engines.prototype.engine import PrototypeEngine, PrototypeWeights, linear
from sayso.engines.prototype.names import NameMatcher, category_vectors
from sayso.engines.prototype.space import TextSpace
from sayso.engines.prototype.tone import anchors, tone_axes, tone_prior
from sayso.engines.prototype.vectors import Encoders
from sayso.numerics import Floats, Ints, grouped_softmax, sigmoid
from sayso.progress import ProgressCallback
from sayso.schema import Category, Schema, Task
from sayso.text.phrases import Phrases

# More add little, and each takes time and memory.
_MOST_PHRASES = 10_000
_FEWEST_PHRASES = 500
_MOST_CHARACTERS = 600_000
_SECONDS_A_PHRASE = 0.005


class PrototypeTrainer(Trainer):
    name = "prototype"
    libraries = ("onnxruntime",)

    def __init__(
        self,
        schema: Schema,
        categories: Sequence[Category],
        texts: Sequence[str],
        targets: Ints,
        seed: int,
        seconds: float | None = None,
    ) -> None:
        """`texts` are those of `targets`, followed by any that have no labels."""
        self._schema, self._labelled = schema, len(targets)
        described = {category.name: category for category in categories}
        self._categories = [described.get(name, Category(name)) for name in schema.topics]
        most_phrases = int(np.clip((seconds or np.inf) / _SECONDS_A_PHRASE, _FEWEST_PHRASES, _MOST_PHRASES))
        self._rows, self._phrases = _sample(schema, texts, len(targets), most_phrases, seed)
        self.was_hurried = most_phrases < _MOST_PHRASES and len(self._rows) < len(texts)
        self._targets = np.full((len(self._rows), targets.shape[1]), UNKNOWN)
        self._targets[self._rows < len(targets)] = targets[self._rows[self._rows < len(targets)]]
        self.unlabelled = [texts[row] for row in self._rows if row >= len(targets)]  # the sample of them
        self._encoders = Encoders.for_texts(self._phrases.texts, schema.topics)
        self.description = " and ".join(self._encoders.names) + ", starting from the names"
        self.prepare_work = _SECONDS_A_PHRASE * len(self._phrases.spans)
        self.fit_work = self.refit_work = 0.02 * self.prepare_work

    def prepare(self, report: ProgressCallback) -> None:
        is_multi_class = self._schema.task is Task.MULTI_CLASS
        vectors = self._encoders.vectors(
            self._phrases.texts if is_multi_class else self._phrases.trimmed_strings(), report
        )
        self._space = space = TextSpace.of(vectors, anchors(self._encoders)[1])
        self._smoothed, self._tones = space.smoothed(vectors.sentences), vectors.sentences[:, -1]
        if is_multi_class:
            self._matcher, self._names = None, category_vectors(self._categories, self._encoders, space, toned=False)
        else:
            self._matcher = NameMatcher.of(self._categories, self._encoders, space, vectors)
            self._matches = self._matcher.logits(space, vectors, self._smoothed, self._phrases.bounds)
            self._axes = tone_axes(self._encoders)

    def fit(self, rows: Ints, report: ProgressCallback) -> PrototypeEngine:
        targets = np.where(np.isin(self._rows, rows)[:, None], self._targets, UNKNOWN)
        questions, choices = targets.shape[1], choice_count(self._schema)
        no_tone = np.zeros((self._tones.shape[1] + 1, choices))
        tone: tuple[Floats, ...] = no_tone, no_tone, np.zeros((questions, choices))
        trust: Floats = np.ones(1)
        if self._matcher is None:
            topics = fitting.fit_classes(self._names, self._smoothed, targets[:, 0])
        else:
            labelled = (targets != UNKNOWN).any(axis=1)
            own, bounds = labelled[self._phrases.owners], np.r_[0, np.cumsum(np.diff(self._phrases.bounds)[labelled])]
            topics, trust = fitting.fit_presence(self._matches[own], self._smoothed[own], bounds, targets[labelled])
            if self._schema.task is Task.REVIEW:
                tone = self._fit_tone(trust * self._matches + linear(self._smoothed, topics), targets)
        weights = PrototypeWeights(*(array.astype(np.float32) for array in (topics, trust, *tone)))
        return PrototypeEngine(self._schema, self._encoders, self._space, self._matcher, weights)

    def refit(self, report: ProgressCallback) -> PrototypeEngine:
        return self.fit(np.arange(self._labelled), report)

    def _fit_tone(self, presence: Floats, targets: Ints) -> tuple[Floats, Floats, Floats]:
        prior = tone_prior(self._schema.labels, self._axes, self._tones, sigmoid(presence) ** 2)
        attention = grouped_softmax(presence, self._phrases.bounds)
        return fitting.fit_tone(prior, self._axes, self._tones, attention, self._phrases.bounds, targets)


def _sample(schema: Schema, texts: Sequence[str], labelled: int, most_phrases: int, seed: int) -> tuple[Ints, Phrases]:
    """As many rows as there is room for, the labelled ones first."""
    random = np.random.default_rng(seed)
    rows = np.r_[random.permutation(labelled), labelled + random.permutation(len(texts) - labelled)][:most_phrases]
    # An encoder reads only the start of a long text.
    lengths = [min(len(texts[row]), 600 if schema.task is Task.MULTI_CLASS else 5_000) for row in rows]
    rows = rows[np.cumsum(lengths) <= _MOST_CHARACTERS]
    phrases = Phrases.of([texts[row][:50_000] for row in rows])
    if schema.task is not Task.MULTI_CLASS:
        rows = rows[phrases.bounds[:-1] < most_phrases]
    return rows, phrases.take(range(len(rows)))
