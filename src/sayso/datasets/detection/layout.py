"""Which columns are the labels: those that options name, those that a model expects, or the likeliest ones."""

import string
from collections.abc import Sequence
from dataclasses import replace

from sayso.datasets.detection.candidates import Candidate, Shape, Strength, changes_within_a_text, find_candidates
from sayso.datasets.detection.columns import LABEL_ROLES, Column, value_key
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Finding, Schema, Task, text_key
from sayso.tables.column_roles import PREDICTED, ColumnRole, is_output
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table
from sayso.text.wording import choices, listed, quoted

_SHAPES = {
    Task.MULTI_CLASS: (Shape.LABELS,),
    Task.MULTI_LABEL: (Shape.LABELS, Shape.FLAGS),
    Task.REVIEW: (Shape.CATEGORIES, Shape.MENTION_ROWS, Shape.MENTION_LISTS),
}
_DESCRIPTIONS = {
    Shape.LABELS: ("one column of labels", None),
    Shape.FLAGS: ("a 0/1 column per label", Task.MULTI_LABEL),
    Shape.CATEGORIES: ("reviews with a column per category", Task.REVIEW),
    Shape.MENTION_ROWS: ("reviews with a row per mention", Task.REVIEW),
    Shape.MENTION_LISTS: ("reviews with a list of mentions", Task.REVIEW),
}


def choose_labels(
    table: Table, text: Column, columns: Sequence[Column], options: ReadOptions, like: Schema | None
) -> Candidate:
    task = like.task if like else options.task
    if options.label_columns:
        headings = dict.fromkeys(_find_named(table, wanted) for wanted in options.label_columns)
        if text.heading in headings:
            message = "{column} cannot be both the text and a label. Check {@label_columns}."
            raise SaysoError("bad-option", message, column=quoted(text.heading))
        return _as_named(text, [columns[table.header.index(heading)] for heading in headings], task)
    given = [column for column in columns if column is not text and not is_output(column.heading)]
    candidates = _strongest(_candidates(text, given, task, like))
    if predicted := [column for column in columns if column.heading.startswith(PREDICTED)]:
        candidates = _beside_predictions(candidates, given, _as_named(text, predicted, task))
    if not candidates and (only := _only_other_column(given)) and task is not Task.REVIEW:
        candidates = [Candidate(Shape.LABELS, (only,))]
        message = "Took {column} for the labels, since it is the only column beside the texts."
        table.findings.append(Finding("only-column", "notice", Message(message, column=quoted(only.heading))))
    if not candidates:
        raise _no_labels(table, text, given, task)
    if len(candidates) > 1:
        raise _several_candidates(table, candidates, task)
    _check_headings(table, candidates[0])
    return candidates[0]


def _only_other_column(columns: Sequence[Column]) -> Column | None:
    """A table of nothing but texts and stars asks for the stars to be learnt."""
    others = [column for column in columns if not (column.unheaded and (column.is_counter or column.is_empty))]
    return others[0] if len(others) == 1 and others[0].could_be_labels and len(others[0].counts) > 1 else None


def _find_named(table: Table, wanted: str) -> str:
    headings = set(map(text_key, table.header))
    only_predicted = text_key(wanted) not in headings and text_key(PREDICTED + wanted) in headings
    return table.find(PREDICTED + wanted if only_predicted else wanted)


def _as_named(text: Column, columns: Sequence[Column], task: Task | None) -> Candidate:
    """The shape of columns that are known to be the labels."""
    chosen = tuple(columns)
    filled = [column for column in columns if column.counts]
    if len(columns) == 1:
        if columns[0].holds_mentions and task in (None, Task.REVIEW):
            return Candidate(Shape.MENTION_LISTS, chosen)
        if task is Task.MULTI_LABEL and columns[0].holds_flags and columns[0].role not in LABEL_ROLES:
            return Candidate(Shape.FLAGS, chosen)
        return Candidate(Shape.CATEGORIES if task is Task.REVIEW else Shape.LABELS, chosen)
    if task is Task.MULTI_CLASS:
        message = "A multi-class task has one label column; found {columns}. Name one with {@label_columns}."
        raise SaysoError("bad-option", message, columns=listed(quoted(column.heading) for column in columns))
    flags = [column for column in filled if column.holds_flags]
    if task is Task.MULTI_LABEL:
        return Candidate(Shape.FLAGS if 2 * len(flags) >= len(filled) else Shape.LABELS, chosen)
    if task is None and filled and flags == filled and not columns[0].heading.startswith(PREDICTED):
        return Candidate(Shape.FLAGS, chosen)
    return _as_mention_rows(text, chosen) or Candidate(Shape.CATEGORIES, chosen)


