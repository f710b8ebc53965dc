"""Which of a file's rows the project has already.

Two rows are one review if they have the same id, or else the same words and no other column in which they differ.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from sayso.errors import SaysoError
from sayso.schema import Labels, text_key
from sayso.tables.dates import DateOrder, is_written_date, readings

_NUMBER = re.compile(r"-?\d{1,30}([.,]\d{1,30})?")
_MINUTE = re.compile(r"\d:(\d\d)")


@dataclass(frozen=True, slots=True)
class Comparable:
    """A row of the file or of the project."""

    digest: str
    columns: Mapping[str, str]  # those that are filled in
    labels: Labels


def by_id(incoming: Sequence[Comparable], stored: Mapping[str, int], column: str) -> dict[int, int]:
    """From positions in the file to rows, which `stored` gives by their value in this column."""
    given = [row.columns.get(column, "") for row in incoming]
    for value, count in Counter(filter(None, given)).most_common(1):
        if count > 1:
            message = "{count} rows have {value} in {column}, so it is no id. Choose another column."
            raise SaysoError("repeated-id", message, count=count, value=repr(value), column=repr(column))
    return {at: stored[value] for at, value in enumerate(given) if value and value in stored}


def by_text(
    incoming: Mapping[int, Comparable], stored: Mapping[int, Comparable], *, text_alone: bool
) -> dict[int, int]:
    """Each row is matched once, and first with the row that is most like it."""
    waiting, free, matches = dict(incoming), dict(stored), {}

    def pair(key: Callable[[Comparable], Hashable]) -> None:
        rows = defaultdict(list)
        for pk in reversed(free):
            rows[key(free[pk])].append(pk)
        for at in list(waiting):
            if alike := rows.get(key(waiting[at])):
                matches[at] = alike.pop()
                del waiting[at], free[matches[at]]

    pair(lambda row: (row.digest, frozenset(row.columns.items()), row.labels))
    pair(lambda row: (row.digest, frozenset(row.columns.items())))
    for at, pk in _without_a_difference(waiting, free).items():
        matches[at] = pk
        del waiting[at], free[pk]
    if text_alone:
        pair(lambda row: row.digest)
    return matches


def differing(one: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
    return [name for name in one if name in other and not _same(one[name], other[name])]


def _without_a_difference(waiting: Mapping[int, Comparable], free: Mapping[int, Comparable]) -> dict[int, int]:
    """Thousands of rows may say "Great!", so they are looked up by the columns that both sides have filled in."""
    groups: dict[str, dict[frozenset[str], list[int]]] = defaultdict(lambda: defaultdict(list))
    for pk, row in free.items():
        groups[row.digest][frozenset(row.columns)].append(pk)

    def key(row: Comparable, shared: frozenset[str]) -> Hashable:
        return frozenset((name, _rough(row.columns[name])) for name in shared)

    @lru_cache(maxsize=1024)
    def index(digest: str, filled: frozenset[str], shared: frozenset[str]) -> dict[Hashable, list[int]]:
        found = defaultdict(list)
        for pk in reversed(groups[digest][filled]):
            found[key(free[pk], shared)].append(pk)
        return found

    matches: dict[int, int] = {}
    taken: set[int] = set()
    for at, row in sorted(waiting.items(), key=lambda item: (item[1].digest, -len(item[1].columns))):
        for filled in sorted(groups.get(row.digest, ()), key=lambda names: -len(names.intersection(row.columns))):
            shared = filled.intersection(row.columns)
            alike = index(row.digest, filled, shared).get(key(row, shared), [])
            while alike and alike[-1] in taken:
                alike.pop()
            fitting = (pk for pk in reversed(alike) if pk not in taken and not differing(row.columns, free[pk].columns))
            if (found := next(fitting, None)) is not None:
                matches[at] = found
                taken.add(found)
                break
    return matches


@lru_cache(maxsize=50_000)
def _rough(cell: str) -> Hashable:
    """Equal for two spellings of one value. A date's is also equal with day and month swapped."""
    key = text_key(cell)
    if _NUMBER.fullmatch(key):
        return Decimal(key.replace(",", "."))
    days = readings(cell) if is_written_date(cell) else {}
    day = days.get(DateOrder.DMY) or next(iter(days.values()), None)
    return (day.year, frozenset([day.month, day.day])) if day else key


def _same(one: str, other: str) -> bool:
    if one == other or _rough(one) != _rough(other) or not isinstance(_rough(one), tuple):
        return _rough(one) == _rough(other)
    minutes = {found[1] for cell in (one, other) if (found := _MINUTE.search(cell))}
    return len(minutes - {"00"}) < 2 and not set(readings(one).values()).isdisjoint(readings(other).values())
