"""The texts behind a number."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Self

from sayso.errors import SaysoError
from sayso.text.sentiment_words import Tone

_READERS: dict[str, Any] = {"tone": Tone, "start": date.fromisoformat, "end": date.fromisoformat, "rated": bool}


@dataclass(frozen=True)
class Selection:
    """Texts that meet every condition given. One and the same answer must meet the first four."""

    category: str | None = None
    label: str | None = None
    tone: Tone | None = None
    phrase: str | None = None
    segment: str | None = None
    not_segment: str | None = None
    start: date | None = None
    end: date | None = None  # the last day, included
    rated: bool = False
    # A group of similar texts: its name, and their positions in the corpus.
    theme: str | None = None
    rows: tuple[int, ...] = ()

    @property
    def topic(self) -> str | None:
        """A review's category, or a classifier's label."""
        return self.category or self.label

    @property
    def base(self) -> Self:
        """The texts that a share is taken of: the same segment and days, whatever they say."""
        return replace(self, category=None, label=None, tone=None, phrase=None, theme=None, rows=())

    @property
    def whatever_place(self) -> Self:
        """The texts that say the same, in any segment and on any day."""
        return replace(self, segment=None, not_segment=None, start=None, end=None, rated=False)

    @property
    def anywhere(self) -> Self:
        return replace(self, segment=None)

    @property
    def elsewhere(self) -> Self:
        return replace(self, segment=None, not_segment=self.segment)

    def between(self, start: date | None, end: date | None) -> Self:
        """The part of this selection that lies within those days."""
        starts = [day for day in (self.start, start) if day]
        ends = [day for day in (self.end, end) if day]
        return replace(self, start=max(starts, default=None), end=min(ends, default=None))

    def to_dict(self) -> dict[str, str]:
        """For a URL. A theme's rows are left out, and `Insights.resolve` finds them again."""
        return {name: str(value) for name, value in vars(self).items() if value and name != "rows"}

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> Self:
        """Reads a URL's parameters. Those that are blank or not a selection's are passed over."""
        given = {}
        for name in (field.name for field in fields(cls) if query.get(field.name) and field.name != "rows"):
            try:
                given[name] = _READERS.get(name, str)(query[name])
            except ValueError:
                wanted = "bad, neutral or good" if name == "tone" else "a date such as 2026-11-30"
                problem = "The filter '{name}' is '{value}'. It must be {wanted}."
                raise SaysoError("bad-filter", problem, name=name, value=query[name], wanted=wanted) from None
        return cls(**given)


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. One that is not corrected takes the answers as they are."""

    value: float
    low: float
    high: float
    is_corrected: bool = False


@dataclass(frozen=True)
class Share:
    """`count` texts, those of `selection`, out of `total`. `estimate` is the share that truly says so."""

    count: int
    total: int
    selection: Selection
    estimate: Estimate

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0.0
