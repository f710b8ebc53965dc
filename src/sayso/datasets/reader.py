"""The one reader: files, a DataFrame or records to examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sayso.datasets.build import build_dataset
from sayso.datasets.categories import read_categories
from sayso.datasets.dataset import Dataset, Layout
from sayso.datasets.examples import ExampleReader
from sayso.datasets.layout.candidates import Format
from sayso.datasets.layout.layout import choose_labels, holds_labels
from sayso.datasets.layout.loaded import load_table
from sayso.datasets.layout.messages import about_columns
from sayso.datasets.layout.review_parts import toned_columns
from sayso.datasets.layout.text_column import columns_of
from sayso.datasets.layout.text_parts import with_joined_text
from sayso.datasets.sources import open_source
from sayso.datasets.texts import open_texts
from sayso.errors import SaysoError
from sayso.schema import Example, Schema, Task
from sayso.tables.cells import take_sample
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.wording import listed, quoted

DEFAULT_SCALE = ("negative", "neutral", "positive")


def read_texts(
    source: Any, options: ReadOptions = NO_OPTIONS, *, like: Schema | None = None, name: str | None = None
) -> Iterator[Example]:
    """Every data row, empty texts too, in constant memory. `texts.open_texts` also gives the header."""
    with open_texts(source, options, like=like, name=name) as texts:
        yield from texts


def has_labels(source: Any, options: ReadOptions = NO_OPTIONS, *, name: str | None = None) -> bool:
    """Whether a table's first rows hold labels or predictions. A shop's stars and variants are neither."""
    with open_source(source, options, name=name) as table:
        rows = take_sample(table.rows)
    if not (options.text_columns or table.text_columns) and (toned := toned_columns(columns_of(table, rows, options))):
        table = with_joined_text(replace(table, rows=iter(rows)), ReadOptions(text_column=tuple(toned)), None)
        rows = list(table.rows)
    return holds_labels(load_table(table, rows, options, keep_all=True), options)


def read_dataset(
    source: Any,
    options: ReadOptions = NO_OPTIONS,
    *,
    like: Schema | None = None,
    categories: Any = None,
    keep_all: bool = False,
    name: str | None = None,
) -> Dataset:
    """The labelled texts of a file, a folder, a list of Paths, a DataFrame or an iterable of records.

    `like` reads them as that schema's task, with its spellings. With `categories`, which is anything that
    `read_categories` takes, there may be few labels or none. `keep_all` leaves out no row for want of a text or
    a label. `name` is what messages call the source.
    """
    is_given = categories is not None and not (isinstance(categories, tuple) and not categories)
    named = read_categories(categories) if is_given else ()
    names = tuple(category.name for category in named)
    # A record's key may first appear in the last record.
    source = list(source) if isinstance(source, Iterator) else source
    with open_source(source, options, like=like, name=name, unguard=True) as table:
        rows = list(table.rows)
    loaded = load_table(table, rows, options, keep_all=keep_all)
    if loaded.export and loaded.export.has_a_row_per_answer:
        options = replace(options, task=Task.MULTI_LABEL)
    candidate = choose_labels(loaded, options, like, names, keep_empty=keep_all)
    reader = ExampleReader(loaded, candidate, options, like, names)
    examples, unlabelled = reader.read(keep_all=keep_all)
    headings = tuple(column.heading for column in candidate.columns)
    if not examples and not named:
        message = "No row of {name} has a label in {columns}. Fill them in, or check {@label_columns}."
        raise SaysoError("no-labels", message, name=table.name, columns=listed(map(quoted, headings)))
    schema = _schema(reader, examples, names, like)
    if len(table.text_columns) > 1:
        schema = replace(schema, text_columns=table.text_columns)
    findings = (*table.findings, *about_columns(loaded, candidate, options, names), *reader.findings)
    others = tuple(column.heading for column in loaded.beside_text if column.heading not in headings)
    tool = f", from {loaded.export.tool}" if loaded.export else ""
    layout = Layout(loaded.text.heading, headings, others, table.format + tool)
    return Dataset(schema, tuple(examples), tuple(unlabelled), findings, layout, named)


def _schema(reader: ExampleReader, examples: Sequence[Example], names: Sequence[str], like: Schema | None) -> Schema:
    task, columns, topics = reader.parsed.task, reader.candidate.columns, [*names, *reader.parsed.categories]
    if task is Task.REVIEW:
        scale = _starting_scale(examples) if names and not (like and like.labels) else ()
        return build_dataset(task, examples, categories=topics, labels=scale, like=like).schema
    if reader.candidate.format is Format.FLAGS:
        return build_dataset(task, examples, labels=topics, label_column="labels", like=like).schema
    heading = columns[0].name if len(columns) == 1 and not columns[0].unheaded else "label"
    return build_dataset(task, examples, labels=names, label_column=heading, like=like).schema


def _starting_scale(examples: Sequence[Example]) -> Sequence[str]:
    """The user's first few labels may all be complaints, and the model must still be able to praise."""
    used = {label for example in examples for _, label in example.labels}
    if not used:
        return DEFAULT_SCALE
    return ("negative", "positive") if used <= set(DEFAULT_SCALE) else ()
