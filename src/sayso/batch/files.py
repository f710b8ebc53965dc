"""The texts of a file, or of several, as one run of rows."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

from sayso.batch.batches import Batch, in_batches
from sayso.datasets.labels.origin import ORIGIN_COLUMN
from sayso.datasets.texts import TextRows, open_texts
from sayso.errors import Message, SaysoError
from sayso.schema import Schema
from sayso.tables.folders import FileList, is_document, list_files
from sayso.tables.options import ReadOptions
from sayso.text.wording import name_rows

_BROKEN_ROWS_NAMED = 10_000


@dataclass(frozen=True)
class Survey:
    """What one pass over the input found. A table that cannot be read fails here, before hours are spent on it."""

    rows: int
    header: tuple[str, ...]
    text_column: str
    longest_text: int


@dataclass(frozen=True)
class Files:
    files: FileList
    options: ReadOptions
    name: str | None = None  # what messages call a single file
    like: Schema | None = None  # the model's, which may name the columns of the text

    @classmethod
    def at(cls, source: Path | Sequence[Path], options: ReadOptions, name: str | None = None) -> Self:
        given = [source] if isinstance(source, Path) else source
        for path in given:
            if not path.exists():
                message = "There is no file or folder {name}. To label a text itself, use {@text}."
                raise SaysoError("no-such-file", message, name=name or path)
        files = list_files([path.absolute() for path in given])
        assert files
        return cls(files, options, name or (str(given[0]) if files.is_one_file else None))

    def batches(self, skip: int = 0) -> Iterator[Batch]:
        """The last batch may have no texts, and only say what reading found."""
        broken: list[int] = []
        with self._open(self.files) as texts:
            own = (*self.like.questions, self.like.label_column) if self.like else ()
            loses_labels = ORIGIN_COLUMN in texts.header and set(own).isdisjoint(texts.header)

            def rows() -> Iterator[tuple[str, dict[str, str]]]:
                for example in islice(texts, skip, None):
                    if texts.text_column in example.columns and len(broken) < _BROKEN_ROWS_NAMED:
                        broken.append(example.line)
                    # New guesses take the place of corrected ones, so they must not pass for a person's labels.
                    yield example.text, {**example.columns, **({ORIGIN_COLUMN: ""} if loses_labels else {})}

            for batch in in_batches(rows(), skip):
                yield replace(batch, joined_from=texts.joined_from)
            notices = [finding.message for finding in texts.findings]
        if broken:
            message = "Gave no label to {rows}: a formula or a spreadsheet's error stands in place of the text."
            notices.append(Message(message, rows=name_rows(broken)))
        if notices:
            yield Batch(0, notices=notices)

    def survey(self) -> Survey:
        # A document is one row, and reading a scan twice would take as long again.
        documents = sum(map(is_document, self.files.paths)) if not self.files.is_one_file else 0
        with self._open(replace(self.files, skips_documents=True)) as texts:
            rows, longest_text = documents, 0
            for example in texts:
                rows, longest_text = rows + 1, max(longest_text, len(example.text))
        return Survey(rows, texts.header, texts.text_column, longest_text)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for path, name in self.files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
            if not self.files.is_one_file:
                digest.update(os.fsencode(name))
        return digest.hexdigest()

    def _open(self, files: FileList) -> AbstractContextManager[TextRows]:
        return open_texts(files, self.options, like=self.like, name=self.name)
