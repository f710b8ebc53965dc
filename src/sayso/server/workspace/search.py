"""Finding rows. Pages follow a cursor, so that the last costs no more than the first."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from sayso.schema import NONE, Task, text_key
from sayso.server.workspace.models import Inference, InferredLabel, Project, Row, RowLabel, Split
from sayso.server.workspace.reading import Entry, entries_of, in_pages
from sayso.server.workspace.storing import storable

MAX_COUNTED = 1_000


@dataclass(frozen=True)
class RowFilter:
    search: str = ""  # in the text, whatever the case
    split: str = ""
    # A category alone finds the rows that mention it.
    category: str = ""
    label: str = ""
    inferred: bool = False  # look for the category and label in the model's answers, not in the confirmed ones
    disagrees: bool = False
    confidence_below: float | None = None
    upload: int | None = None


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    next: int | None  # pass it as `after`
    previous: int | None  # pass it as `before`


def find_rows(
    project: Project, wanted: RowFilter, *, after: int | None = None, before: int | None = None, size: int = 50
) -> Page:
    """A page of rows, oldest first."""
    rows = matching(project, wanted).defer("folded")
    if before is not None:
        found = list(rows.filter(id__lt=before).order_by("-id")[: size + 1])
        page, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list(rows.filter(id__gt=after or 0).order_by("id")[: size + 1])
        page, earlier, later = found[:size], bool(after), len(found) > size
    if not page:
        return Page([], None, None)
    return Page(entries_of(project, page), page[-1].pk if later else None, page[0].pk if earlier else None)


def count_rows(project: Project, wanted: RowFilter) -> int:
    """Counting stops at MAX_COUNTED + 1, which stands for "more"."""
    return matching(project, wanted).values("id")[: MAX_COUNTED + 1].count()


def split_sizes(project: Project) -> dict[str, int]:
    return {split: project.rows.filter(split=split).count() for split in Split.values}


def all_entries(project: Project, wanted: RowFilter) -> Iterator[Entry]:
    for page in in_pages(matching(project, wanted)):
        yield from entries_of(project, page)


def matching(project: Project, wanted: RowFilter) -> QuerySet[Row]:
    rows = Row.objects.filter(project=project)
    if wanted.search.strip():
        rows = rows.filter(folded__contains=text_key(storable(wanted.search)))
    if wanted.split:
        rows = rows.filter(split=storable(wanted.split))
    if wanted.upload is not None:
        rows = rows.filter(upload=wanted.upload)
    if wanted.disagrees:
        rows = rows.filter(Exists(Inference.objects.filter(row=OuterRef("id"), disagrees=True)))
    if wanted.confidence_below is not None:
        rows = rows.filter(Exists(Inference.objects.filter(row=OuterRef("id"), confidence__lt=wanted.confidence_below)))
    if wanted.category or wanted.label:
        rows = rows.filter(_has_label(project, wanted))
    return rows


def _has_label(project: Project, wanted: RowFilter) -> Q:
    labels = (InferredLabel if wanted.inferred else RowLabel).objects.filter(row=OuterRef("id"))
    if wanted.category:
        labels = labels.filter(category=storable(wanted.category))
    if wanted.label == NONE and project.task == Task.REVIEW:
        return ~Q(Exists(labels)) & (Q(inference__isnull=False) if wanted.inferred else ~Q(split=Split.UNLABELLED))
    return Q(Exists(labels.filter(label=storable(wanted.label)) if wanted.label else labels))
