"""The one reader: a file, a DataFrame or records to examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from sayso.datasets.build import build_dataset
from sayso.datasets.dataset import Dataset, Layout
from sayso.datasets.detection.candidates import Candidate, Shape
from sayso.datasets.detection.columns import Column
from sayso.datasets.detection.layout import choose_labels
from sayso.datasets.labels import LabelReader
from sayso.datasets.texts import choose_text_column, columns_of, open_texts, unguarded
from sayso.datasets.unlabelled import judge_blank_rows, rows_finding
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Example, Finding, Schema, Task, text_key
from sayso.tables.cells import TableRow
from sayso.tables.column_roles import PREDICTED, SPLIT_COLUMN, is_output
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.tables.table import Table, open_table
from sayso.tables.values import TOTAL, as_number
from sayso.text.wording import listed, quoted

_LONGEST_FOOTER = 3


def read_texts(source: Any, options: ReadOptions = NO_OPTIONS, *, name: str | None = None) -> Iterator[Example]:
    """Every data row, empty texts too, in constant memory. `texts.open_texts` also gives the header."""
    with open_texts(source, options, name=name) as texts:
        yield from texts


def read_dataset(
    source: Any,
    options: ReadOptions = NO_OPTIONS,
    *,
    like: Schema | None = None,
    keep_all: bool = False,
    name: str | None = None,
) -> Dataset:
    """The labelled texts of a path, a DataFrame or an iterable of records.

    `like` reads them as that schema's task, with its spellings. `keep_all` leaves out no row for want of a text or
    a label. `name` is what messages call the source.
    """
    # A record's key may first appear in the last record.
    with open_table(list(source) if isinstance(source, Iterator) else source, options, name=name) as table:
        rows = list(map(unguarded, table.rows) if table.is_delimited else table.rows)
    if not rows:
        raise SaysoError("no-rows", "{name} has no rows of data. It needs a column of texts.", name=table.name)
    columns = columns_of(table, rows, options)
    text = choose_text_column(table, columns, options)
    positions, findings = _rows_with_texts(table, rows, text, keep_all)
    if len(positions) < len(rows):
        rows = [rows[position] for position in positions]
        columns = columns_of(table, rows, options)
        text = columns[table.header.index(text.heading)]
    candidate = choose_labels(table, text, columns, options, like)
    if keep_all and not options.label_columns and not like:
        candidate = _with_unused_categories(candidate, columns)
    reader = LabelReader(table.name, [row.line for row in rows], positions, options, like)
    labelled = reader.read(candidate)
    others = [column for column in columns if column is not text and column not in candidate.columns]
    has_column_each = like and candidate.shape in (Shape.CATEGORIES, Shape.FLAGS)
    missing = frozenset(like.questions if like and has_column_each else ()) - set(labelled.categories)
    examples = []
    for at, (position, row) in enumerate(zip(positions, rows, strict=True)):
        cells = {column.heading: column.cells[at] for column in others}
        unknown = labelled.unknown[at] | missing if labelled.unknown[at] else missing
        examples.append(Example(text.cells[at], labelled.labels[at], unknown, position, row.line, cells))
    findings = [*table.findings, *findings, *labelled.findings, *_about_columns(candidate, columns, others, options)]
    if missing:
        message = "There is no column for {names}: these rows neither teach nor test it."
        names = listed(map(quoted, sorted(missing)))
        findings.append(Finding("missing-columns", "warning", Message(message, names=names)))
    if marked := list(compress(examples, labelled.unknown)):
        message = 'In {rows}, a category has "?" and is left unknown. If that means "not mentioned", add {fix}.'
        findings.append(rows_finding("unanswered-cells", message, marked, fix=Option("none_label", "?")))
    blank = _blank_rows(candidate, examples)
    if candidate.shape is Shape.MENTION_ROWS:
        examples = _one_for_each_text(examples)
    if labelled.task is Task.REVIEW:
        examples = _without_contradictions(examples, findings)
    unlabelled = [] if keep_all else [example for example in examples if example.row in blank and not example.labels]
    if len(unlabelled) == len(examples) and not (like and options.blank_rows == "keep"):
        headings = listed(quoted(column.heading) for column in candidate.columns)
        message = "No row of {name} has a label in {columns}. Fill them in, or check {@label_columns}."
        raise SaysoError("no-labels", message, name=table.name, columns=headings)
    # An export from the workspace says which rows nobody has labelled.
    choice = options.blank_rows
    if stated := [example for example in unlabelled if example.columns.get(SPLIT_COLUMN) == "unlabelled"]:
        unlabelled, choice = stated, choice or "skip"
    keep_blank, notices = judge_blank_rows(labelled.task, unlabelled, len(examples), choice, table.name)
    findings += notices
    left_out = set() if keep_blank else {example.row for example in unlabelled}
    dataset = build_dataset(
        labelled.task,
        (example for example in examples if example.row not in left_out),
        categories=labelled.categories if labelled.task is Task.REVIEW else (),
        labels=labelled.categories if candidate.shape is Shape.FLAGS else (),
        label_column=_label_column(candidate),
        like=like,
    )
    label_columns = tuple(column.heading for column in candidate.columns)
    layout = Layout(text.heading, label_columns, tuple(column.heading for column in others), table.format)
    return replace(dataset, unlabelled=() if keep_blank else tuple(unlabelled), findings=tuple(findings), layout=layout)


def _rows_with_texts(
    table: Table, rows: list[TableRow], text: Column, keep_all: bool
) -> tuple[list[int], list[Finding]]:
    def stubs(positions: Sequence[int]) -> list[Example]:
        return [Example("", row=position, line=rows[position].line) for position in positions]

    positions = list(range(len(rows)))
    findings = []
    if len(rows) > 2 and _is_total(rows[-1]):
        findings.append(rows_finding("total-row", "Left out {rows} of totals.", stubs([positions.pop()])))
    if keep_all:
        return positions, findings
    if footer := _footer(rows[: len(positions)]):
        findings.append(rows_finding("footer", "Left out {rows} of notes below the table.", stubs(positions[-footer:])))
        del positions[-footer:]
    if text.is_empty:
        message = "The column {column} of {name} is empty. Name another with {@text_column}."
        raise SaysoError("no-text-column", message, column=quoted(text.heading), name=table.name)
    if empty := [position for position in positions if not text.cells[position].strip()]:
        message = "Left out {rows} with no text. If merged cells hold it, repeat the text in each of their rows."
        findings.append(rows_finding("empty-texts", message, stubs(empty), warn=True))
    return [position for position in positions if text.cells[position].strip()], findings


def _is_total(row: TableRow) -> bool:
    keys = [text_key(cell) for cell in row.cells if cell.strip()]
    return bool(keys) and bool(TOTAL.fullmatch(keys[0].rstrip(":"))) and all(map(as_number, keys[1:]))


def _footer(rows: Sequence[TableRow]) -> int:
    """How many rows at the end are notes: each a lone first cell, below the table's only gap."""
    gap = next((at for at in range(1, len(rows)) if rows[at].line > rows[at - 1].line + 1), len(rows))
    below = rows[gap:]
    are_notes = len(below) <= _LONGEST_FOOTER < gap and not any(cell.strip() for row in below for cell in row.cells[1:])
    return len(below) if are_notes else 0


