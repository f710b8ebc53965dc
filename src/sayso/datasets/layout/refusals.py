"""Errors for a table whose labels are missing or unclear. Each offers the options that would settle it."""

import string
from collections.abc import Sequence

from sayso.datasets.layout.candidates import Candidate, Format, Strength
from sayso.datasets.layout.columns import Column
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Task
from sayso.tables.table import Table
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
