"""What the user is told of labels that are missing, unclear or set aside, with the options that would settle it."""

import string
from collections.abc import Iterator, Sequence

from sayso.datasets.layout.candidates import Candidate, Format, Strength
from sayso.datasets.layout.columns import LABEL_ROLES, Column
from sayso.datasets.layout.loaded import LoadedTable
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Finding, Task
from sayso.tables.column_roles import PREDICTED, ColumnRole
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table
from sayso.text.masking import masked
from sayso.text.wording import choices, listed, quoted

_DESCRIPTIONS = {
    Format.LABELS: ("one column of labels", None),
    Format.FLAGS: ("a 0/1 column per label", Task.MULTI_LABEL),
    Format.CATEGORIES: ("reviews with a column per category", Task.REVIEW),
    Format.MENTION_ROWS: ("reviews with a row per mention", Task.REVIEW),
    Format.MENTION_LISTS: ("reviews with a list of mentions", Task.REVIEW),
}
_NO_LABELS_YET = Message(
    "With no labels, start from `sayso insights`, or from `sayso discover` and train with {@categories}."
)


def check_headings(table: Table, candidate: Candidate) -> None:
    for column in candidate.columns:
        if column.heading in table.repeated:
            message = "{name} has two columns with the heading of {column}, and one holds labels. Rename the other."
            raise SaysoError("repeated-heading", message, name=table.name, column=quoted(column.heading))
        if column.unheaded and candidate.format in (Format.FLAGS, Format.CATEGORIES):
            message = "In {name}, {column} holds labels but has no heading. Give it one."
            raise SaysoError("missing-heading", message, name=table.name, column=column.heading)


def no_labels_error(table: Table, text: Column, columns: Sequence[Column], task: Task | None) -> SaysoError:
    wanted = Message("labels for a {task} task", task=task) if task else "labels"
    usable = [column.heading for column in columns if column.could_be_labels]
    if not columns:
        advice = "there is no other column. Add one, with a comma, semicolon or tab before it."
    elif usable:
        advice = "the other columns are {others}. Stars, products and the like are learnt only if you ask:{usable}"
    else:
        advice = "the other columns are {others}. Fill in the labels, or name their column with {@label_columns}."
    others = listed((quoted(column.heading) for column in columns), 40)
    rest = Message(advice, others=others, usable=choices("label_columns", usable[:10]))
    message = "Found no {wanted} in {name}. The texts are in {text}, and {rest}\n{road}"
    return SaysoError(
        "no-labels", message, wanted=wanted, name=table.name, text=quoted(text.heading), rest=rest, road=_NO_LABELS_YET
    )


def ambiguity_error(table: Table, candidates: Sequence[Candidate], task: Task | None) -> SaysoError:
    ways = [_way(*_DESCRIPTIONS[candidate.format], candidate.columns) for candidate in candidates[:8]]
    columns = tuple(column for candidate in candidates for column in candidate.columns)
    are_numbered = len({column.heading.rstrip(string.digits) for column in columns}) == 1
    are_single = all(each.format is Format.LABELS for each in candidates)
    if are_single and are_numbered and task in (None, Task.MULTI_LABEL):
        ways.append(_way("a text's labels spread over several columns", Task.MULTI_LABEL, columns))
    elif are_single and task is None and all(column.counts.keys() & columns[0].counts.keys() for column in columns):
        ways.append(_way(*_DESCRIPTIONS[Format.CATEGORIES], columns))
    if all(each.strength <= Strength.POSSIBLE for each in candidates):
        ways.append(Message("\n{road}", road=_NO_LABELS_YET))
    message = "The labels of {name} can be read in more than one way. Choose one:{ways}"
    return SaysoError("ambiguous-labels", message, name=table.name, ways=Message.joining("", ways))


def _way(description: str, task: Task | None, columns: Sequence[Column]) -> Message:
    options = [Option("task", task.value)] if task else []
    options += [Option("label_columns", column.heading) for column in columns]
    return Message("\n  {description}:\n    {options}", description=description, options=Message.joining(" ", options))


def about_columns(
    loaded: LoadedTable, candidate: Candidate, options: ReadOptions, names: Sequence[str]
) -> Iterator[Finding]:
    chosen, form = candidate.columns, candidate.format
    others = [column for column in loaded.given if column not in chosen]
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
        beside = [column for column in others if column in among and column.role in (None, ColumnRole.RATER)]
        if odd := [column for column in beside if column.counts and column.could_be_labels]:
            template = (
                "Set aside {columns}: it is unlike the label columns beside it. "
                "If it holds labels too, write them the same way, or name every label column with {@label_columns}."
            )
            yield Finding("set-aside", "notice", Message(template, columns=_with_values(odd)))


def _with_values(columns: Sequence[Column]) -> str:
    cells = {column.heading: masked(next(iter(column.distinct))) for column in columns}
    return listed(f"{quoted(heading)} (such as {quoted(cell, 20)})" for heading, cell in cells.items())
