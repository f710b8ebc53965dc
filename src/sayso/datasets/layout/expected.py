"""The columns that match what is known beforehand: a model's schema, or the names in a categories file."""

import re
from collections.abc import Sequence

from sayso.datasets.labels.spellings import spelling_key
from sayso.datasets.layout.candidates import Candidate, Format, Strength
from sayso.datasets.layout.columns import Column, value_key
from sayso.schema import Schema, Task, text_key
from sayso.tables.column_roles import ColumnRole

_LONGEST_OWN_SCALE = 7
_BETWEEN_NAMES = re.compile(r"""[][|#;,\n"']""")


def matching_schema(columns: Sequence[Column], candidates: Sequence[Candidate], like: Schema) -> Candidate | None:
    """The columns that have a schema's names or values, with any that go with them."""
    by_name = {text_key(column.name): column for column in columns}
    known = {value_key(label) for label in like.labels}
    if like.task is not Task.REVIEW:
        if text_key(like.label_column) in by_name and not by_name[text_key(like.label_column)].is_empty:
            return Candidate(Format.LABELS, (by_name[text_key(like.label_column)],))
        singles = [candidate.columns[0] for candidate in candidates if candidate.format is Format.LABELS]
        singles += [column for column in columns if column.role is ColumnRole.DETAIL]
        fitting = [column for column in singles if column.share(lambda key: key.split("|")[0] in known) > 0.5]
        if len(fitting) == 1 and not fitting[0].is_numeric:
            return Candidate(Format.LABELS, (fitting[0],))
    if like.task is Task.MULTI_CLASS:
        return None
    is_review = like.task is Task.REVIEW
    named = {by_name[key] for key in map(text_key, like.questions) if key in by_name}
    named = {column for column in named if _holds_answers(column, known, is_review)}
    if not any(column.counts for column in named) and any(each.strength >= Strength.LIKELY for each in candidates):
        return None
    groups = [set(each.columns) for each in candidates if each.format in (Format.CATEGORIES, Format.FLAGS)]
    beside = min((group for group in groups if group & named), key=len, default=set())
    beside = {column for column in beside if _holds_answers(column, known, is_review)}
    members = tuple(column for column in columns if column in named | beside)
    return Candidate(Format.CATEGORIES if is_review else Format.FLAGS, members) if members else None


def matching_names(
    text: Column, columns: Sequence[Column], candidates: Sequence[Candidate], task: Task | None, names: Sequence[str]
) -> list[Candidate]:
    """Beside a categories file, a column is labels if it has one of its names, holds them, or leaves no doubt."""
    keys = set(map(spelling_key, names))
    named = [column for column in columns if spelling_key(column.name) in keys and _could_be_answers(column)]
    if task is not Task.MULTI_CLASS and any(column.distinct for column in named):
        groups = [each.columns for each in candidates if each.format in (Format.CATEGORIES, Format.FLAGS)]
        beside = min((group for group in groups if set(group) & set(named)), key=len, default=())
        chosen = tuple(column for column in columns if column in named or column in beside)
        are_flags = all(column.holds_flags for column in chosen if column.counts) and len(chosen) > 1
        is_multi_label = task is Task.MULTI_LABEL or (are_flags and not task)
        return [Candidate(Format.FLAGS if is_multi_label else Format.CATEGORIES, chosen)]

    def holds_names(column: Column) -> bool:
        return column.share(lambda key: not keys.isdisjoint(map(spelling_key, [key, *_BETWEEN_NAMES.split(key)]))) > 0.5

    if holding := [one for one in candidates if one.format is not Format.CATEGORIES and holds_names(one.columns[0])]:
        return holding
    if task is not Task.REVIEW and (single := list(filter(holds_names, columns))):
        return [Candidate(Format.LABELS, (column,)) for column in single]
    is_asked = task in (Task.MULTI_CLASS, Task.MULTI_LABEL)
    clear = [one for one in candidates if one.strength is Strength.CLEAR or (is_asked and one.format is Format.FLAGS)]
    return [each for each in clear if each.format is not Format.LABELS or is_asked]


def _holds_answers(column: Column, known: set[str], is_review: bool) -> bool:
    """False for a column such as "product" that only shares its name with a category or label."""
    if not column.counts:
        return True
    if not is_review:
        return column.holds_flags or column.is_numeric
    return column.share(known.__contains__) > 0 or column.holds_sentiments or not column.is_full


def _could_be_answers(column: Column) -> bool:
    """False for an export's own "price" or "size", beside a category of that name."""
    if not column.counts or column.holds_sentiments or column.holds_flags:
        return True
    is_scale = column.is_on_a_scale if column.is_numeric else len(column.counts) <= _LONGEST_OWN_SCALE
    return is_scale and column.is_sparse
