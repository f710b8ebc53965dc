"""Confusion heat maps. Rows are the truth."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from sayso.metrics.counts import Confusion
from sayso.report.rendering import render

# The address of the texts behind a cell, from its true and its predicted label.
CellLink = Callable[[str, str], str]

MAP_SIZE = 18
_HEAT_STEPS = (0, 0.05, 0.15, 0.35, 0.65)
_HEADING_LETTERS = 70  # columns are numbered when their labels would take more


@dataclass(frozen=True)
class _Cell:
    count: int
    share: float  # of its row
    right: bool = False
    link: str | None = None

    @property
    def heat(self) -> int:
        return bisect_left(_HEAT_STEPS, self.share)


def confusion_map(
    confusion: Confusion, *, order: Sequence[str] = (), link: CellLink | None = None, size: int = MAP_SIZE
) -> Markup:
    """Labels named in `order` come first. Of more than `size` labels, those most often mixed up are shown."""
    labels, matrix = confusion.labels, confusion.matrix
    if not labels:
        return Markup()
    wanted = list(dict.fromkeys([*order, *labels]))
    if len(wanted) > size:
        # Labels that are mixed up stand next to each other.
        mixed_up = [index for pair in _mix_ups(matrix) for index in pair]
        shown = list(dict.fromkeys([*mixed_up, *range(len(matrix))]))[:size]
    else:
        # Labels that never came up get empty lines, so that the maps of one scale look alike.
        labels = list(dict.fromkeys([*labels, *wanted]))
        matrix = np.pad(matrix, (0, len(labels) - len(matrix))).tolist()
        shown = [labels.index(label) for label in wanted]
    names = [labels[index] for index in shown]
    return render(
        "fragments/confusion.html",
        names=names,
        rows=[_row(labels, matrix[true], true, shown, link) for true in shown],
        total=len(labels),
        numbered=sum(max(len(name), 4) for name in names) > _HEADING_LETTERS,
    )


def presence_map(matrix: list[list[int]], *, link: CellLink | None = None) -> Markup:
    """The heat map of one label of a multi-label classifier."""
    return confusion_map(Confusion(["absent", "present"], matrix), order=["present"], link=link)


def confused_pairs(confusion: Confusion, *, link: CellLink | None = None, count: int = 10) -> Markup:
    """The commonest mix-ups as a table, which reads more easily than a large map."""
    labels, matrix = confusion.labels, confusion.matrix
    pairs = [
        (labels[true], labels[predicted], _row(labels, matrix[true], true, [predicted], link)[0])
        for true, predicted in _mix_ups(matrix)[:count]
    ]
    return render("fragments/confused_pairs.html", pairs=pairs)


def _row(
    labels: Sequence[str], counts: Sequence[int], true: int, shown: Sequence[int], link: CellLink | None
) -> list[_Cell]:
    """A cell for each shown label, and one for all others if there are any."""
    total = sum(counts) or 1
    cells = []
    for predicted in shown:
        count = counts[predicted]
        address = link(labels[true], labels[predicted]) if link and count else None
        cells.append(_Cell(count, count / total, predicted == true, address))
    if len(shown) < len(labels):
        others = sum(counts) - sum(cell.count for cell in cells)
        cells.append(_Cell(others, others / total))
    return cells


def _mix_ups(matrix: Sequence[Sequence[int]]) -> list[list[int]]:
    """The (true, predicted) places off the diagonal that are not empty, the fullest first."""
    counts = np.array(matrix, dtype=np.int64).reshape(len(matrix), len(matrix))
    np.fill_diagonal(counts, 0)
    places = np.argwhere(counts)
    return places[np.argsort(-counts[places[:, 0], places[:, 1]], kind="stable")].tolist()
