"""Examples to a dataset: the schema, the order of its labels, and the limits."""

from collections.abc import Iterable
from dataclasses import replace

from sayso.datasets.dataset import Dataset
from sayso.errors import SaysoError
from sayso.schema import MAX_CATEGORIES, MAX_LABELS, Example, Schema, Task


def build_dataset(
    task: Task,
    examples: Iterable[Example],
    *,
    categories: Iterable[str] = (),
    labels: Iterable[str] = (),
    label_column: str = "label",
    like: Schema | None = None,
) -> Dataset:
    """A dataset of exactly these examples.

    The schema also holds `categories` (in their order), `labels` and all of `like`, with examples or without.
    """
    examples, like = tuple(examples), like or Schema(task, (), label_column=label_column)
    found = {label for example in examples for label in example.labels}
    names = {name for _, name in found}.union(labels, like.labels)
    mentioned = sorted({category for category, _ in found if category is not None})
    ordered = tuple(dict.fromkeys([*like.categories, *categories, *mentioned]))
    check_limits(len(names), len(ordered))
    schema = replace(like, task=task, labels=tuple(sorted(names)), categories=ordered)
    if schema.scale:
        schema = replace(schema, labels=tuple(sorted(schema.labels, key=float)))
    return Dataset(schema, examples)


def check_limits(labels: int, categories: int) -> None:
    for what, found, limit in (("categories", categories, MAX_CATEGORIES), ("different labels", labels, MAX_LABELS)):
        if found > limit:
            message = "Found {found:,} {what}, and the limit is {limit:,}. Merge some, or check {@label_columns}."
            raise SaysoError("too-many-labels", message, found=found, what=what, limit=limit)
