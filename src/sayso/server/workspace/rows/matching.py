"""Which of a file's rows the project has already.

Two rows are one review if they have the same id, or else the same words and no other column in which they differ.
Columns that go on changing after a review is written, such as its votes, do not count. One other column may have
changed too, if the file is plainly a later export or the words are too particular for two people to have written.
"""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from sayso.errors import SaysoError
from sayso.schema import Labels, text_key
from sayso.tables.dates import DateOrder, is_written_date, readings

_NUMBER = re.compile(r"-?\d{1,30}([.,]\d{1,30})?")
# These are matched against a heading's words.
_OWN_ID = re.compile(r"((review|ticket|case|comment|response|feedback|message) ?)?id")
_WHOSE = re.compile(r"\b(id|no|number|index|row|unnamed|user\w*|customer|author|reviewer|email)\b|^name$|^$")
_CHANGING = re.compile(
    r"\b(helpful\w*|useful|(up|down)?votes|likes|thumbs|views|status|repl(y|ied|ies)|updated|modified|exported|scraped)\b"
    r"|点赞|有用|回复|状态|좋아요|추천수|조회수|답글|상태"
)
# An id may only number the rows of its file, and then two that say "Great!" can have the same.
_DISTINCTIVE_LENGTH = 20
_PARTICULAR_LENGTH = 40
_UNIQUE_LENGTH = 100  # with fewer, the same words on another day are another review
_LATER_EXPORT_SHARE = 0.25  # of a file's distinctive texts. Far fewer than this are here by chance
_MOST_CHANGED_COLUMNS = 5
_MINUTE = re.compile(r"(?:\d:|\d[\s,Tt-]+(?:kl[o.]? )?\d\d?\.|\d{8}[Tt _]\d\d)(\d\d)")  # 9:41, 9.41 or T0941


@dataclass(frozen=True, slots=True)
class Comparable:
    """A row of the file or of the project."""

    digest: str
    columns: Mapping[str, str]  # those that are filled in
    labels: Labels
    length: int  # of its text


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

    def take(found: Mapping[int, int]) -> None:
        for at, pk in found.items():
            matches[at] = pk
            del waiting[at], free[pk]

    pair(lambda row: (row.digest, frozenset(row.columns.items()), row.labels))
    pair(lambda row: (row.digest, frozenset(row.columns.items())))
    take(_without_a_difference(waiting, free))
    if {row.digest for row in waiting.values()} & {row.digest for row in free.values()}:
        pair(_own_id)
        take(_without_a_difference(_lasting(waiting), _lasting(free)))
        for column in _changed_columns(_lasting(waiting), _lasting(free)):
            found = _without_a_difference(_lasting(waiting, but=column), _lasting(free, but=column))
            least = _least_length(incoming, matches.keys() | found.keys(), column)
            take({at: pk for at, pk in found.items() if incoming[at].length >= least})
    if text_alone:
        pair(lambda row: row.digest)
    return matches


def differing(one: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
    return [name for name in one if name in other and not _same(one[name], other[name])]


def salted_hash(salt: bytes, digest: str, length: int, columns: Mapping[str, str]) -> str:
    """What is kept of a deleted text. A short one is known by its dates too, since others will write the same."""
    dated = map(_rough, _lasting_columns(columns).values()) if length < _DISTINCTIVE_LENGTH else ()
    days = sorted({(one[0], *sorted(one[1])) for one in dated if isinstance(one, tuple)})
    return hashlib.blake2b(f"{digest}{days}".encode(), salt=salt, digest_size=16).hexdigest()


def _changed_columns(waiting: Mapping[int, Comparable], free: Mapping[int, Comparable]) -> list[str]:
    alike = {row.digest: row.columns for row in free.values()}
    changed = (differing(row.columns, alike.get(row.digest, {})) for row in waiting.values())
    return [name for name, _ in Counter(one[0] for one in changed if len(one) == 1).most_common(_MOST_CHANGED_COLUMNS)]


def _least_length(rows: Mapping[int, Comparable], here: Collection[int], column: str) -> float:
    """How long a text must be to be the same review, though this column differs. `here` are those that would match."""
    distinctive = {row.digest: at for at, row in rows.items() if row.length >= _DISTINCTIVE_LENGTH}
    is_later_export = sum(at in here for at in distinctive.values()) >= max(2, _LATER_EXPORT_SHARE * len(distinctive))
    if any(isinstance(_rough(rows[at].columns.get(column, "")), tuple) for at in here):
        return _UNIQUE_LENGTH if is_later_export else math.inf
    return 0 if is_later_export else math.inf if _WHOSE.search(_words(column)) else _PARTICULAR_LENGTH


def _own_id(row: Comparable) -> Hashable:
    """Its words and its id, or else a key that equals no other."""
    ids = frozenset((name, cell) for name, cell in row.columns.items() if _OWN_ID.fullmatch(_words(name)))
    return (row.digest, ids) if ids and row.length >= _DISTINCTIVE_LENGTH else object()


def _lasting(rows: Mapping[int, Comparable], but: str | None = None) -> dict[int, Comparable]:
    return {key: replace(row, columns=_lasting_columns(row.columns, but)) for key, row in rows.items()}


def _lasting_columns(columns: Mapping[str, str], but: str | None = None) -> dict[str, str]:
    return {name: cell for name, cell in columns.items() if name != but and not _CHANGING.search(_words(name))}


@lru_cache(maxsize=1024)
def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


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
