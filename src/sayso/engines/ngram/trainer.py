import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from sayso.engines.interface import UNKNOWN, Floats, Ints, ProgressCallback, Trainer, choice_count
from sayso.engines.ngram.engine import FOCUS_SHARE, NgramEngine, focus_of
from sayso.engines.ngram.features import Features, Vocabulary, count_ngrams
from sayso.engines.ngram.svm import fit_choices, fit_presence, fit_steps
from sayso.schema import Schema, Task
from sayso.text.phrases import Phrases

_MOST_NGRAMS = 200_000
_MOST_WEIGHTS = 40_000_000
_TEXTS_AT_ONCE = 2_000
# A category's own say in what a word means, beside what it means in all categories.
_OWN_SHARE = 0.6


class NgramTrainer(Trainer):
    name, description = "ngram", "n-grams"
    libraries = ("numpy", "scikit-learn")

    def __init__(self, schema: Schema, phrases: Phrases, targets: Ints) -> None:
        self._schema, self._targets = schema, targets
        counts = vstack([count_ngrams(batch) for batch in phrases.batches(_TEXTS_AT_ONCE)], format="csr")
        outputs = len(schema.questions) * (1 + choice_count(schema))
        self._vocabulary = Vocabulary.learn(counts, phrases.bounds, min(_MOST_NGRAMS, _MOST_WEIGHTS // outputs))
        self.features = self._vocabulary.features(counts, phrases.bounds)
        self.fit_work = self.refit_work = 3e-8 * self.features.texts.nnz * outputs + 0.01

    def fit(self, rows: Ints, report: ProgressCallback) -> NgramEngine:
        features, targets = self.features.take(rows), self._targets[rows]
        presence = np.zeros((features.texts.shape[1] + 1, targets.shape[1]), dtype=np.float32)
        if self._schema.task is Task.MULTI_CLASS:
            choice = fit_choices(features.texts, targets[:, 0], len(self._schema.labels))
        else:
            for question, answers in enumerate(targets.T):
                known = answers != UNKNOWN
                texts = features.texts if known.all() else features.texts[known]
                presence[:, question] = fit_presence(texts, answers[known] >= 0)
                report(question / (targets.shape[1] + 1))
            is_review = self._schema.task is Task.REVIEW
            choice = self._fit_sentiment(features, targets, presence) if is_review else np.zeros_like(presence)
        report(1)
        texts_with = np.bincount(features.texts.indices, minlength=features.texts.shape[1]).astype(np.float32)
        return NgramEngine(self._schema, self._vocabulary, presence, choice, texts_with / (texts_with + 1))

    def refit(self, report: ProgressCallback) -> NgramEngine:
        fitted = self.fit(np.arange(len(self._targets)), report)
        # The stored weights are rounded, and figures must be those of the stored model.
        return NgramEngine.from_files(self._schema, fitted.files())

    def _fit_sentiment(self, features: Features, targets: Ints, presence: Floats) -> Floats:
        """One row per mention, so that what 'awful' means is learnt from every category at once."""
        ngrams, categories, labels = features.texts.shape[1], targets.shape[1], len(self._schema.labels)
        category, text = np.nonzero(targets.T >= 0)
        if not len(text):
            return np.zeros((ngrams + 1, categories * labels), dtype=np.float32)
        shared = _with_ones(_mention_features(features, targets, presence))
        own_columns = shared.indices + np.repeat(category, np.diff(shared.indptr)) * (ngrams + 1)
        own_parts = shared.data * _OWN_SHARE, own_columns.astype(np.int32), shared.indptr
        own = csr_array(own_parts, shape=(len(text), categories * (ngrams + 1)))
        rows = hstack([shared, own], format="csr")

        fitted = (fit_steps if self._schema.scale else fit_choices)(rows, targets[text, category], labels)
        blocks = fitted[:-1].reshape(1 + categories, ngrams + 1, labels)
        weights = blocks[0] + _OWN_SHARE * blocks[1:]
        weights[:, -1] += fitted[-1]
        return weights.transpose(1, 0, 2).reshape(ngrams + 1, -1)


def _mention_features(features: Features, targets: Ints, presence: Floats) -> csr_array:
    """For each mention, category by category: its text, leaning towards the phrases about that category."""
    focus = focus_of(features.phrases @ presence[:-1], features.bounds)
    focus[focus < 0.03] = 0
    mentions = []
    for category, mentioned in enumerate(targets.T >= 0):
        parts = focus[:, category], np.arange(len(focus), dtype=np.int32), features.bounds.astype(np.int32)
        attention = csr_array(parts)[mentioned]
        attention.eliminate_zeros()
        mentions.append((1 - FOCUS_SHARE) * features.texts[mentioned] + FOCUS_SHARE * (attention @ features.phrases))
    return vstack(mentions, format="csr")


def _with_ones(rows: csr_array) -> csr_array:
    return hstack([rows, csr_array(np.ones((rows.shape[0], 1), dtype=np.float32))], format="csr")
