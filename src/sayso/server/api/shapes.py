"""The JSON that several routes share, and the pages of a list."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from sayso.errors import Option, message_from_json, render
from sayso.schema import Answer, Origin, Task
from sayso.server import limits
from sayso.tables.options import ReadOptions

T = TypeVar("T")
Id = Annotated[int, Field(ge=0, lt=2**53)]
FileFormat = Literal["csv", "xlsx", "jsonl"]
# For OpenAPI, on the routes that answer with a file.
A_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {}}}}}


def as_parameter(option: Option) -> str:
    name = "label_column" if option.name == "label_columns" else option.name
    return f"`{name}`" if option.value is None else f"`{name}={option.value}`"


def worded(message: Any) -> str:
    """Takes a message, or one stored as JSON."""
    return render(message_from_json(message), as_parameter)


Worded = Annotated[str, BeforeValidator(worded)]


class Shape(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    def __init_subclass__(cls) -> None:
        """The ending sets a shape apart from the table that it shows. OpenAPI gets the name without it."""
        cls.__name__ = cls.__qualname__ = cls.__name__.removesuffix("Json")


class Body(Shape):
    model_config = ConfigDict(extra="forbid")  # ignoring a misspelt field would do something that was not meant


class ReadForm(BaseModel):
    """The command line's flags for reading a file."""

    text_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def options(self) -> ReadOptions:
        given = self.model_dump(include=set(LabelledReadForm.model_fields))
        return ReadOptions(label_columns=tuple(given.pop("label_column", ())), **given)


class LabelledReadForm(ReadForm):
    task: Task | None = None
    label_column: list[str] = Field([], description="Repeat it for each.")
    none_label: str | None = None
    blank_rows: Literal["skip", "keep"] | None = None
    label_delimiter: str | None = None


class Fault(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: Fault


class Label(BaseModel):
    category: str | None
    label: str


class InferenceJson(Shape):
    version: int
    labels: list[Answer]
    confidence: float = Field(description="Of its least sure answer, NONE included.")
    novelty: float | None = Field(description="How unlike the training texts it is, from 0 to 1, if the version says.")
    disagrees: bool


class RowJson(Shape):
    id: int
    text: str
    split: Literal["train", "test", "unlabelled"]
    labels: list[Label] = Field(description="Confirmed, without NONE.")
    unknown: list[str] = Field(description="What nobody has confirmed.")
    origin: Origin = Field(description="`picked`: labelled from Label next. `model`: labelled by a language model.")
    columns: dict[str, str]
    revision: int
    inference: InferenceJson | None


class ProgressJson(Shape):
    stage: str
    done: float
    seconds_left: float | None


class JobJson(ProgressJson):
    id: int
    kind: str
    status: Literal["queued", "running", "done", "failed", "stopped"]
    message: Worded
    result: dict[str, Any]
    created: datetime
    started: datetime | None
    finished: datetime | None

    @field_validator("result")
    @classmethod
    def word_notices(cls, result: dict[str, Any]) -> dict[str, Any]:
        return result | {"notices": list(map(worded, result["notices"]))} if "notices" in result else result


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
