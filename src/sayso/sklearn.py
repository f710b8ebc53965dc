"""sayso's classifier as a scikit-learn estimator."""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from sayso.api.verbs import train_model
from sayso.datasets.build import build_dataset
from sayso.errors import SaysoError
from sayso.model.keywords import PresetName, one_of
from sayso.model.model import pack_model, unpack_model
from sayso.schema import Example, Preset, Task
from sayso.training.options import TrainOptions

__all__ = ["TextClassifier"]


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw texts, so it needs no vectorizer before it. The parameters are those of `sayso.train`.

    `y` is one class for each text or, for multi-label, a matrix of 0 and 1. After `fit`, `classes_` holds the classes
    and `model_` the sayso model.
    """

    def __init__(
        self,
        preset: PresetName | None = None,
        *,
        encoder: str | os.PathLike[str] | None = None,
        seed: int = 0,
        max_skew: float | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.preset = preset
        self.encoder = encoder
        self.seed = seed
        self.max_skew = max_skew
        self.time_limit = time_limit

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """Learn from every text: none is set aside to test on."""
        texts, y = _texts(X), y.toarray() if sparse.issparse(y) else np.asarray(y)
        check_consistent_length(texts, y)
        check_classification_targets(y)
        if type_of_target(y) == "multilabel-indicator":
            task, self.classes_, given = Task.MULTI_LABEL, np.arange(y.shape[1]), [np.flatnonzero(row > 0) for row in y]
        else:
            self.classes_, places = np.unique(column_or_1d(y, warn=True), return_inverse=True)
            task, given = Task.MULTI_CLASS, list(places[:, None])
        # Not through the table reader, which would merge "Yes" with "yes" and split "a|b".
        names = [str(label) for label in self.classes_]
        examples = [
            Example(text, frozenset((None, names[place]) for place in places), row=row, line=row + 1)
            for row, (text, places) in enumerate(zip(texts, given, strict=True))
            if text.strip()
        ]
        encoder = os.fspath(self.encoder) if self.encoder else None
        options = TrainOptions(one_of(Preset, self.preset), encoder, self.seed, 0, self.max_skew, self.time_limit)
        self.model_ = train_model(build_dataset(task, examples, labels=names), options)
        return self

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """A row for each text, and a column for each of `classes_`."""
        check_is_fitted(self)
        names = [str(label) for label in self.classes_]
        scores = [prediction.scores or {} for prediction in self.model_.predict(_texts(X), scores=True)]
        table = np.array([[each[name] for name in names] for each in scores], dtype=float).reshape(-1, len(names))
        if self.model_.schema.task is Task.MULTI_LABEL:
            return table
        # sayso gives an empty text no class, but scikit-learn needs one: take the classes' shares in training.
        table[~table.any(axis=1)] = [self.model_.label_counts.get((None, name), 0) for name in names]
        return table / table.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """The likeliest class of each text or, for multi-label, a matrix of 0 and 1."""
        check_is_fitted(self)
        if self.model_.schema.task is Task.MULTI_CLASS:
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        predictions = self.model_.predict(_texts(X))
        matrix = np.zeros((len(predictions), len(self.classes_)), dtype=int)
        for row, prediction in zip(matrix, predictions, strict=True):
            row[[int(answer.label) for answer in prediction.labels]] = 1
        return matrix

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {**state, "model_": pack_model(state["model_"])} if "model_" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({**state, "model_": unpack_model(state["model_"])} if "model_" in state else state)


def _texts(given: Any) -> list[str]:
    """A list, an array or a Series of texts, or a table with one column of them. A missing text is empty."""
    cells = np.asarray(given if hasattr(given, "shape") or isinstance(given, str) else list(given), dtype=object)
    cells = cells[:, 0] if cells.shape[1:] == (1,) else cells
    if cells.ndim == 1 and all(isinstance(cell, str) or _is_missing(cell) for cell in cells):
        return [str(cell) if isinstance(cell, str) else "" for cell in cells]
    raise SaysoError("not-texts", "X must be one column of texts, such as frame['text'], with no vectorizer before it.")


def _is_missing(cell: Any) -> bool:
    return str(cell) in ("None", "nan", "<NA>")
