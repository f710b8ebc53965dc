from collections.abc import Iterator
from itertools import chain, starmap

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from sayso.engines.interface import UNKNOWN, Trainer, choice_count
from sayso.engines.ngram.engine import FOCUS_SHARE, NgramEngine, focus_of
from sayso.engines.ngram.features import Features, NgramVocabulary, count_ngrams, document_frequency, sum_by_text
from sayso.engines.ngram.opinions import opinion_buckets, opinion_sums
from sayso.engines.ngram.svm import fit_choices, fit_presence, fit_steps
from sayso.numerics import Floats, Ints
from sayso.progress import ProgressCallback
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases
from sayso.text.scripts import is_english

_MOST_NGRAMS = 200_000
_MOST_WEIGHTS = 40_000_000
_TEXTS_AT_ONCE = 500
# In the matrix that the solver gets. Training takes about 60 bytes for each.
_MOST_VALUES = 13_000_000
# The weight of a word's meaning in one category, against its meaning in all of them.
_OWN_SHARE = 0.8
# In English, a run of characters that more mentions have adds nothing to the words, and most of the solver's time.
_COMMON_RUN_SHARE, _COMMON_RUN_MENTIONS = 0.01, 25
# The counts of this many batches are kept. The rest are made twice, to save memory.
_BATCHES_KEPT = 10


