"""The files that a folder, or a list of paths, stands for."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sayso.errors import SaysoError
from sayso.tables import documents

_TABLES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
_LINES = ".txt"
# Hidden files, Spark's _SUCCESS and the lock files of Excel.
_NOT_DATA = (".", "_", "~$")


@dataclass(frozen=True)
class FileList:
    """Iterating gives each file's path and its name, which no other file in the list has."""

    given: tuple[Path, ...]
    paths: tuple[Path, ...]
    names: tuple[str, ...]
    passed_over: tuple[Path, ...]  # the folders' files of other kinds
    skips_documents: bool = False  # for a quick look: they count for the header, but give no rows

    def __iter__(self) -> Iterator[tuple[Path, str]]:
        return zip(self.paths, self.names, strict=True)

    @property
    def is_one_file(self) -> bool:
        return len(self.paths) == 1 and self.paths == self.given

    @property
    def name(self) -> str:
        first = self.given[0].absolute().name
        return first if len(self.given) == 1 else f"{first} and {len(self.given) - 1:,} more"


def list_files(source: Any) -> FileList | None:
    """None for a source that is not files. A list must hold Paths, since a list of strings is texts."""
    if isinstance(source, FileList):
        return source
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    if not (isinstance(source, list | tuple) and source and all(isinstance(one, os.PathLike) for one in source)):
        return None
    given = tuple(map(Path, source))
    found: dict[Path, tuple[Path, str]] = {}
    passed_over: list[Path] = []
    for path in given:
        if path.is_dir():
            data, others = _data_files(path)
            passed_over += others
        else:
            data = [path]
        for file in data:
            name = file.name if file is path else file.relative_to(path).as_posix()
            found.setdefault(file.resolve(), (file, name))
    paths, names = zip(*found.values(), strict=True)
    return FileList(
        given, paths, names if len(set(names)) == len(names) else tuple(map(str, paths)), tuple(passed_over)
    )


def is_document(path: Path) -> bool:
    return path.suffix.lower() in documents.SUFFIXES


def partition_cells(name: str) -> dict[str, str]:
    """Spark and Hive store a column in the names of folders alone: month=2026-11/part-0.parquet."""
    pairs = (folder.split("=", 1) for folder in Path(name).parent.parts if "=" in folder[1:])
    return {unquote(key): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in pairs}


def _data_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """A folder's tables or, if it has none, its documents. Then its other files."""
    files = sorted(_visible_files(folder))
    has_tables = any(file.suffix.lower() in _TABLES for file in files)
    suffixes = (*(_TABLES if has_tables else documents.SUFFIXES), _LINES)
    if data := [file for file in files if file.suffix.lower() in suffixes]:
        return data, [file for file in files if file.suffix.lower() not in suffixes]
    message = "The folder {folder} holds no file that ends in one of {endings}."
    raise SaysoError("empty-folder", message, folder=folder, endings=", ".join([*_TABLES, *suffixes]))


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SaysoError("cannot-read", "Cannot read {name}: {reason}.", name=error.filename, reason=error.strerror)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(_NOT_DATA)]
        yield from (Path(parent, name) for name in names if not name.startswith(_NOT_DATA))
