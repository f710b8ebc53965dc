"""Lists are {"items", "next"}. `next` goes back as `after`, and is null on the last page."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from sayso.server import limits

T = TypeVar("T")
Id = Annotated[int, Field(ge=0, lt=2**53)]


class Paging(BaseModel):
    after: Id = Field(0, description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=limits.MAX_PAGE_SIZE)


class Listing(BaseModel, Generic[T]):
    items: list[T]
    next: int | None


def page_of(found: QuerySet[Any], paging: Paging, shape: Callable[[Any], Any] = lambda item: item) -> dict[str, Any]:
    """Oldest first."""
    items = list(found.filter(pk__gt=paging.after).order_by("pk")[: paging.limit + 1])
    page = items[: paging.limit]
    return {"items": list(map(shape, page)), "next": page[-1].pk if len(items) > len(page) else None}


def slice_of(items: list[Any], paging: Paging) -> dict[str, Any]:
    end = paging.after + paging.limit
    return {"items": items[paging.after : end], "next": end if end < len(items) else None}
