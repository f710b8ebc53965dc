"""The unit of work: some consecutive rows of the input."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

# Bounded both ways, so that memory depends neither on the number of texts nor on their length.
BATCH_ROWS = 512
BATCH_CHARACTERS = 250_000


@dataclass
class Batch:
    first_row: int
    texts: list[str] = field(default_factory=list)
    columns: list[Mapping[str, str]] = field(default_factory=list)
    joined_from: tuple[str, ...] = ()  # the columns that each text is made of, if there are several
    notices: list[str] = field(default_factory=list)  # what reading found, for the user


class BatchSource(Protocol):
    """An input that can be read again."""

    def batches(self, skip: int = 0) -> Iterator[Batch]: ...


def in_batches(rows: Iterable[tuple[str, Mapping[str, str]]], first_row: int = 0) -> Iterator[Batch]:
    batch, characters = Batch(first_row), 0
    for text, columns in rows:
        batch.texts.append(text)
        batch.columns.append(columns)
        characters += len(text) + sum(map(len, columns.values()))
        if len(batch.texts) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = Batch(batch.first_row + len(batch.texts)), 0
    if batch.texts:
        yield batch