def _with_unused_categories(candidate: Candidate, columns: Sequence[Column]) -> Candidate:
    """In a score, a category that the truth never mentions still counts."""
    if candidate.shape is not Shape.CATEGORIES:
        return candidate
    members = [column for column in columns if column in candidate.columns or _is_unused_category(column)]
    return replace(candidate, columns=tuple(members))


def _is_unused_category(column: Column) -> bool:
    return not (column.counts or column.role or column.unheaded or is_output(column.heading))


def _about_columns(
    candidate: Candidate, columns: Sequence[Column], others: Sequence[Column], options: ReadOptions
) -> Iterator[Finding]:
    if candidate.columns[0].heading.startswith(PREDICTED) and not options.label_columns:
        message = "The predicted: columns are the labels, since there are no others. Correct them before training."
        yield Finding("predicted-labels", "notice", message)
    unused = [column.heading for column in others if _is_unused_category(column)]
    if unused and candidate.shape is Shape.CATEGORIES and not options.label_columns:
        message = "Set aside {columns}: no row has a value there. A category needs examples."
        yield Finding("empty-columns", "notice", Message(message, columns=listed(map(quoted, unused))))
    if candidate.shape in (Shape.CATEGORIES, Shape.FLAGS) and not options.label_columns:
        places = sorted(map(columns.index, candidate.columns))
        among = set(columns[max(0, places[0] - 1) : places[-1] + 2])
        odd = [column for column in others if column in among and _looks_like_labels(column)]
        if odd:
            shown = listed(f"{quoted(each.heading)} (such as {quoted(next(iter(each.distinct)), 20)})" for each in odd)
            message = (
                "Set aside {columns}: the values are unlike those of the label columns beside it. "
                "If they are labels too, write them the same way, or name every label column with {@label_columns}."
            )
            yield Finding("set-aside", "notice", Message(message, columns=shown))
    has_zeros_and_gaps = any(not column.is_full and len(column.counts) > 1 for column in candidate.columns)
    if candidate.shape is Shape.FLAGS and options.task is None and has_zeros_and_gaps:
        message = Message("Read 0 and an empty cell alike, as no label. If 0 is a sentiment, add {@task=review}.")
        yield Finding("zero-or-empty", "notice", message)


