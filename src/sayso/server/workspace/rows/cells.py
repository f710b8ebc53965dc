"""A row's confirmed answers, by the keys of questions and labels, and what an edit or a merge does to them."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sayso.schema import Origin, Task
from sayso.server.workspace.models import UNSET, Split, TermKind

# Where two merged categories have different labels in one text: whose label stays. "neither" leaves it unconfirmed.
Keep = Literal["target", "source", "neither"]


@dataclass(frozen=True, slots=True)
class Edit:
    """It answers the questions in `asked`. One that `answers` leaves out is UNSET, and None takes an answer back."""

    asked: frozenset[str] = frozenset()
    answers: Mapping[str, str | None] = field(default_factory=dict)
    side: str = ""
    origin: Origin = Origin.PERSON
    replaced: Mapping[str, Any] | None = None  # the text and columns that the row had, if they change with it

    def value(self, question: str) -> str | None:
        return self.answers.get(question, UNSET) if question in self.asked else None

    def without(self, questions: Set[str]) -> "Edit":
        answers = {question: value for question, value in self.answers.items() if question not in questions}
        return replace(self, asked=self.asked - questions, answers=answers)

    def through(self, merges: Iterable["Merge"], task: str) -> "Edit":
        """What a file says once its names are merged. One column of a merged pair speaks for both."""
        cells, asked = Cells(), set(self.asked)
        cells.apply(self)
        for merge in merges:
            cells.merge(replace(merge, one_sided=not asked >= {merge.source, merge.target}), task)
            asked.update([merge.target] if merge.target and merge.source in asked else [])
        return replace(self, asked=cells.known, answers=cells.labels)


@dataclass(frozen=True)
class Merge:
    kind: TermKind
    source: str
    target: str | None  # None deletes the source
    keep: Keep = "target"
    one_sided: bool = False  # one of the two was not there to be answered, so the other's answers stand as they are

    def joins_questions(self, task: str) -> bool:
        return self.kind is TermKind.CATEGORY or task == Task.MULTI_LABEL


@dataclass(slots=True)
class Cells:
    labels: dict[str, str] = field(default_factory=dict)  # by question, without UNSET
    known: frozenset[str] = frozenset()
    side: str = ""  # it stays when every answer is taken back, so that relabelling does not move a test row
    by_hand: frozenset[str] = frozenset()  # answered in the workspace, which no upload overwrites unasked
    by_model: frozenset[str] = frozenset()  # answered by a language model, and by no person since
    picked: bool = False

    @property
    def split(self) -> str:
        return Split.UNLABELLED if not self.known else Split.TRAIN if self.by_model else self.side

    @property
    def origin(self) -> Origin:
        return Origin.MODEL if self.by_model else Origin.PICKED if self.picked else Origin.PERSON

    def value(self, question: str) -> str | None:
        return self.labels.get(question, UNSET) if question in self.known else None

    def apply(self, edit: Edit, *, by_hand: bool = False) -> None:
        taken_back = {question for question, value in edit.answers.items() if value is None}
        answered = edit.asked - taken_back if taken_back else edit.asked
        if by_hand:
            self.by_hand = (self.by_hand | answered) - taken_back
        else:  # a file that agrees with a correction leaves it a correction
            changed = (one for one in self.by_hand & edit.asked if self.value(one) != edit.answers.get(one, UNSET))
            self.by_hand = self.by_hand.difference(changed)
        self.by_model = self.by_model | answered if edit.origin is Origin.MODEL else self.by_model - edit.asked
        self.labels = {question: label for question, label in self.labels.items() if question not in edit.asked}
        self.labels.update((question, label) for question, label in edit.answers.items() if label)
        self.known = (self.known | answered) - taken_back if self.known else answered
        self.side = edit.side or self.side
        self.picked |= edit.origin is Origin.PICKED

    def merge(self, merge: Merge, task: str) -> None:
        if not merge.joins_questions(task):
            for one in [question for question, label in self.labels.items() if label == merge.source]:
                self.set(one, merge.target, by_hand=one in self.by_hand, by_model=one in self.by_model)
            return
        if merge.target is not None:
            value = merged_value(merge, self.value(merge.source), self.value(merge.target))
            both = {merge.source, merge.target}
            self.set(merge.target, value, by_hand=bool(both & self.by_hand), by_model=bool(both & self.by_model))
        self.set(merge.source, None)

    def edit_to(self, other: "Cells") -> Edit | None:
        doubtful = (self.known ^ other.known).union(self.labels, other.labels)
        answers = {one: other.value(one) for one in doubtful if self.value(one) != other.value(one)}
        side = other.side if other.side != self.side else ""
        return Edit(frozenset(answers), answers, side) if answers or side else None

    def set(self, question: str, value: str | None, *, by_hand: bool = False, by_model: bool = False) -> None:
        def marked(questions: frozenset[str], holds: bool) -> frozenset[str]:
            return questions | {question} if holds and value is not None else questions - {question}

        self.known, self.by_hand = marked(self.known, True), marked(self.by_hand, by_hand)
        self.by_model = marked(self.by_model, by_model)
        self.labels.pop(question, None)
        if value:
            self.labels[question] = value


def merged_value(merge: Merge, source: str | None, target: str | None) -> str | None:
    """A label under either question is the answer. Without one, it is known only if both were."""
    if source and merge.kind is TermKind.LABEL:
        return merge.target
    if source and target and source != target:
        return {"target": target, "source": source, "neither": None}[merge.keep]
    is_known = (source, target) != (None, None) if merge.one_sided else None not in (source, target)
    return target or source or (UNSET if is_known else None)