def _as_mention_rows(text: Column, columns: tuple[Column, ...]) -> Candidate | None:
    if len(columns) != 2 or columns[0].heading.startswith(PREDICTED):
        return None
    category, sentiment = sorted(columns, key=lambda column: column.could_be_sentiments)
    if not category.counts or category.holds_sentiments or category.counts.keys() & sentiment.counts.keys():
        return None
    is_plain = sentiment.could_be_sentiments or changes_within_a_text(text, category)
    return Candidate(Shape.MENTION_ROWS, (category, sentiment)) if is_plain and not category.is_numeric else None


def _candidates(text: Column, columns: Sequence[Column], task: Task | None, like: Schema | None) -> list[Candidate]:
    candidates = find_candidates(text, columns)
    if like and (expected := _expected(columns, candidates, like)):
        return [expected]
    if task is None:
        return [_with_empty_categories(candidate, columns) for candidate in candidates]
    fitting = [candidate for candidate in candidates if candidate.shape in _SHAPES[task]]
    for candidate in candidates:
        first, last = candidate.columns[0], candidate.columns[-1]
        if task is Task.REVIEW and candidate.shape is Shape.FLAGS:
            fitting.append(replace(candidate, shape=Shape.CATEGORIES))
        elif task is Task.REVIEW and candidate.shape is Shape.LABELS and not like:
            fitting.append(Candidate(Shape.CATEGORIES, (first,), min(candidate.strength, Strength.POSSIBLE)))
        elif task is not Task.REVIEW and candidate.shape is Shape.MENTION_ROWS and candidate.strength is Strength.CLEAR:
            fitting += [Candidate(Shape.LABELS, (first,)), Candidate(Shape.LABELS, (last,))]
    return fitting


def _expected(columns: Sequence[Column], candidates: Sequence[Candidate], like: Schema) -> Candidate | None:
    """The columns that have a schema's names or values, with any that go with them."""
    by_name = {text_key(column.name): column for column in columns}
    known = {value_key(label) for label in like.labels}
    if like.task is not Task.REVIEW:
        if text_key(like.label_column) in by_name and not by_name[text_key(like.label_column)].is_empty:
            return Candidate(Shape.LABELS, (by_name[text_key(like.label_column)],))
        singles = [candidate.columns[0] for candidate in candidates if candidate.shape is Shape.LABELS]
        singles += [column for column in columns if column.role is ColumnRole.DETAIL]
        fitting = [column for column in singles if column.share(lambda key: key.split("|")[0] in known) > 0.5]
        if len(fitting) == 1 and not fitting[0].is_numeric:
            return Candidate(Shape.LABELS, (fitting[0],))
    if like.task is Task.MULTI_CLASS:
        return None
    is_review = like.task is Task.REVIEW
    named = {by_name[key] for key in map(text_key, like.questions) if key in by_name}
    named = {column for column in named if _holds_answers(column, known, is_review)}
    if not any(column.counts for column in named) and any(each.strength >= Strength.LIKELY for each in candidates):
        return None
    groups = [set(candidate.columns) for candidate in candidates if candidate.shape in (Shape.CATEGORIES, Shape.FLAGS)]
    beside = min((group for group in groups if group & named), key=len, default=set())
    beside = {column for column in beside if _holds_answers(column, known, is_review)}
    members = tuple(column for column in columns if column in named | beside)
    return Candidate(Shape.CATEGORIES if is_review else Shape.FLAGS, members) if members else None


def _holds_answers(column: Column, known: set[str], is_review: bool) -> bool:
    """False for a column such as "product" that only shares its name with a category or label."""
    if not column.counts:
        return True
    if not is_review:
        return column.holds_flags or column.is_numeric
    return column.share(known.__contains__) > 0 or column.holds_sentiments or not column.is_full


