"""Read what a model is to learn from: labelled rows, the names of categories, and texts with no labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset, read_texts
from sayso.schema import Category, Example, Schema
from sayso.tables.options import ReadOptions


def read_training_data(data: Any, options: ReadOptions, categories: Any = None, unlabelled: Any = None) -> Dataset:
    dataset = read_dataset(data, options, categories=categories)
    if unlabelled is None:
        return dataset
    # Unlabelled texts teach through the names, and the labels' own names serve if no others are given.
    named = dataset.categories or tuple(map(Category, dataset.schema.topics))
    texts = read_texts(unlabelled, replace(options, label_columns=()), like=dataset.schema)
    return replace(dataset, categories=named, unlabelled=(*dataset.unlabelled, *texts))


def read_held_out(
    role: str, source: Any, options: ReadOptions, like: Schema, notify: Callable[[str], None]
) -> Sequence[Example] | None:
    """The test or validation rows, if a source of them was given."""
    if source is None:
        return None
    dataset = read_dataset(source, options, like=like)
    notify(f"{f'{role} rows:':14} {len(dataset.examples):,} from {source}")
    for finding in dataset.findings:
        notify(finding.with_level)
    return dataset.examples