class NgramTrainer(Trainer):
    name, description = "ngram", "n-grams"
    libraries = ("numpy", "scikit-learn")

    def __init__(self, schema: Schema, phrases: Phrases, targets: Ints) -> None:
        self._schema, self._targets = schema, targets
        outputs = len(schema.questions) * (1 + choice_count(schema))
        batches = list(phrases.batches(_TEXTS_AT_ONCE))
        kept = [count_ngrams(batch) for batch in batches[:_BATCHES_KEPT]]

        def counted() -> Iterator[tuple[csr_array, Ints]]:
            counts = chain(kept, map(count_ngrams, batches[_BATCHES_KEPT:]))
            return zip(counts, (batch.bounds for batch in batches), strict=True)

        frequency = document_frequency(starmap(sum_by_text, counted()))
        self._is_english_review = schema.task is Task.REVIEW and is_english(phrases.texts)
        if self._is_english_review:
            frequency[opinion_buckets()] = frequency[opinion_buckets()].clip(min=1)
        self._vocabulary = NgramVocabulary.learn(frequency, len(targets), min(_MOST_NGRAMS, _MOST_WEIGHTS // outputs))
        # A review is a row for each of its mentions, with its words twice.
        copies = max(1, 1.5 * (targets >= 0).sum() / len(targets)) if schema.task is Task.REVIEW else 1
        self._left_out = _commonest_runs(self._vocabulary, frequency, _MOST_VALUES / copies)
        self.features = self._features(counted(), phrases.bounds)
        self._opinions = opinion_sums(self._vocabulary) * self._is_english_review
        self.fit_work = 3e-8 * self.features.texts.nnz * outputs + 0.01

    def fit(self, rows: Ints, report: ProgressCallback) -> NgramEngine:
        features, targets = self.features.take(rows), self._targets[rows]
        presence = np.zeros((features.texts.shape[1] + 1, targets.shape[1]), dtype=np.float32)
        if self._schema.task is Task.MULTI_CLASS:
            choice = fit_choices(features.texts, targets[:, 0], len(self._schema.labels))
        else:
            for question, answers in enumerate(targets.T):
                labelled = answers != UNKNOWN
                texts = features.texts if labelled.all() else features.texts[labelled]
                presence[:, question] = fit_presence(texts, answers[labelled] >= 0)
                report(question / (targets.shape[1] + 1))
            is_review = self._schema.task is Task.REVIEW
            choice = self._fit_sentiment(features, targets, presence) if is_review else np.zeros_like(presence)
        report(1)
        texts_with = np.bincount(features.texts.indices, minlength=features.texts.shape[1]).astype(np.float32)
        known = np.where(self._left_out, 1, texts_with / (texts_with + 1))
        # The stored weights are rounded, and figures must be those of the stored model.
        rounded = (weights.astype(np.float16).astype(np.float32) for weights in (presence, choice, known))
        return NgramEngine(self._schema, self._vocabulary, *rounded)

    def _features(self, counted: Iterator[tuple[csr_array, Ints]], bounds: Ints) -> Features:
        def without_left_out(rows: csr_array) -> csr_array:
            rows.data[self._left_out[rows.indices]] = 0
            rows.eliminate_zeros()
            return rows.copy()

        each = starmap(self._vocabulary.features, counted)
        texts, phrases = zip(
            *((without_left_out(one.texts), without_left_out(one.phrases)) for one in each), strict=True
        )
        return Features(vstack(texts, format="csr"), vstack(phrases, format="csr"), bounds)

    def _fit_sentiment(self, features: Features, targets: Ints, presence: Floats) -> Floats:
        """One row per mention, so that what 'awful' means is learnt from every category at once."""
        ngrams, categories, labels = features.texts.shape[1], targets.shape[1], len(self._schema.labels)
        category, text = np.nonzero(targets.T >= 0)
        if not len(text):
            return np.zeros((ngrams + 1, categories * labels), dtype=np.float32)
        # Runs of characters get no weights of a category's own: that would double the time and gain nothing.
        first_word = self._vocabulary.first_word
        rows = _mention_features(features, targets, presence)
        if self._is_english_review:
            _drop_common_runs(rows, first_word)
        opinions, rows = csr_array(rows @ self._opinions), _with_ones(rows)
        rows = hstack(
            [rows, _by_category(_OWN_SHARE * rows[:, first_word:], category, categories), opinions], format="csr"
        )

        fitted = (fit_steps if self._schema.scale else fit_choices)(rows, targets[text, category], labels)
        shared, by_category, by_opinion, bias = np.split(fitted, [ngrams + 1, -1 - opinions.shape[1], -1])
        shared += np.vstack([self._opinions @ by_opinion, bias])
        weights = np.repeat(shared[:, None], categories, axis=1)
        weights[first_word:] += _OWN_SHARE * by_category.reshape(categories, -1, labels).transpose(1, 0, 2)
        return weights.reshape(ngrams + 1, -1)


def _commonest_runs(vocabulary: NgramVocabulary, frequency: Ints, most_values: float) -> NDArray[np.bool_]:
    """The columns to do without if there is too much text. Runs of characters that most texts have say least."""
    frequency, left_out = frequency[vocabulary.buckets], np.zeros(len(vocabulary.buckets), dtype=bool)
    rarest_first = np.argsort(frequency[: vocabulary.first_word], kind="stable")
    left_out[rarest_first] = frequency[vocabulary.first_word :].sum() + np.cumsum(frequency[rarest_first]) > most_values
    return left_out


def _mention_features(features: Features, targets: Ints, presence: Floats) -> csr_array:
    """For each mention, category by category: its text, weighted towards the phrases about that category."""
    focus = focus_of(features.phrases @ presence[:-1], features.bounds)
    focus[focus < 0.03] = 0
    mentions = []
    for category, mentioned in enumerate(targets.T >= 0):
        parts = focus[:, category], np.arange(len(focus), dtype=np.int32), features.bounds.astype(np.int32)
        attention = csr_array(parts)[mentioned]
        attention.eliminate_zeros()
        mentions.append((1 - FOCUS_SHARE) * features.texts[mentioned] + FOCUS_SHARE * (attention @ features.phrases))
    return vstack(mentions, format="csr")


def _drop_common_runs(mentions: csr_array, first_word: int) -> None:
    is_common = np.bincount(mentions.indices) > max(_COMMON_RUN_SHARE * mentions.shape[0], _COMMON_RUN_MENTIONS)
    is_common[first_word:] = False
    mentions.data[is_common[mentions.indices]] = 0
    mentions.eliminate_zeros()


def _with_ones(rows: csr_array) -> csr_array:
    return hstack([rows, csr_array(np.ones((rows.shape[0], 1), dtype=np.float32))], format="csr")


def _by_category(rows: csr_array, category: Ints, categories: int) -> csr_array:
    """Each row moved into the block of columns that its category has."""
    columns = rows.indices + np.repeat(category * rows.shape[1], np.diff(rows.indptr))
    shape = len(category), categories * rows.shape[1]
    return csr_array((rows.data, columns.astype(np.int32), rows.indptr), shape=shape)
