"""Read what a model is to learn from: labelled rows, the names of categories, and texts with no labels."""

from dataclasses import replace
from typing import Any

from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset, read_texts
from sayso.schema import Category
from sayso.tables.options import ReadOptions


def read_training_data(data: Any, options: ReadOptions, categories: Any = None, unlabelled: Any = None) -> Dataset:
    dataset = read_dataset(data, options, categories=categories)
    if unlabelled is None:
        return dataset
    # Unlabelled texts teach through the names, and the labels' own names serve if no others are given.
    named = dataset.categories or tuple(map(Category, dataset.schema.topics))
    texts = read_texts(unlabelled, replace(options, label_columns=()), like=dataset.schema)
    return replace(dataset, categories=named, unlabelled=(*dataset.unlabelled, *texts))
