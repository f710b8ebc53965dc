"""Finding rows. Pages follow a cursor, so that the last costs no more than the first."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from sayso.errors import SaysoError
from sayso.model.novelty import UNFAMILIAR
from sayso.schema import NONE, Task, text_key
from sayso.server.workspace.models import InferredLabel, Project, Row, RowLabel, Split, TermKind
from sayso.server.workspace.rows.reading import Entry, entries_of, in_pages
from sayso.server.workspace.storage import storable

MAX_COUNTED = 1_000
MAX_SEARCH_LENGTH = 1_000
# Texts and searches are typed with either kind.
_APOSTROPHES = "'’‘ʼ"


@dataclass(frozen=True)
class RowFilter:
    search: str = ""  # words in any order and case, a "phrase in quotes", or #12 for the row with that id
    split: str = ""
    # A category alone finds the rows that mention it.
    category: str = ""
    label: str = ""
    inferred: bool = False  # look for the category and label in the model's answers, not in the confirmed ones
    disagrees: bool = False
    confidence_below: float | None = None  # finds unfamiliar texts too, whose confidence says little
    upload: int | None = None
    ids: tuple[int, ...] = ()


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
        found = list(rows.filter(cursor__lt=before).order_by("-cursor")[: size + 1])
        page, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list(rows.filter(cursor__gt=after or 0).order_by("cursor")[: size + 1])
        page, earlier, later = found[:size], bool(after), len(found) > size
    if not page:
        return Page([], None, None)
    return Page(entries_of(project, page), page[-1].pk if later else None, page[0].pk if earlier else None)


def count_rows(project: Project, wanted: RowFilter) -> int:
    """Counting stops at MAX_COUNTED + 1, which stands for "more"."""
    return matching(project, wanted).values("id")[: MAX_COUNTED + 1].count()


def split_sizes(project: Project) -> dict[str, int]:
    return {split.value: project.rows.filter(split=split).count() for split in Split}


def all_entries(project: Project, wanted: RowFilter) -> Iterator[Entry]:
    for page in in_pages(matching(project, wanted)):
        yield from entries_of(project, page)


def matching(project: Project, wanted: RowFilter) -> QuerySet[Row]:
    """`cursor` is the row's id, but from the table whose index finds the rows in that order soonest."""
    conditions, cursor = Q(project=project), "id"
    if wanted.search.strip():
        conditions &= _searched(text_key(storable(wanted.search)))
    if wanted.ids:
        conditions &= Q(pk__in=wanted.ids)
    if wanted.split:
        conditions &= Q(split=storable(wanted.split))
    if wanted.upload is not None:
        conditions &= Q(upload=wanted.upload)
    if wanted.disagrees:
        conditions &= Q(inference__project=project, inference__disagrees=True)
        cursor = "inference__row"
    if wanted.confidence_below is not None:
        is_doubtful = Q(inference__confidence__lt=wanted.confidence_below)
        if wanted.confidence_below:
            is_doubtful |= Q(inference__novelty__gt=UNFAMILIAR)
        conditions &= Q(inference__project=project) & is_doubtful
        cursor = "inference__row"

    table = "inferred_labels" if wanted.inferred else "labels"
    is_unset = project.task == Task.REVIEW and wanted.label == NONE
    category = _key(project, TermKind.CATEGORY, wanted.category)
    label = NONE if is_unset else _key(project, TermKind.LABEL, wanted.label)
    if category is None or label is None:
        conditions &= Q(pk__in=[])
    elif project.task == Task.REVIEW and label and (is_unset or not category):
        conditions &= _without_index(wanted.inferred, category, label)
    elif category or label:
        fields = {"project": project, "category": category, **({"label": label} if label else {})}
        conditions &= Q(**{f"{table}__{name}": value for name, value in fields.items()})
        cursor = f"{table}__row"
    return Row.objects.filter(conditions).alias(cursor=F(cursor))


def _key(project: Project, kind: TermKind, name: str) -> str | None:
    return project.vocabulary.find(kind, name) if name else ""


def _searched(search: str) -> Q:
    if len(search) > MAX_SEARCH_LENGTH:
        message = "The search has {count:,} characters, and the limit is {limit:,}. A few words are enough."
        raise SaysoError("search-too-long", message, count=len(search), limit=MAX_SEARCH_LENGTH)
    pieces = {phrase or word for phrase, word in re.findall('["“”]([^"“”]+)["“”]|([^ ]+)', search)}
    found = Q()
    for piece in sorted(pieces):
        spellings = {re.sub(f"[{_APOSTROPHES}]", apostrophe, piece) for apostrophe in _APOSTROPHES} | {piece}
        found &= Q(*(Q(folded__contains=spelling) for spelling in sorted(spellings)), _connector=Q.OR)
    return found | Q(pk=int(search[1:])) if re.fullmatch("#[0-9]{1,15}", search) else found


def _without_index(inferred: bool, category: str, label: str) -> Q:
    """NONE, or a label under any category. Both are common, so a page of them is soon found."""
    labels = (InferredLabel if inferred else RowLabel).objects.filter(row=OuterRef("id"))
    if label != NONE:
        return Q(Exists(labels.filter(label=label)))
    unset = ~Q(Exists(labels.filter(category=category) if category else labels))
    if inferred:
        return unset & Q(inference__isnull=False)
    return unset & ~Q(split=Split.UNLABELLED) & ~Q(unknown__contains=json.dumps(category))
