"""The table of texts that the dashboard, the inference page and an upload's preview share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sayso.analysis.collection.tones import label_tones
from sayso.schema import NONE, Answer, Example, Label, Prediction, Schema, Task
from sayso.server.workspace.models import Project, Split
from sayso.server.workspace.rows.reading import Entry
from sayso.server.workspace.versions.live_insights import said_sides

PAGE_SIZE = 50
# Past this many categories a column for each no longer fits a laptop, so each row lists those that it mentions.
MOST_COLUMNS = 5


@dataclass(frozen=True)
class AnswerCell:
    """One question about one text. An answer is None where nobody has given one."""

    question: str
    inferred: str | None
    confirmed: str | None
    answer: Answer | None  # the model's, unless it left the question out
    mentioned: bool  # by the model or by a person

    @property
    def differs(self) -> bool:
        return None not in (self.inferred, self.confirmed) and self.inferred != self.confirmed


@dataclass(frozen=True)
class TextTable:
    schema: Schema | None
    tones: Mapping[str, str]  # which labels are good and bad news
    wants_columns: bool = False

    @property
    def layout(self) -> str:
        if self.schema is None or self.schema.task is Task.MULTI_CLASS:
            return "single"
        fits = self.wants_columns or len(self.questions) <= MOST_COLUMNS
        return "columned" if self.schema.task is Task.REVIEW and fits else "listed"

    @cached_property
    def questions(self) -> tuple[str, ...]:
        return self.schema.questions if self.schema else ()

    @cached_property
    def unset(self) -> str | None:
        """The answer that a row has for every question that its labels leave out."""
        return self.schema.answers[0] if self.schema and self.schema.task is not Task.MULTI_CLASS else None

    @property
    def unset_words(self) -> str:
        return "Not mentioned" if self.unset == NONE else "Absent"

    @property
    def has_two_layouts(self) -> bool:
        return self.unset == NONE and len(self.questions) > MOST_COLUMNS

    @property
    def topic(self) -> str:
        return "category" if self.schema and self.schema.task is Task.REVIEW else "label"

    def cells(self, entry: Entry) -> list[AnswerCell]:
        confirmed = dict(map(self._answered, entry.labels))
        answers = entry.prediction.labels if entry.prediction else ()
        inferred = {self._answered((each.category, each.label)): each for each in answers}
        by_question = {question: (given, answer) for (question, given), answer in inferred.items()}
        left_out = (self.unset if entry.prediction else None, None)

        def cell(question: str) -> AnswerCell:
            given, answer = by_question.get(question, left_out)
            known = None if question in entry.unknown else confirmed.get(question, self.unset)
            return AnswerCell(question, given, known, answer, bool({given, known} - {None, self.unset}))

        return list(map(cell, self.questions))

    def mentioned_first(self, cells: Iterable[AnswerCell]) -> list[AnswerCell]:
        """A review's other categories follow. A classifier's absent labels are too many to be worth a line each."""
        shown = cells if self.unset == NONE else (cell for cell in cells if cell.mentioned)
        return sorted(shown, key=lambda cell: not cell.mentioned)

    def _answered(self, label: Label) -> tuple[str, str]:
        category, name = label
        if self.unset is None:
            return self.questions[0], name
        return (category, name) if category else (name, "present")


def table_for(project: Project, schema: Schema | None, *, wants_columns: bool = False) -> TextTable:
    if schema is None:
        return TextTable(None, {})
    sides = label_tones(schema, *said_sides(project, schema))
    tones = {label: str(side) for label, side in sides.items() if side in ("good", "bad")}
    return TextTable(schema, tones, wants_columns)


def entry_of_prediction(prediction: Prediction, schema: Schema, version: int) -> Entry:
    unknown = frozenset(schema.questions)
    return Entry(prediction.row, prediction.text, Split.UNLABELLED, {}, 0, frozenset(), unknown, prediction, version)


def entry_of_example(example: Example) -> Entry:
    return Entry(example.row, example.text, Split.TRAIN, dict(example.columns), 0, example.labels, example.unknown)
