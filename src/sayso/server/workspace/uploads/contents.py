"""What an uploaded file holds."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from sayso.analysis.collection.repeats import without_repeated_rows
from sayso.datasets.checks.check import CheckResult, check_dataset
from sayso.datasets.dataset import Dataset
from sayso.datasets.feedback import TonedSpan, read_feedback
from sayso.datasets.findings import rows_finding
from sayso.datasets.reader import read_dataset, read_texts
from sayso.errors import SaysoError
from sayso.schema import Example, Finding, Prediction, Schema, Task, text_key
from sayso.server import limits
from sayso.server.errors import TooLarge
from sayso.server.workspace.models import Project, TermKind, Vocabulary
from sayso.server.workspace.rows.columns import own_name
from sayso.server.workspace.uploads.exports import read_export
from sayso.tables.column_roles import SPLIT_COLUMN
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table, open_table


@dataclass(frozen=True)
class Contents:
    path: Path | None  # None for examples that came as values
    name: str
    options: ReadOptions
    dataset: Dataset | None  # None if it was read as unlabelled texts
    unlabelled: tuple[Example, ...]
    check: CheckResult | None
    # Of a raw export.
    text_columns: tuple[str, ...] = ()
    tones: Mapping[int, Sequence[TonedSpan]] = field(default_factory=dict)  # by the example's row
    findings: Sequence[Finding] = ()
    without_text: Sequence[Example] = ()

    def written(self, cells: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
        """Of these cells, each a line and a question's name, those that the file does not just leave blank."""
        if not (cells and self.path and self.dataset and self.dataset.layout and self.dataset.layout.label_columns):
            return set(cells)
        headings, lines = self.dataset.layout.label_columns, {line for line, _ in cells}
        with open_table(self.path, self.options, name=self.name) as table:
            places = {text_key(own_name(one)): table.header.index(one) for one in headings if one in table.header}
            rows = {row.line: row.cells for row in table.rows if row.line in lines}
        # A list of labels speaks of those that it leaves out. A review's other categories say nothing of this one.
        lists = list(places.values()) if self.dataset.schema.task is Task.MULTI_LABEL else []

        def is_filled(line: int, name: str) -> bool:
            own = places.get(text_key(name))
            return line in rows and any(rows[line][at].strip("[] ") for at in (lists if own is None else [own]))

        return {cell for cell in cells if is_filled(*cell)}


def read_contents(path: Path, name: str, options: ReadOptions, project: Project, *, labelled: bool) -> Contents:
    with open_table(path, options, name=name) as table:
        _check_size(table)
        schema = _as_headed(project.vocabulary, table.header)
    if schema and options.task not in (None, schema.task):
        message = "The project is {task}, so a file cannot be read into it as {found}."
        raise SaysoError("other-task", message, task=schema.task, found=options.task)
    dataset = None if options.label_columns else read_export(path, options, name, schema)
    if labelled:
        dataset = dataset or _read_labelled(path, name, options, schema)
        contents = Contents(path, name, options, dataset, dataset.unlabelled, check_dataset(dataset))
    elif dataset:
        contents = Contents(path, name, options, None, (*dataset.examples, *dataset.unlabelled), None)
    else:
        contents = _read_raw(Contents(path, name, options, None, (), None), path, project)
    texts = tuple(one for one in contents.unlabelled if one.text.strip())
    if not (labelled or texts):
        raise SaysoError("no-texts", "{file} holds no texts.", file=name)
    rated = [one for one in contents.unlabelled if not one.text.strip() and _has_other_cells(one)]
    notices = (
        [rows_finding("no-text", "Kept {rows} with no text, since a rating there counts.", rated)] if rated else []
    )
    return replace(contents, unlabelled=texts, without_text=rated, findings=[*contents.findings, *notices])


def _has_other_cells(row: Example) -> bool:
    return any(cell.strip() for name, cell in row.columns.items() if name != SPLIT_COLUMN)


def _read_raw(contents: Contents, path: Path, project: Project) -> Contents:
    feedback = read_feedback(path, contents.options, name=contents.name)
    beside = set(map(text_key, project.columns)) if project.rows.exists() else set()
    # Joined now, a title that earlier files left beside the text would make each of their reviews a new one.
    if len(feedback.text_columns) > 1 and not beside.isdisjoint(map(text_key, feedback.text_columns)):
        with suppress(SaysoError):
            return replace(contents, unlabelled=tuple(read_texts(path, contents.options, name=contents.name)))
    kept, repeats = without_repeated_rows(
        [Prediction(one.row, one.text, (), columns=one.columns) for one in feedback.rows]
    )
    rows, findings = tuple(feedback.rows[one.row] for one in kept), [*feedback.findings, *repeats]
    return replace(
        contents, unlabelled=rows, text_columns=feedback.text_columns, tones=feedback.tones, findings=findings
    )


def _read_labelled(path: Path, name: str, options: ReadOptions, schema: Schema | None) -> Dataset:
    like = schema if schema and (schema.labels or schema.categories) else None
    try:
        dataset = read_dataset(path, replace(options, task=schema.task) if schema else options, like=like, name=name)
    except SaysoError as error:
        if error.code != "no-labels":
            raise
        message = "If {name} holds texts alone, add it with {@split=unlabelled}. Otherwise: {problem}"
        raise SaysoError("no-labels", message, name=name, problem=error.message) from None
    empty = {row for finding in dataset.findings if finding.code == "empty-texts" for row in finding.rows}
    if not (empty and dataset.layout):
        return dataset
    # Training has no use for a row with no text, but the average rating has.
    with open_table(path, options, name=name) as table:
        beside = {heading: at for at, heading in enumerate(table.header) if heading in dataset.layout.other_columns}
        rated = [
            Example("", row=position, line=row.line, columns={heading: row.cells[at] for heading, at in beside.items()})
            for position, row in enumerate(table.rows)
            if position in empty
        ]
    findings = tuple(one for one in dataset.findings if one.code != "empty-texts")
    return replace(dataset, unlabelled=(*dataset.unlabelled, *rated), findings=findings)


def _as_headed(vocabulary: Vocabulary, header: Sequence[str]) -> Schema | None:
    """The project's schema, with the names that the file's columns still have from before a rename or a merge."""
    if vocabulary.schema is None or vocabulary.task == Task.MULTI_CLASS:
        return vocabulary.schema
    kind, headed = vocabulary.question_kind, defaultdict(list)
    for heading in map(own_name, header):
        headed[vocabulary.find(kind, heading)].append(heading)
    names = tuple(dict.fromkeys(name for key, own in vocabulary.questions.items() for name in headed.get(key, [own])))
    if kind is TermKind.CATEGORY:
        return replace(vocabulary.schema, categories=names)
    return replace(vocabulary.schema, labels=names)


def _check_size(table: Table) -> None:
    """In a pass that keeps nothing, since short rows take a hundred times their size in memory."""
    most = min(limits.MAX_ROWS_PER_UPLOAD, limits.MAX_CELLS_PER_UPLOAD // max(1, len(table.header)))
    if next(islice(table.rows, most, None), None) is not None:
        width = "" if most == limits.MAX_ROWS_PER_UPLOAD else f" of {len(table.header):,} columns"
        message = "{file} has more than {most:,} rows{width}. Split it into several files."
        raise TooLarge("too-many-rows", message, file=table.name, most=most, width=width)
