"""The table of texts that the dashboard, the inference page and an upload's preview share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sayso.schema import NONE, Answer, Evidence, Example, Label, Prediction, Schema, Task
from sayso.server.workspace.models import Project, Split, TermKind
from sayso.server.workspace.rows.reading import Entry
from sayso.text.sentiment_words import tone_of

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

    @property
    def stacked(self) -> bool:
        """Two words do not fit side by side in a category's column, so the confirmed one goes below the model's."""
        return self.layout == "columned" and any(
            len(label) > 3 for label in (self.schema.labels if self.schema else ())
        )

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

        def cell(question: str) -> AnswerCell:
            given, answer = by_question.get(question, (self.unset if question in entry.answered else None, None))
            known = None if question in entry.unknown else confirmed.get(question, self.unset)
            return AnswerCell(question, given, known, answer, bool({given, known} - {None, self.unset}))

        return list(map(cell, self.questions))

    def confirmed(self, entry: Entry) -> dict[str, str | None]:
        return {cell.question: cell.confirmed for cell in self.cells(entry)}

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
    """A version or a file may have a label under a former name, which has its tone all the same."""
    vocabulary = project.vocabulary
    keys = {label: vocabulary.find(TermKind.LABEL, label) for label in (schema.labels if schema else ())}
    tones = {
        label: vocabulary.tones.get(vocabulary.labels[key]) if key else tone_of(label) for label, key in keys.items()
    }
    return TextTable(
        schema, {label: str(tone) for label, tone in tones.items() if tone in ("good", "bad")}, wants_columns
    )


def strongest_evidence(entry: Entry) -> list[Evidence]:
    return [span for answer in (entry.prediction.labels if entry.prediction else ()) for span in answer.evidence[:1]]


def entry_of_prediction(prediction: Prediction, schema: Schema, version: int) -> Entry:
    unknown = frozenset(schema.questions)
    return Entry(
        prediction.row, prediction.text, Split.UNLABELLED, {}, 0, frozenset(), unknown, prediction, version, unknown
    )


def entry_of_example(example: Example) -> Entry:
    return Entry(example.row, example.text, Split.TRAIN, dict(example.columns), 0, example.labels, example.unknown)
