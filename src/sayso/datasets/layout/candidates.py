"""The ways in which a table's columns could be its labels, each with how strongly the table suggests it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from itertools import pairwise

from sayso.datasets.layout.columns import FEW_ROWS, LABEL_ROLES, Column, value_key
from sayso.tables.column_roles import ColumnRole
from sayso.tables.values import as_flag

_LONGEST_SCALE = 12
_ABOUT_THE_ROW = (ColumnRole.STATUS, ColumnRole.RATER)
_OVERALL = (ColumnRole.LABEL, ColumnRole.SENTIMENT)


class Format(Enum):
    LABELS = auto()  # cells name a class, or several labels
    FLAGS = auto()  # a 0/1 column per label
    CATEGORIES = auto()  # a column of sentiments per category
    MENTION_ROWS = auto()  # a category column, then a sentiment column
    MENTION_LISTS = auto()  # cells list categories with their sentiments


class Strength(IntEnum):
    LAST_RESORT = 0
    POSSIBLE = 1
    LIKELY = 2
    CLEAR = 3


@dataclass(frozen=True)
class Candidate:
    format: Format
    columns: tuple[Column, ...]
    strength: Strength = Strength.CLEAR


def find_candidates(text: Column, columns: Sequence[Column]) -> list[Candidate]:
    filled = [column for column in columns if not column.is_empty]
    candidates = [Candidate(Format.MENTION_LISTS, (column,)) for column in filled if column.holds_mentions]
    free = [column for column in filled if not column.holds_mentions]
    for find in (_flags_with_unscored_rows, _word_scale, _number_scales, _flags, _unknown_scale):
        groups = find([column for column in free if column.could_be_labels and not column.structures])
        candidates += groups
        free = _unused(free, groups)
    pairs = _mention_rows(text, free)
    free = _unused(free, [pair for pair in pairs if pair.strength is Strength.CLEAR])
    singles = [(column, _strength_alone(column)) for column in free]
    candidates += [Candidate(Format.LABELS, (one,), strength) for one, strength in singles if strength is not None]
    return candidates + pairs


def changes_within_a_text(text: Column, column: Column) -> int:
    """How often a row repeats the text above it with another value in this column."""
    rows = pairwise(zip(text.cells, column.cells, strict=True))
    return sum(above == below and first != second for (above, first), (below, second) in rows)


def _unused(columns: Sequence[Column], candidates: Sequence[Candidate]) -> list[Column]:
    used = {column for candidate in candidates for column in candidate.columns}
    return [column for column in columns if column not in used]


def _strength_alone(column: Column) -> Strength | None:
    if column.role in LABEL_ROLES and not column.holds_dates:
        if column.role is ColumnRole.LABEL and column.is_named_exactly:
            return Strength.CLEAR
        if column.is_named_exactly or column.could_be_labels:
            return Strength.LIKELY if len(column.distinct) > 1 else Strength.LAST_RESORT
    if column.role is ColumnRole.DETAIL and not column.could_be_labels:
        return None  # many a review's title is "Great"
    if column.holds_sentiment_words or (column.is_signed and column.role is not ColumnRole.NUMBER):
        return Strength.LIKELY
    if column.role is not None or not column.could_be_labels:
        return None
    return Strength.POSSIBLE if len(column.distinct) > 1 else Strength.LAST_RESORT


def _group(form: Format, members: Sequence[Column], strength: Strength) -> list[Candidate]:
    """Columns as one candidate. A lone "label" or "sentiment" among categories judges the whole text, and stays out."""
    overall = [column for column in members if column.role in _OVERALL and column.is_named_exactly]
    if len(overall) == len(members):
        return []
    members = [column for column in members if column not in overall]
    return [Candidate(form, tuple(members), strength)] if len(members) > 1 else []


def _flags_with_unscored_rows(columns: Sequence[Column]) -> list[Candidate]:
    """0/1 columns in which -1 fills whole rows. As a sentiment, it would also stand beside other values."""
    members = [column for column in columns if column.is_full and "-1" in column.counts]
    if len(members) < 2 or any(not column.counts.keys() <= {"-1", "0", "1"} for column in members):
        return []
    rows = [set(map(value_key, row)) for row in set(zip(*(column.cells for column in members), strict=True))]
    is_unscored = {"0", "1"} in rows and all(row == {"-1"} for row in rows if "-1" in row)
    return [Candidate(Format.FLAGS, tuple(members))] if is_unscored else []


def _word_scale(columns: Sequence[Column]) -> list[Candidate]:
    """Columns of words that we know as sentiments, and those that share their values."""
    scale = {key for column in columns if column.holds_sentiment_words for key in column.counts}
    words = {key for key in scale if as_flag(key) is None}
    members = [column for column in columns if not column.is_numeric and column.share(words.__contains__) >= 0.5]
    return _group(Format.CATEGORIES, members, Strength.CLEAR)


def _number_scales(columns: Sequence[Column]) -> list[Candidate]:
    """Columns of small numbers. Stars and counts are such numbers too, but are seldom empty and never negative."""
    numeric = [column for column in columns if column.is_on_a_scale and not _counts_things(column)]
    signed = [column for column in numeric if column.is_signed]
    if not signed and sum(column.holds_flags for column in numeric) > 1:
        # Beside 0/1 columns, only gaps or a 0 suggest that a column is on a longer scale with them.
        numeric = [column for column in numeric if column.holds_flags or not column.is_full or 0 in column.numbers]
    if len(signed) > 1:
        # A rater's number is in every row, is never negative, and goes beyond what any category has.
        highest = max(abs(number) for column in signed for number in column.numbers)
        numeric = [column for column in numeric if not column.is_full or max(column.numbers) <= highest]
    if all(column.holds_flags for column in numeric):
        return []
    sparse = [column for column in numeric if not column.is_full]
    if signed:
        reach = max(2, *(abs(number) for column in signed for number in column.numbers if abs(number) <= 10))
        low, high = -reach, reach
    else:
        known = [number for column in (sparse if len(sparse) > 1 else numeric) for number in column.numbers]
        low, high = min(known), max(known)
    members, doubtful = [], []
    for column in numeric:
        fits = column.share_between(low, high) >= 0.8
        unlike_the_rest = column.is_full and len(sparse) > 1 and len(column.cells) >= FEW_ROWS
        if column.is_signed or (fits and not unlike_the_rest):
            members.append(column)
        elif fits or not column.is_full:
            doubtful.append(column)
    # "Length" and "quantity" can be categories too.
    counting = set(columns) - set(numeric)
    doubtful += [each for each in counting if each.is_sparse and each.share_between(low, high) == 1]
    candidates = _group(Format.CATEGORIES, members, Strength.CLEAR if signed else _by_numbers(members))
    flags = [column for column in members if column.holds_flags]
    if candidates and not signed and not sparse and len(flags) > 1:
        candidates.append(Candidate(Format.FLAGS, tuple(flags), candidates[0].strength))
    return _with_and_without(candidates, doubtful, columns)


def _counts_things(column: Column) -> bool:
    if column.role is ColumnRole.TEXT or column.unheaded:  # "Bewertung" and "avaliação" also mean a rating
        return column.is_full and not column.holds_flags and not column.is_signed
    return column.role in (ColumnRole.NUMBER, *_ABOUT_THE_ROW) and not column.is_signed


def _flags(columns: Sequence[Column]) -> list[Candidate]:
    flags = [column for column in columns if column.holds_flags and column.role not in _ABOUT_THE_ROW]
    # A file writes all of its labels one way, so a yes/no column among 0/1 columns is something else.
    candidates = []
    for in_digits in (True, False):
        members = [column for column in flags if column.is_numeric is in_digits]
        members = [column for column in members if column.role is not ColumnRole.NUMBER or len(column.counts) > 1]
        candidates += _group(Format.FLAGS, members, _by_numbers(members))
    return candidates


def _by_numbers(members: Sequence[Column]) -> Strength:
    """Two full columns can be alike by chance."""
    is_chance = len(members) == 2 and all(column.is_full for column in members)
    return Strength.POSSIBLE if is_chance else Strength.LIKELY


def _unknown_scale(columns: Sequence[Column]) -> list[Candidate]:
    """Columns that share a few words, in whatever language."""
    short = [column for column in columns if 0 < len(column.counts) <= _LONGEST_SCALE and not column.is_numeric]
    short = [column for column in short if not column.holds_flags and not (column.is_full and column.role)]
    seen = Counter(key for column in short for key in column.counts)
    members = [column for column in short if column.share(lambda key: seen[key] > 1) >= 0.5]
    if all(column.role in LABEL_ROLES for column in members):
        return []
    scale = {key for column in members for key in column.counts}
    members = [column for column in short if column in members or column.share(lambda key: seen[key] > 1)]
    members = [column for column in members if scale & column.counts.keys()]
    doubtful = [column for column in short if column not in members and not column.is_full and column.role is None]
    return _with_and_without(_group(Format.CATEGORIES, members, _by_numbers(members)), doubtful, columns)


def _with_and_without(candidates: list[Candidate], doubtful: list[Column], order: Sequence[Column]) -> list[Candidate]:
    if not candidates or not doubtful:
        return candidates
    wider = tuple(column for column in order if column in candidates[0].columns or column in doubtful)
    return [*candidates, replace(candidates[0], columns=wider)]


def _mention_rows(text: Column, columns: Sequence[Column]) -> list[Candidate]:
    """Pairs of a category and a sentiment column: clear from both headings, or from a text's several rows."""
    usable = [column for column in columns if column.role in (None, *LABEL_ROLES) and not column.structures]
    usable = [column for column in usable if column.could_be_labels or column.role is not None]
    sentiments = [column for column in usable if column.could_be_sentiments]
    categories = [column for column in usable if column not in sentiments and not column.is_numeric]
    if not categories or len(usable) < 2:
        return []
    changes = {column: changes_within_a_text(text, column) for column in usable}
    named = [column for column in categories if column.role is ColumnRole.CATEGORY]
    candidates = []
    for category in named or categories:
        is_repeated = changes[category] >= max(1, 0.03 * len(text.cells))
        # In a language that we do not know, the sentiment is the column that changes less from mention to mention.
        others = [column for column in usable if column is not category and len(column.counts) <= _LONGEST_SCALE]
        for sentiment in sentiments or [column for column in others if changes[column] <= changes[category]]:
            if is_repeated or (category.role is ColumnRole.CATEGORY and sentiment.role is ColumnRole.SENTIMENT):
                candidates.append(Candidate(Format.MENTION_ROWS, (category, sentiment)))
            elif sentiments:
                strength = Strength.LIKELY if category.role else Strength.POSSIBLE
                candidates.append(Candidate(Format.MENTION_ROWS, (category, sentiment), strength))
    return candidates
