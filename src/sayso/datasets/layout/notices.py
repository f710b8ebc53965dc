"""What the user should know about the columns that were taken for labels, and those that were not."""

from collections.abc import Iterator, Sequence

from sayso.datasets.layout.candidates import Candidate, Format
from sayso.datasets.layout.columns import LABEL_ROLES, Column
from sayso.datasets.layout.loaded import LoadedTable
from sayso.errors import Message
from sayso.schema import Finding
from sayso.tables.column_roles import PREDICTED, ColumnRole, is_output
from sayso.tables.options import ReadOptions
from sayso.text.masking import masked
from sayso.text.wording import listed, quoted


def about_columns(
    loaded: LoadedTable, candidate: Candidate, options: ReadOptions, names: Sequence[str]
) -> Iterator[Finding]:
    chosen, form = candidate.columns, candidate.format
    others = [column for column in loaded.beside_text if column not in chosen and not is_output(column.heading)]
    if form is Format.FLAGS and options.task is None and any(not one.is_full and len(one.counts) > 1 for one in chosen):
        message = Message("Read 0 and an empty cell alike, as no label. If 0 is a sentiment, add {@task=review}.")
        yield Finding("zero-or-empty", "notice", message)
    if options.label_columns:
        return
    if not chosen:
        if unused := [column for column in others if column.role in LABEL_ROLES and column.could_be_labels]:
            template = "Set aside {columns}: it names none of the categories. If it is labels, add {@label_columns}."
            yield Finding("set-aside", "notice", Message(template, columns=_with_values(unused)))
    elif chosen[0].heading.startswith(PREDICTED):
        template = "The predicted: columns are the labels, since there are no others. Correct them before training."
        yield Finding("predicted-labels", "notice", Message(template))
    elif form in (Format.CATEGORIES, Format.FLAGS):
        if form is Format.CATEGORIES and (empty := [column.heading for column in others if column.is_unused_category]):
            template = "Set aside {columns}: no row has a value there. A category needs examples."
            yield Finding("empty-columns", "notice", Message(template, columns=listed(map(quoted, empty))))
        places = sorted(map(loaded.columns.index, chosen))
        among = set(loaded.columns[max(0, places[0] - 1) : places[-1] + 2])
        if odd := [column for column in others if column in among and _looks_like_labels(column)]:
            template = (
                "Set aside {columns}: it is unlike the label columns beside it. "
                "If it holds labels too, write them the same way, or name every label column with {@label_columns}."
            )
            yield Finding("set-aside", "notice", Message(template, columns=_with_values(odd)))


def _looks_like_labels(column: Column) -> bool:
    return column.role in (None, ColumnRole.RATER) and bool(column.counts) and column.could_be_labels


def _with_values(columns: Sequence[Column]) -> str:
    cells = {column.heading: masked(next(iter(column.distinct))) for column in columns}
    return listed(f"{quoted(heading)} (such as {quoted(cell, 20)})" for heading, cell in cells.items())
