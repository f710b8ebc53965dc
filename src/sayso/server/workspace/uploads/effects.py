"""How a file is to join a project, and what that would do to it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from sayso.errors import Message
from sayso.schema import Finding
from sayso.tables.dates import DateOrder
from sayso.text.wording import counted, listed, quoted

RANDOM = "random"
SHOWN_DIFFERENCES = 20  # of each outcome

# The file's answer is taken, or the project's stays: it is a correction, the file's cell is blank, or a model's.
Outcome = Literal["changed", "correction", "blank", "model"]


@dataclass(frozen=True)
class UploadOptions:
    split: str = RANDOM
    id_column: str | None = None
    text_alone: bool = False  # rows with the same words are one, whatever their other columns say
    date_order: DateOrder | None = None
    blanks_erase: bool = False
    replace_corrections: bool = False
    mix_scales: bool = False
    add_deleted_texts: bool = False


@dataclass(frozen=True)
class CellDifference:
    row: int
    line: int
    text: str
    question: str
    here: str | None
    in_file: str | None
    outcome: Outcome


@dataclass
class Effects:
    added: int = 0
    matched: int = 0
    deleted: int = 0  # left out, since they were deleted for good
    reworded: int = 0  # matched by their id, with another text
    cells: Counter[Outcome] = field(default_factory=Counter)
    differences: list[CellDifference] = field(default_factory=list)
    # Rows that are added although their words are here, by the columns in which they differ.
    same_words: Counter[str] = field(default_factory=Counter)
    new_labels: list[str] = field(default_factory=list)
    new_categories: list[str] = field(default_factory=list)
    other_scale: bool = False

    def note(self, difference: CellDifference) -> None:
        self.cells[difference.outcome] += 1
        if self.cells[difference.outcome] <= SHOWN_DIFFERENCES:
            self.differences.append(difference)

    def findings(self) -> Iterator[Finding]:
        if count := self.cells["changed"]:
            message = Message("The file changes {labels} of texts that are here.", labels=counted(count, "label"))
            yield Finding("labels-changed", "warning", message)
        if count := self.cells["correction"]:
            template = (
                "The file differs from {cells} made here. Corrections stay unless you use {@replace_corrections}."
            )
            yield Finding("corrections-kept", "warning", Message(template, cells=counted(count, "correction")))
        if count := self.cells["blank"]:
            template = "The file is blank for {labels} here, and a blank erases nothing. To erase, use {@blanks_erase}."
            yield Finding("blanks-ignored", "notice", Message(template, labels=counted(count, "label")))
        if count := self.cells["model"]:
            template = "The file has a language model's answer for {labels} that a person gave. The person's stays."
            yield Finding("model-labels-ignored", "notice", Message(template, labels=counted(count, "label")))
        if self.deleted:
            template = "Left out {rows} whose text was deleted for good. To add such rows, use {@add_deleted_texts}."
            yield Finding("deleted-texts", "notice", Message(template, rows=counted(self.deleted, "row")))
        if self.reworded:
            template = "The file rewords {texts} with the same id. Labels that it does not change stay."
            yield Finding("texts-reworded", "warning", Message(template, texts=counted(self.reworded, "text")))
        if self.same_words:
            template = (
                "The file has {rows} with the same words as a text here, but another {columns}. Such a row is added. "
                "If it is the same review, use {@text_alone} or {@id_column}."
            )
            rows, columns = counted(self.same_words.total(), "row"), listed(map(quoted, self.same_words))
            yield Finding("same-words", "notice", Message(template, rows=rows, columns=columns))
