"""The one reader: a file, a DataFrame or records to examples."""

import csv
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sayso.data.build import build_dataset
from sayso.data.dataset import Dataset, Layout, ReadOptions
from sayso.schema import NONE, Example, Schema, Task

_DEFAULTS = ReadOptions()


def read_texts(source: Any, options: ReadOptions = _DEFAULTS, *, name: str | None = None) -> Iterator[Example]:
    for row, record in enumerate(_records(source)):
        cells = {key: "" if value is None else str(value) for key, value in record.items()}
        text = cells.pop(options.text_column or "text")
        yield Example(text, row=row, line=row + 2, columns=cells)


def _records(source: Any) -> Iterator[dict[str, Any]]:
    if not isinstance(source, str | os.PathLike):
        yield from source.to_dict("records") if hasattr(source, "to_dict") else source
        return
    with Path(source).open(encoding="utf-8-sig", newline="") as file:
        yield from map(json.loads, file) if Path(source).suffix == ".jsonl" else csv.DictReader(file)


def read_dataset(
    source: Any,
    options: ReadOptions = _DEFAULTS,
    *,
    like: Schema | None = None,
    keep_all: bool = False,
    name: str | None = None,
) -> Dataset:
    rows = list(read_texts(source, options))
    others = [column for column in rows[0].columns if column in ("date", "product", "stars", "id")]
    columns = list(options.label_columns) or [column for column in rows[0].columns if column not in others]
    joined = any("|" in row.columns[columns[0]] for row in rows)
    guess = Task.REVIEW if len(columns) > 1 else Task.MULTI_LABEL if joined else Task.MULTI_CLASS
    task = like.task if like else options.task or guess
    examples = []
    for row in rows:
        labels = frozenset(
            (column if task is Task.REVIEW else None, label)
            for column in columns
            for label in row.columns[column].split("|")
            if label not in ("", NONE)
        )
        examples.append(replace(row, labels=labels, columns={column: row.columns[column] for column in others}))
    categories = columns if task is Task.REVIEW else ()
    dataset = build_dataset(task, examples, categories=categories, label_column=columns[0], like=like)
    return replace(dataset, layout=Layout(options.text_column or "text", tuple(columns), tuple(others)))
