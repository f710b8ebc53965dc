"""A named group of texts."""

from dataclasses import dataclass
from typing import Any

from sayso.embedding.index import PhraseIndex
from sayso.schema import Category
from sayso.serialization import to_json


@dataclass(frozen=True, slots=True)
class Quote:
    """A phrase in the writer's own words. The offsets are into the text as given, which may have markup there."""

    row: int
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, index: PhraseIndex, phrase: int) -> "Quote":
        start, end = index.spans[phrase].tolist()
        return cls(int(index.owners[phrase]), start, end, " ".join(index.strings[phrase].split()))


@dataclass(frozen=True)
class Group:
    name: str
    keywords: tuple[str, ...]
    size: int
    rows: tuple[int, ...]  # positions among the index's texts, the surest first
    examples: tuple[str, ...]  # short quotes, the most typical first

    def category(self) -> Category:
        return Category(self.name, ", ".join(self.keywords), self.examples)

    def to_dict(self) -> dict[str, Any]:
        return to_json(self)
