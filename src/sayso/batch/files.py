"""The texts of a file, or of all the files in a folder, as one run of rows."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

from sayso.batch.batches import Batch, in_batches
from sayso.datasets.texts import TextRows, open_texts
from sayso.errors import SaysoError
from sayso.tables.options import ReadOptions

FILE_COLUMN = "source_file"
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".parquet")
# Hidden files, Spark's _SUCCESS and the lock files of Excel.
_NOT_DATA = (".", "_", "~$")


@dataclass(frozen=True)
class Survey:
    """What one pass over the input found. A file that cannot be read fails here, before hours are spent on it."""

    rows: int
    header: tuple[str, ...]
    text_column: str
    longest_text: int


@dataclass(frozen=True)
class Files:
    paths: tuple[Path, ...]
    options: ReadOptions
    folder: Path | None = None
    passed_over: tuple[Path, ...] = ()  # the folder's files of other kinds
    name: str | None = None  # what messages call a single file

    @classmethod
    def at(cls, source: Path, options: ReadOptions, name: str | None = None) -> Self:
        if not source.exists():
            message = "There is no file or folder {name}. To label a text itself, use {@text}."
            raise SaysoError("no-such-file", message, name=name or source)
        if not source.is_dir():
            return cls((source.absolute(),), options, name=name or str(source))
        folder = source.absolute()
        found = sorted(_visible_files(folder))
        paths = tuple(path for path in found if path.suffix.lower() in _SUFFIXES)
        if not paths:
            message = "The folder {folder} holds no file that ends in one of {endings}."
            raise SaysoError("empty-folder", message, folder=source, endings=", ".join(_SUFFIXES))
        return cls(paths, options, folder, tuple(path for path in found if path.suffix.lower() not in _SUFFIXES))

    def batches(self, skip: int = 0) -> Iterator[Batch]:
        rows = (row for path, texts in self._opened() for row in self._rows(path, texts))
        return in_batches(islice(rows, skip, None), skip)

    def survey(self) -> Survey:
        rows, longest_text, text_column = 0, 0, "text"
        header: dict[str, str | None] = {}
        for path, texts in self._opened():
            text_column = texts.text_column
            header.update(dict.fromkeys(texts.header))
            for text, columns in self._rows(path, texts):
                header.update(columns)  # JSON records need not share their keys
                rows, longest_text = rows + 1, max(longest_text, len(text))
        return Survey(rows, tuple(header or [text_column]), text_column, longest_text)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for path in self.paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
            if self.folder:
                digest.update(os.fsencode(path.relative_to(self.folder)))
        return digest.hexdigest()

    def _opened(self) -> Iterator[tuple[Path, TextRows]]:
        options = self.options
        for path in self.paths:
            with _open(path, options, self.name or str(path)) as texts:
                # Guessed anew for each file, the text column could change from one to the next unnoticed.
                options = replace(options, text_column=texts.text_column)
                yield path, texts

    def _rows(self, path: Path, texts: TextRows) -> Iterator[tuple[str, Mapping[str, str]]]:
        origin = path.relative_to(self.folder).as_posix() if self.folder else None
        for example in texts:
            if origin and FILE_COLUMN not in example.columns:
                yield example.text, {**example.columns, FILE_COLUMN: origin}
            else:
                yield example.text, example.columns


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SaysoError("cannot-read", "Cannot read {name}: {reason}.", name=error.filename, reason=error.strerror)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(_NOT_DATA)]
        yield from (Path(parent, name) for name in names if not name.startswith(_NOT_DATA))


def _open(path: Path, options: ReadOptions, name: str) -> AbstractContextManager[TextRows]:
    return open_texts(_parquet_records(path, name) if path.suffix.lower() == ".parquet" else path, options, name=name)


def _parquet_records(path: Path, name: str) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise SaysoError("missing-extra", "Reading {name} needs PyArrow: pip install pyarrow", name=name) from None
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for records in file.iter_batches(batch_size=1024, use_threads=False):
                yield from records.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise SaysoError("cannot-read", "Could not read {name} as Parquet: {reason}", name=name, reason=error) from None
