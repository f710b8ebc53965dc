"""The texts behind a number."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from enum import StrEnum
from typing import Any, Self

from sayso.errors import SaysoError


class Polarity(StrEnum):
    BAD = "bad"
    NEUTRAL = "neutral"
    GOOD = "good"


@dataclass(frozen=True)
class Selection:
    """Texts that meet every condition given. One and the same answer must meet the first four."""

    category: str | None = None
    label: str | None = None
    polarity: Polarity | None = None
    phrase: str | None = None
    segment: str | None = None
    not_segment: str | None = None
    start: date | None = None
    end: date | None = None  # the last day, included
    rated: bool = False

    @property
    def topic(self) -> str | None:
        """A review's category, or a classifier's label."""
        return self.category or self.label

    @property
    def base(self) -> Self:
        """The texts that a share is taken of: the same segment and days, whatever they say."""
        return replace(self, category=None, label=None, polarity=None, phrase=None)

    def between(self, start: date | None, end: date | None) -> Self:
        """The part of this selection that lies within those days."""
        starts = [day for day in (self.start, start) if day]
        ends = [day for day in (self.end, end) if day]
        return replace(self, start=max(starts, default=None), end=min(ends, default=None))

    def to_dict(self) -> dict[str, str]:
        return {name: str(value) for name, value in asdict(self).items() if value}

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> Self:
        """Reads a URL's parameters. Those that are blank or not a selection's are passed over."""
        readers: dict[str, Any] = {
            "polarity": Polarity,
            "start": date.fromisoformat,
            "end": date.fromisoformat,
            "rated": bool,
        }
        given = {}
        for name in (field.name for field in fields(cls) if query.get(field.name)):
            try:
                given[name] = readers.get(name, str)(query[name])
            except ValueError:
                wanted = "bad, neutral or good" if name == "polarity" else "a date such as 2026-11-30"
                raise SaysoError(f"The filter '{name}' is {query[name]!r}. It must be {wanted}.") from None
        return cls(**given)


@dataclass(frozen=True)
class Share:
    """`count` texts, those of `selection`, out of `total`."""

    count: int
    total: int
    selection: Selection

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0.0