def _with_empty_categories(candidate: Candidate, columns: Sequence[Column]) -> Candidate:
    """A column of sentiments beside categories that nobody has filled yet is a category too."""
    first = candidate.columns[0]
    has_blank_siblings = any(column.role is None and not column.counts and not column.unheaded for column in columns)
    is_sentiments = candidate.shape is Shape.LABELS and first.role not in LABEL_ROLES and first.holds_sentiments
    return replace(candidate, shape=Shape.CATEGORIES) if is_sentiments and has_blank_siblings else candidate


def _strongest(candidates: Sequence[Candidate]) -> list[Candidate]:
    best = max((candidate.strength for candidate in candidates), default=None)
    return [candidate for candidate in candidates if candidate.strength == best]


def _beside_predictions(candidates: list[Candidate], given: Sequence[Column], predicted: Candidate) -> list[Candidate]:
    """`predicted:` columns are the labels only where there are no others."""
    names = {text_key(column.name) for column in predicted.columns}
    if truth := tuple(column for column in given if text_key(column.name) in names and column.could_be_labels):
        same = [candidate for candidate in candidates if set(truth) & set(candidate.columns)]
        return same or [replace(predicted, columns=truth)]
    if not candidates or candidates[0].strength is Strength.LAST_RESORT:
        return [predicted]
    return candidates if candidates[0].strength is Strength.CLEAR else [*candidates, predicted]


def _check_headings(table: Table, candidate: Candidate) -> None:
    for column in candidate.columns:
        if column.heading in table.repeated:
            message = "{name} has two columns with the heading of {column}, and one holds labels. Rename the other."
            raise SaysoError("repeated-heading", message, name=table.name, column=quoted(column.heading))
        if column.unheaded and candidate.shape in (Shape.FLAGS, Shape.CATEGORIES):
            message = "In {name}, {column} holds labels but has no heading. Give it one."
            raise SaysoError("missing-heading", message, name=table.name, column=column.heading)


def _no_labels(table: Table, text: Column, columns: Sequence[Column], task: Task | None) -> SaysoError:
    wanted = f"labels for a {task.value} task" if task else "labels"
    usable = [column.heading for column in columns if column.could_be_labels]
    if not columns:
        advice = "there is no other column. Add one, with a comma, semicolon or tab before it."
    elif usable:
        advice = "the other columns are {others}. Stars, products and the like are learnt only if you ask:{usable}"
    else:
        advice = "the other columns are {others}. Fill in the labels, or name their column with {@label_columns}."
    others = listed((quoted(column.heading) for column in columns), 40)
    rest = Message(advice, others=others, usable=choices("label_columns", usable[:10]))
    message = "Found no {wanted} in {name}. The texts are in {text}, and {rest}"
    return SaysoError("no-labels", message, wanted=wanted, name=table.name, text=quoted(text.heading), rest=rest)


def _several_candidates(table: Table, candidates: Sequence[Candidate], task: Task | None) -> SaysoError:
    ways = [_way(*_DESCRIPTIONS[candidate.shape], candidate.columns) for candidate in candidates[:8]]
    columns = tuple(column for candidate in candidates for column in candidate.columns)
    are_numbered = len({column.heading.rstrip(string.digits) for column in columns}) == 1
    are_single = all(each.shape is Shape.LABELS for each in candidates)
    if are_single and are_numbered and task in (None, Task.MULTI_LABEL):
        ways.append(_way("a text's labels spread over several columns", Task.MULTI_LABEL, columns))
    elif are_single and task is None and all(column.counts.keys() & columns[0].counts.keys() for column in columns):
        ways.append(_way(*_DESCRIPTIONS[Shape.CATEGORIES], columns))
    message = "The labels of {name} can be read in more than one way. Choose one:{ways}"
    return SaysoError("ambiguous-labels", message, name=table.name, ways=Message.joining("", ways))


def _way(description: str, task: Task | None, columns: Sequence[Column]) -> Message:
    options = [Option("task", task.value)] if task else []
    options += [Option("label_columns", column.heading) for column in columns]
    return Message("\n  {description}:\n    {options}", description=description, options=Message.joining(" ", options))