def _looks_like_labels(column: Column) -> bool:
    return column.role is None and not is_output(column.heading) and bool(column.counts) and column.could_be_labels


def _blank_rows(candidate: Candidate, examples: Sequence[Example]) -> set[int]:
    """The rows that nobody may have labelled. Writing NONE, or 0 where other rows are empty, is labelling."""
    if candidate.shape is not Shape.LABELS:
        cells = zip(*(column.cells for column in candidate.columns), strict=True)
        empty = {example.row for example, row in zip(examples, cells, strict=True) if not any(map(str.strip, row))}
        if empty or candidate.shape in (Shape.CATEGORIES, Shape.MENTION_ROWS):
            return empty
    return {example.row for example in examples if not example.labels}


def _one_for_each_text(mentions: Sequence[Example]) -> list[Example]:
    by_text = defaultdict(list)
    for mention in mentions:
        by_text[mention.text.strip()].append(mention)
    return [
        replace(rows[0], labels=frozenset().union(*(row.labels for row in rows))) if len(rows) > 1 else rows[0]
        for rows in by_text.values()
    ]


def _without_contradictions(examples: list[Example], findings: list[Finding]) -> list[Example]:
    """A category to which one text gives two sentiments is unknown for that text."""
    torn = []
    for position, example in enumerate(examples):
        categories = [category for category, _ in example.labels]
        if len(set(categories)) < len(categories):
            twice = frozenset(category for category in categories if category and categories.count(category) > 1)
            labels = frozenset(label for label in example.labels if label[0] not in twice)
            examples[position] = replace(example, labels=labels, unknown=example.unknown | twice)
            torn.append(example)
    if torn:
        message = (
            "In {rows}, a text gives one category two sentiments, so that category is left unknown there. "
            "Keep the stronger one, or add a sentiment such as mixed."
        )
        findings.append(rows_finding("conflicting-labels", message, torn, warn=True))
    return examples


def _label_column(candidate: Candidate) -> str:
    first = candidate.columns[0]
    if candidate.shape is Shape.LABELS and len(candidate.columns) == 1 and not first.unheaded:
        return first.name
    return "labels" if candidate.shape is Shape.FLAGS else "label"
