"""Rows with no label: whether nobody has labelled them yet, or they mention nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

from sayso.datasets.findings import rows_finding
from sayso.errors import SaysoError
from sayso.schema import Example, Finding, Task
from sayso.tables.column_roles import FILE_COLUMN, ColumnRole, role_of
from sayso.tables.dates import is_written_date, readings
from sayso.text.wording import name_rows

_SHORTEST_RUN = 5
# How seldom scattered blank rows would make such a run: to ask about it, and to take it for unlabelled.
_ODD, _SURE = 1e-3, 1e-5

# A run's rows, the number of places where one was looked for, and whether it is the end, a period or a product.
_Run = tuple[list[int], int, bool]


def judge_blank_rows(
    task: Task, examples: Sequence[Example], blank: Collection[int], choice: str | None, name: str, *, named: bool
) -> tuple[set[int], list[Finding]]:
    """Which of the `blank` rows are unlabelled, and what the user is told. The others say "none of these".

    Where the categories are `named`, few labels are to be expected.
    """

    def having(rows: Collection[int]) -> list[Example]:
        return [example for example in examples if example.row in rows]

    if not blank:
        return set(), []
    if task is Task.MULTI_CLASS or choice == "skip":
        message = "Left out {rows} with no label. Label more of them to have more examples."
        return set(blank), [] if named else [rows_finding("unlabelled-rows", message, having(blank))]
    meaning = "mentioning no category" if task is Task.REVIEW else "having none of the labels"
    unlabelled, doubtful = (set(), set()) if choice else blank_runs(examples, blank)
    rest = set(blank) - unlabelled
    is_mostly_blank = not choice and 2 * len(rest) > len(examples) - len(unlabelled)
    if is_mostly_blank and named:
        return set(blank), []
    if is_mostly_blank or doubtful:
        message = (
            "{count:,} of the {total:,} rows of {name} have no label ({rows}), so it is probably labelled in part. "
            "Choose one:\n  {@blank_rows=skip}   learn from the labelled rows only\n"
            "  {@blank_rows=keep}   learn the others too, as {meaning}"
        )
        rows = name_rows(example.line for example in having(blank if is_mostly_blank else doubtful))
        facts = {"count": len(blank), "total": len(examples), "name": name, "rows": rows, "meaning": meaning}
        raise SaysoError("half-labelled", message, **facts)
    run = (
        "Took {rows} as not labelled yet, since they are blank together. "
        "To read them as {meaning}, add {@blank_rows=keep}."
    )
    kept = "Kept {rows} with no label, as {meaning}. If nobody has labelled them yet, add {@blank_rows=skip}."
    told = (run, unlabelled), (kept, rest)
    return unlabelled, [
        rows_finding("unlabelled-rows", say, having(rows), meaning=meaning) for say, rows in told if rows
    ]


def blank_runs(examples: Sequence[Example], blank: Collection[int]) -> tuple[set[int], set[int]]:
    """The blank rows that lie too close together for chance: those surely unlabelled, and those to ask about."""
    sure: set[int] = set()
    odd: set[int] = set()
    runs = _runs(examples, blank) if len(blank) >= _SHORTEST_RUN else ()
    # The longest go first, so that they do not make blank rows look usual.
    for rows, places, is_explained in sorted(runs, key=lambda run: -len(run[0])):
        if len(rows) < _SHORTEST_RUN:
            break
        apart = len(sure) + sum(row not in sure for row in rows)
        chance = places * ((len(blank) - apart + 1) / (len(examples) - apart + 2)) ** len(rows)
        if chance < _ODD:
            (sure if is_explained and chance < _SURE else odd).update(rows)
    # A run in the file may reach a row or two past the period or product that explains it.
    return sure, odd - sure if len(odd - sure) >= _SHORTEST_RUN else set()


def _runs(examples: Sequence[Example], blank: Collection[int]) -> Iterator[_Run]:
    for rows in _blank_in_a_row(([example.row] for example in examples), blank):
        is_last = rows[-1] == examples[-1].row
        yield rows, 1 if is_last or rows[0] == examples[0].row else len(examples), is_last
    for heading in dict.fromkeys(heading for example in examples for heading in example.columns):
        by_cell = defaultdict(list)
        for example in examples:
            by_cell[example.columns.get(heading, "").strip()].append(example.row)
        if (first := list(filter(None, by_cell))[:20]) and 2 * sum(map(is_written_date, first)) > len(first):
            days = _by_day(by_cell)
            for rows in _blank_in_a_row(days, blank):
                yield rows, 2 if rows[0] == days[0][0] or rows[-1] == days[-1][-1] else len(days), True
        elif heading == FILE_COLUMN or role_of(heading) is ColumnRole.DETAIL:
            yield from ((rows, len(by_cell), True) for rows in by_cell.values() if all(row in blank for row in rows))


def _blank_in_a_row(groups: Iterable[list[int]], blank: Collection[int]) -> Iterator[list[int]]:
    for is_blank, run in groupby(groups, lambda rows: all(row in blank for row in rows)):
        if is_blank:
            yield [row for rows in run for row in rows]


def _by_day(by_cell: dict[str, list[int]]) -> list[list[int]]:
    """The rows of each day, oldest first, with day and month in the order that reads the most cells."""
    read = {cell: readings(cell) for cell in by_cell}
    orders = Counter(order for found in read.values() for order in found)
    days: dict[date, list[int]] = defaultdict(list)
    for order, _ in orders.most_common(1):
        for cell in (cell for cell in by_cell if order in read[cell]):
            days[read[cell][order]] += by_cell[cell]
    return [days[day] for day in sorted(days)]
