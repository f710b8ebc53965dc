"""The JSON that several routes share."""

from datetime import datetime
from typing import Any, Literal

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field

from sayso.schema import Task
from sayso.tables.options import ReadOptions

FileFormat = Literal["csv", "xlsx", "jsonl"]
# For OpenAPI, on the routes that answer with a file.
A_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {}}}}}


class Body(BaseModel):
    """A misspelt field is refused, where ignoring it would do something other than what was meant."""

    model_config = ConfigDict(extra="forbid")


class Reading(BaseModel):
    """The command line's flags for reading a file."""

    text_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def options(self) -> ReadOptions:
        return ReadOptions(text_column=self.text_column, encoding=self.encoding, sheet=self.sheet)


class LabelledReading(Reading):
    task: Task | None = None
    label_column: list[str] = Field([], description="Repeat it for each.")
    none_label: str | None = None
    blank_rows: Literal["skip", "keep"] | None = None
    label_delimiter: str | None = None

    def options(self) -> ReadOptions:
        given = self.model_dump(include=set(LabelledReading.model_fields) - {"label_column"})
        return ReadOptions(label_columns=tuple(self.label_column), **given)


class Fault(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: Fault


class Label(BaseModel):
    category: str | None
    label: str


class Evidence(BaseModel):
    start: int
    end: int
    text: str


class Answer(Label):
    confidence: float
    evidence: list[Evidence]


class Inference(BaseModel):
    version: int
    labels: list[Answer]
    confidence: float = Field(description="Of its least sure answer, NONE included.")
    disagrees: bool


class Row(BaseModel):
    id: int
    text: str
    split: Literal["train", "test", "unlabelled"]
    labels: list[Label] = Field(description="Confirmed, without NONE.")
    unknown: list[str] = Field(description="What nobody has confirmed.")
    columns: dict[str, str]
    revision: int
    inference: Inference | None


class Progress(Schema):
    stage: str
    done: float
    seconds_left: float | None


class Job(Progress):
    id: int
    kind: str
    status: Literal["queued", "running", "done", "failed", "stopped"]
    message: str
    result: dict[str, Any]
    created: datetime
    started: datetime | None
    finished: datetime | None
