"""Read what a model is to learn from: labelled rows, the names of categories, and texts with no labels."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from sayso.api.notices import log, tell
from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset, read_texts
from sayso.schema import Category, Example, Schema
from sayso.tables.column_roles import is_output
from sayso.tables.options import ReadOptions
from sayso.text.wording import counted, listed

_NAMES_SHOWN = 30


def read_training_data(data: Any, options: ReadOptions, categories: Any = None, unlabelled: Any = None) -> Dataset:
    categories, options = with_themes(categories, options)
    dataset = read_dataset(data, options, categories=categories)
    if unlabelled is not None:
        # Unlabelled texts teach through the names, and the labels' own names serve if no others are given.
        named = dataset.categories or tuple(map(Category, dataset.schema.topics))
        texts = read_texts(unlabelled, replace(options, label_columns=()), like=dataset.schema)
        dataset = replace(dataset, categories=named, unlabelled=(*dataset.unlabelled, *texts))
    _say_what_was_understood(dataset)
    return dataset


def with_themes(categories: Any, options: ReadOptions) -> tuple[Any, ReadOptions]:
    """What `discover` returned stands for its categories, and knows whether they are a review's or classes."""
    if categories is None:
        return None, options
    from sayso.groups.themes import Discovery

    if isinstance(categories, Discovery):
        return categories.categories(), replace(options, task=options.task or categories.task)
    return categories, options


def read_held_out(role: str, source: Any, options: ReadOptions, like: Schema) -> Sequence[Example] | None:
    """The test or validation rows, if a source of them was given."""
    if source is None:
        return None
    dataset = read_dataset(source, options, like=like)
    origin = f" from {source}" if isinstance(source, str | PathLike) else ""
    log.info(f"{f'{role} rows:':14} {len(dataset.examples):,}{origin}")
    tell(dataset.findings, log.info)
    return dataset.examples


def _say_what_was_understood(dataset: Dataset) -> None:
    schema = dataset.schema
    answers = f"sentiments {listed(schema.labels, 12)}" if schema.categories else counted(len(schema.labels), "label")
    log.info(f"Task:          {schema.task.value} ({counted(len(dataset.examples), 'example')}; {answers})")
    if dataset.categories:
        log.info(f"Categories:    {listed((category.name for category in dataset.categories), _NAMES_SHOWN)}")
        log.info(f"Unlabelled:    {counted(len(dataset.unlabelled), 'text')}")
    if layout := dataset.layout:
        log.info(f"Read as:       {layout.format}")
        log.info(f"Text column:   {layout.text_column}")
        log.info(f"Label columns: {listed(layout.label_columns, _NAMES_SHOWN) or 'none'}")
        users_own = (column for column in layout.other_columns if not is_output(column))
        log.info(f"Set aside:     {listed(users_own, _NAMES_SHOWN) or 'nothing'}")
