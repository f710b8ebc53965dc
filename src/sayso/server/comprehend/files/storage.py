"""The objects behind s3:// addresses: what every storage does, and a folder that stands in for S3."""

import os
import shutil
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from sayso.errors import SaysoError
from sayso.server.errors import is_full_disk

MAX_OBJECTS = 1_000_000

# These start with Comprehend's own codes, which clients look for.
_CANNOT_READ = "NO_READ_ACCESS_TO_INPUT: Cannot read {location}: {reason}"
_CANNOT_WRITE = "NO_WRITE_ACCESS_TO_OUTPUT: Cannot write {location}: {reason}"


class Location(NamedTuple):
    bucket: str
    key: str

    @classmethod
    def parse(cls, uri: str) -> Self:
        bucket, _, key = uri.removeprefix("s3://").partition("/")
        return cls(bucket, key)

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"


class Storage(ABC):
    def find(self, prefix: Location) -> dict[Location, int]:
        """The object with exactly this key or, failing that, all whose keys start with it, in key order, with sizes."""
        with self._accessing(prefix, _CANNOT_READ):
            found = sorted(islice(self._list(prefix), MAX_OBJECTS + 1))
            if not found:
                raise FileNotFoundError("there is no object at or under this address.")
        if len(found) > MAX_OBJECTS:
            template = "{prefix} holds more than {limit:,} objects. Use a longer prefix."
            raise SaysoError("too-many-objects", template, prefix=prefix, limit=MAX_OBJECTS)
        return dict(found)

    def download(self, source: Location, folder: Path) -> Path:
        with self._accessing(source, _CANNOT_READ):
            self._download(source, copy := folder / uuid.uuid4().hex)
        return copy

    def upload(self, source: Path, target: Location) -> None:
        with self._accessing(target, _CANNOT_WRITE):
            self._upload(source, target)

    def check_output(self, target: Location) -> None:
        """Refuse an address that cannot be written, before the work that would fill it. It leaves no object."""
        with self._accessing(target, _CANNOT_WRITE):
            self._try_writing(target)

    @contextmanager
    def _accessing(self, location: Location, failure: str) -> Iterator[None]:
        try:
            # An S3-compatible server, or a proxy in front of it, might resolve these into another bucket.
            if ".." in location.key.replace("\\", "/").split("/"):
                raise PermissionError("a key may not have '..' as one of its parts.")
            yield
        except OSError as error:
            if is_full_disk(error) and failure == _CANNOT_READ:
                raise  # the server's own disk, and no fault of the input's
            reason = error.strerror or error  # strerror leaves out the server's own paths
            raise SaysoError("no-access", failure, location=location, reason=reason) from error

    @abstractmethod
    def _list(self, prefix: Location) -> Iterator[tuple[Location, int]]: ...

    @abstractmethod
    def _download(self, source: Location, target: Path) -> None: ...

    @abstractmethod
    def _upload(self, source: Path, target: Location) -> None: ...

    @abstractmethod
    def _try_writing(self, target: Location) -> None: ...


class FolderStorage(Storage):
    """s3://bucket/key is ROOT/bucket/key."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    def _path(self, location: Location) -> Path:
        path = Path(os.path.realpath(self._root.joinpath(location.bucket, *location.key.split("/"))))
        if not path.is_relative_to(self._root):
            raise PermissionError("it leads outside the server's --s3-folder.")
        return path

    def _list(self, prefix: Location) -> Iterator[tuple[Location, int]]:
        exact = self._path(prefix)
        if exact.is_file():
            yield prefix, exact.stat().st_size
            return
        parent, slash, start = prefix.key.rpartition("/")
        yield from self._walk(Location(prefix.bucket, parent + slash), start)

    def _walk(self, folder: Location, start: str = "") -> Iterator[tuple[Location, int]]:
        path = self._path(folder)
        for entry in path.iterdir() if path.is_dir() else ():
            # Hidden files are the file manager's, or uploads in progress.
            if entry.name.startswith(".") or not entry.name.startswith(start):
                continue
            if entry.is_file():
                location = Location(folder.bucket, folder.key + entry.name)
                yield location, self._path(location).stat().st_size
            elif not entry.is_symlink():
                yield from self._walk(Location(folder.bucket, f"{folder.key}{entry.name}/"))

    def _download(self, source: Location, target: Path) -> None:
        shutil.copyfile(self._path(source), target)

    def _upload(self, source: Path, target: Location) -> None:
        path = self._path(target)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Not in a temporary folder, whose owner-only rights would stay with the file on Windows.
        draft = path.with_name(f".{uuid.uuid4().hex}")
        try:
            shutil.copyfile(source, draft).replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _try_writing(self, target: Location) -> None:
        nearest = next(folder for folder in self._path(target).parents if folder.exists())
        tempfile.TemporaryFile(prefix=".", dir=nearest).close()
