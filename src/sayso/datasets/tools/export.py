"""What the reader of one tool's export is given, and gives back."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sayso.schema import Task
from sayso.tables.cells import TableRow

Cells = Mapping[str, Sequence[str]]  # each column's, by its heading


@dataclass
class ToolExport:
    tool: str
    drop: Collection[str]  # the tool's bookkeeping, and the columns that `labels` replaces
    labels: Cells = field(default_factory=dict)
    task: Task | None = None
    unanswered: set[int] = field(default_factory=set)  # the positions of rows that give no label to learn
    has_a_row_per_answer: bool = False
    # The table after the rewriting.
    header: tuple[str, ...] = ()
    rows: list[TableRow] = field(default_factory=list)

    @property
    def label_columns(self) -> tuple[str, ...]:
        return tuple(self.labels)


def as_cells(answers: Iterable[Sequence[str]], *, several: bool = False) -> list[str]:
    """One column of each row's labels: their bare names if no row has more than one, or else lists."""
    answers = list(answers)
    if several or any(len(answer) > 1 for answer in answers):
        return [json.dumps(answer, ensure_ascii=False) for answer in answers]
    return [answer[0] if answer else "" for answer in answers]
