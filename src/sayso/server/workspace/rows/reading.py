"""The tables' rows as the library's values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from django.db.models import QuerySet

from sayso.schema import Answer, Evidence, Example, Label, Labels, Prediction, Task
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
    confidence: float | None = None  # of its least sure answer
    disagrees: bool = False


def askable(project: Project) -> frozenset[str]:
    """The cells that can be unknown in a labelled row."""
    return frozenset({Task.REVIEW: project.categories, Task.MULTI_LABEL: project.labels}.get(project.task, ()))


def in_pages(rows: QuerySet[Row], size: int = 900) -> Iterator[list[Row]]:
    """Oldest first, with no cursor open between pages, so that the caller may write."""
    last = 0
    while page := list(rows.filter(id__gt=last).defer("folded").order_by("id")[:size]):
        yield page
        last = page[-1].pk


def confirmed_labels(ids: Sequence[int]) -> dict[int, Labels]:
    found: dict[int, set[Label]] = defaultdict(set)
    for chunk in chunks(ids):
        for row, category, label in RowLabel.objects.filter(row__in=chunk).values_list("row", "category", "label"):
            found[row].add((category or None, label))
    return {row: frozenset(found[row]) for row in ids}


def examples_of(rows: QuerySet[Row], first: int = 0) -> Iterator[Example]:
    """Their positions count from `first`. Messages call each by its id."""
    positions = count(first)
    for page in in_pages(rows):
        labels = confirmed_labels([row.pk for row in page])
        for row in page:
            yield Example(
                row.text, labels[row.pk], frozenset(row.unknown), next(positions), row.pk, row.columns, row.pk
            )


def entries_of(project: Project, rows: Sequence[Row]) -> list[Entry]:
    ids = [row.pk for row in rows]
    labels, inferences, answers = confirmed_labels(ids), Inference.objects.in_bulk(ids), _answers(rows)
    everything = frozenset(project.schema.questions if project.schema else ())

    def entry(row: Row) -> Entry:
        unknown = everything if row.split == Split.UNLABELLED else frozenset(row.unknown)
        known = (row.pk, row.text, row.split, row.columns, row.revision, labels[row.pk], unknown)
        if (inference := inferences.get(row.pk)) is None:
            return Entry(*known)
        prediction = Prediction(row.pk, row.text, tuple(answers[row.pk]), columns=row.columns)
        return Entry(*known, prediction, inference.version, inference.confidence, inference.disagrees)

    return [entry(row) for row in rows]


def _answers(rows: Sequence[Row]) -> dict[int, list[Answer]]:
    texts = {row.pk: row.text for row in rows}
    stored = InferredLabel.objects.order_by("id").values_list("row", "category", "label", "confidence", "evidence")
    answers = defaultdict(list)
    for chunk in chunks(texts):
        for row, category, label, confidence, spans in stored.filter(row__in=chunk):
            evidence = tuple(Evidence(start, end, texts[row][start:end]) for start, end in spans)
            answers[row].append(Answer(category or None, label, confidence, evidence))
    return answers
