"""The objects behind s3:// addresses: in S3 or a compatible server, or in a folder."""

import os
import shutil
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from sayso.errors import SaysoError

MAX_OBJECTS = 1_000_000

# Each starts with Comprehend's own code, which clients look for.
_FAILURES = {
    "cannot-read-input": "NO_READ_ACCESS_TO_INPUT: Cannot read {location}: {reason}",
    "cannot-write-output": "NO_WRITE_ACCESS_TO_OUTPUT: Cannot write {location}: {reason}",
}


@dataclass(frozen=True, order=True, slots=True)
class Location:
    bucket: str
    key: str

    @classmethod
    def parse(cls, uri: str) -> Self:
        bucket, _, key = uri.removeprefix("s3://").partition("/")
        return cls(bucket, key)

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"


@dataclass(frozen=True, order=True, slots=True)
class StoredObject:
    location: Location
    size: int


class Storage(ABC):
    _errors: tuple[type[Exception], ...] = (OSError,)

    def find(self, prefix: Location) -> list[StoredObject]:
        """The object with exactly this key or, failing that, all whose keys start with it, in key order."""
        with self._accessing(prefix, "cannot-read-input"):
            found = sorted(islice(self._list(prefix), MAX_OBJECTS + 1))
            if not found:
                raise FileNotFoundError("there is no object at or under this address.")
        if len(found) > MAX_OBJECTS:
            template = "{prefix} holds more than {limit:,} objects. Use a longer prefix."
            raise SaysoError("too-many-objects", template, prefix=prefix, limit=MAX_OBJECTS)
        return found

    def download(self, source: Location, folder: Path) -> Path:
        with self._accessing(source, "cannot-read-input"):
            self._download(source, copy := folder / uuid.uuid4().hex)
        return copy

    def upload(self, source: Path, target: Location) -> None:
        with self._accessing(target, "cannot-write-output"):
            self._upload(source, target)

    def check_output(self, target: Location) -> None:
        """Refuse a forbidden address before the work that would fill it."""
        with self._accessing(target, "cannot-write-output"):
            pass

    @contextmanager
    def _accessing(self, location: Location, code: str) -> Iterator[None]:
        try:
            self._permit(location)
            # An S3-compatible server, or a proxy in front of it, might resolve these into another bucket.
            if ".." in location.key.replace("\\", "/").split("/"):
                raise PermissionError("a key may not have '..' as one of its parts.")
            yield
        except self._errors as error:
            reason = getattr(error, "strerror", None) or str(error)  # strerror leaves out the server's own paths
            raise SaysoError(code, _FAILURES[code], location=location, reason=reason) from error

    @abstractmethod
    def _permit(self, location: Location) -> None: ...

    @abstractmethod
    def _list(self, prefix: Location) -> Iterator[StoredObject]: ...

    @abstractmethod
    def _download(self, source: Location, target: Path) -> None: ...

    @abstractmethod
    def _upload(self, source: Path, target: Location) -> None: ...


class S3Storage(Storage):
    """Reached with the server's own AWS credentials, so only where the operator allows it."""

    def __init__(self, allowed: Collection[str]) -> None:
        import boto3
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError

        self._errors = (OSError, Boto3Error, BotoCoreError, ClientError)
        self._allowed = allowed
        self._client = boto3.Session().client("s3")

    def _permit(self, location: Location) -> None:
        if location.bucket not in self._allowed:
            raise PermissionError(f"the server was not started with --s3-bucket {location.bucket}.")

    def _list(self, prefix: Location) -> Iterator[StoredObject]:
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=prefix.bucket, Prefix=prefix.key)
        for page in pages:
            for entry in page.get("Contents", ()):
                if entry["Key"].endswith("/"):
                    continue
                yield StoredObject(Location(prefix.bucket, entry["Key"]), entry["Size"])
                # Keys are listed in order, so an exact match comes first.
                if entry["Key"] == prefix.key:
                    return

    def _download(self, source: Location, target: Path) -> None:
        body = self._client.get_object(Bucket=source.bucket, Key=source.key)["Body"]
        with target.open("wb") as file:
            shutil.copyfileobj(body, file)

    def _upload(self, source: Path, target: Location) -> None:
        self._client.upload_file(str(source), target.bucket, target.key)


class FolderStorage(Storage):
    """s3://bucket/key is ROOT/bucket/key."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    def _permit(self, location: Location) -> None:
        self._path(location)

    def _path(self, location: Location) -> Path:
        path = Path(os.path.realpath(self._root.joinpath(location.bucket, *location.key.split("/"))))
        if not path.is_relative_to(self._root):
            raise PermissionError("it leads outside the server's --s3-folder.")
        return path

    def _list(self, prefix: Location) -> Iterator[StoredObject]:
        exact = self._path(prefix)
        if exact.is_file():
            yield StoredObject(prefix, exact.stat().st_size)
            return
        parent, slash, start = prefix.key.rpartition("/")
        yield from self._walk(Location(prefix.bucket, parent + slash), start)

    def _walk(self, folder: Location, start: str = "") -> Iterator[StoredObject]:
        path = self._path(folder)
        for entry in path.iterdir() if path.is_dir() else ():
            # Hidden files are the file manager's, or uploads in progress.
            if entry.name.startswith(".") or not entry.name.startswith(start):
                continue
            if entry.is_file():
                location = Location(folder.bucket, folder.key + entry.name)
                yield StoredObject(location, self._path(location).stat().st_size)
            elif not entry.is_symlink():
                yield from self._walk(Location(folder.bucket, f"{folder.key}{entry.name}/"))

    def _download(self, source: Location, target: Path) -> None:
        shutil.copyfile(self._path(source), target)

    def _upload(self, source: Path, target: Location) -> None:
        path = self._path(target)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            shutil.copyfile(source, Path(scratch, path.name)).replace(path)
