"""The tables' rows as the library's values, in present names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from django.db.models import QuerySet

from sayso.model.novelty import UNFAMILIAR
from sayso.schema import Answer, Evidence, Example, Labels, Origin, Prediction
from sayso.server.workspace.models import Inference, InferredLabel, Project, Row, RowLabel, Split
from sayso.server.workspace.storage import chunks


@dataclass(frozen=True)
class Entry:
    """A row as the dashboard shows it."""

    id: int
    text: str
    split: str
    columns: dict[str, str]
    revision: int
    labels: Labels  # confirmed, without NONE
    unknown: frozenset[str]  # the schema's questions that nobody has confirmed: all of them, if it is unlabelled
    prediction: Prediction | None = None
    version: int | None = None  # which made the prediction
    answered: frozenset[str] = frozenset()  # the questions that this version knows
    confidence: float | None = None  # of its least sure answer
    disagrees: bool = False
    origin: Origin = Origin.PERSON
    upload: int | None = None  # which added it

    @property
    def is_unfamiliar(self) -> bool:
        """So unlike the training texts that the model's confidence cannot be relied on."""
        return bool(self.prediction and (self.prediction.novelty or 0) > UNFAMILIAR)


def in_pages(rows: QuerySet[Row], size: int = 900) -> Iterator[list[Row]]:
    """Oldest first, with no cursor open between pages, so that the caller may write."""
    last = 0
    while page := list(rows.filter(id__gt=last).defer("folded").order_by("id")[:size]):
        yield page
        last = page[-1].pk


def stored_labels(table: type[RowLabel | InferredLabel], ids: Sequence[int]) -> dict[int, set[tuple[str, str]]]:
    """The keys of each row's categories and labels."""
    found = defaultdict(set)
    for chunk in chunks(ids):
        for row, category, label in table.objects.filter(row__in=chunk).values_list("row", "category", "label"):
            found[row].add((category, label))
    return found


def examples_of(project: Project, split: Split, first: int = 0) -> Iterator[Example]:
    """Their positions count from `first`. Messages call each by its id, as the dashboard does."""
    positions = count(first)
    for page in in_pages(project.rows.filter(split=split)):
        for one in _confirmed(project, page):
            yield Example(one.text, one.labels, one.unknown, next(positions), one.id, one.columns, one.id, one.origin)


def entries_of(project: Project, rows: Sequence[Row]) -> list[Entry]:
    vocabulary, inferences = project.vocabulary, Inference.objects.in_bulk([row.pk for row in rows])
    numbers = {inference.version for inference in inferences.values()}
    versions = project.versions.filter(number__in=numbers).only("number", "term_keys", "project")
    learnt = {version.number: version.questions_now() for version in versions}
    texts, answers, lost = {row.pk: row.text for row in rows}, defaultdict(list), defaultdict(set)
    stored = InferredLabel.objects.order_by("id").values_list("row", "category", "label", "confidence", "evidence")
    for chunk in chunks(inferences):
        for row, category, label, confidence, spans in stored.filter(row__in=chunk):
            if named := vocabulary.named(category, label):
                evidence = tuple(Evidence(start, end, texts[row][start:end]) for start, end in spans)
                answers[row].append(Answer(*named, confidence, evidence))
            else:  # an answer that the project has no label for must not pass for "not mentioned"
                lost[row].add(vocabulary.questions.get(vocabulary.question_of(category, label)))

    def with_inference(entry: Entry) -> Entry:
        if (inference := inferences.get(entry.id)) is None:
            return entry
        answered = learnt.get(inference.version, frozenset()) if entry.text else frozenset()
        return replace(
            entry,
            prediction=Prediction(
                entry.id, entry.text, tuple(answers[entry.id]), columns=entry.columns, novelty=inference.novelty
            ),
            version=inference.version,
            answered=answered - lost[entry.id] if entry.id in lost else answered,
            confidence=inference.confidence,
            disagrees=inference.disagrees,
        )

    return list(map(with_inference, _confirmed(project, rows)))


def _confirmed(project: Project, rows: Sequence[Row]) -> Iterator[Entry]:
    vocabulary, stored = project.vocabulary, stored_labels(RowLabel, [row.pk for row in rows])
    questions = vocabulary.questions
    everything = frozenset(questions.values())
    for row in rows:
        labels = frozenset(filter(None, (vocabulary.named(*label) for label in stored[row.pk])))
        unknown = (
            everything if row.split == Split.UNLABELLED else frozenset(filter(None, map(questions.get, row.unknown)))
        )
        facts = (row.pk, row.text, row.split, row.columns, row.revision)
        yield Entry(*facts, labels, unknown, origin=Origin(row.origin), upload=row.upload_id)
