"""Small things that every operation needs to store users' texts and files."""

import hashlib
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.core.files import File
from django.db import transaction

from sayso.errors import SaysoError
from sayso.schema import text_key
from sayso.server import limits
from sayso.server.errors import TooLarge

T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,10}")


def storable(text: str) -> str:
    """Databases refuse NUL and half a surrogate pair. One character stands for each, so offsets still hold."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def digest(text: str) -> str:
    return hashlib.sha256(text_key(storable(text)).encode()).hexdigest()[:32]


def short_text(text: str, what: str) -> str:
    if len(text) > limits.MAX_NAME_LENGTH:
        message = "{what} has {count:,} characters, and the limit is {limit}."
        raise SaysoError("name-too-long", message, what=what, count=len(text), limit=limits.MAX_NAME_LENGTH)
    return storable(text).strip()


def chunks(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for SQL's IN."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def files_path(folder: str) -> Path:
    return settings.HOME / "files" / folder


def keep_file(file: File) -> str:
    """Copy an uploaded table to a new folder under files/. Of the sender's name for it, only the suffix is used."""
    if file.size > limits.MAX_UPLOAD_BYTES:
        message = "The file is larger than {limit} MB. Split it into several."
        raise TooLarge("file-too-large", message, limit=limits.MAX_UPLOAD_BYTES // 2**20)
    folder = uuid.uuid4().hex
    suffix = Path(file.name or "").suffix
    files_path(folder).mkdir()
    try:
        with (files_path(folder) / f"input{suffix if _SUFFIX.fullmatch(suffix) else ''}").open("wb") as copy:
            copy.writelines(file.chunks())
    except OSError:
        shutil.rmtree(files_path(folder))
        raise
    return folder


def kept_file(folder: str) -> Path | None:
    return next(files_path(folder).glob("input*"), None) if folder else None


def file_name(file: File) -> str:
    return storable(Path(file.name or "the file").name)[-limits.MAX_NAME_LENGTH :]


def remove_on_commit(parent: str, folders: Iterable[str]) -> None:
    """Remove these folders of "files" or "models" once the database has forgotten them for certain."""
    paths = [settings.HOME / parent / folder for folder in folders if folder]
    transaction.on_commit(lambda: remove(*paths))


def remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                # Renamed first, so that a job that is being stopped can add nothing to it.
                shutil.rmtree(path.rename(path.with_name(uuid.uuid4().hex)), ignore_errors=True)
            else:
                path.unlink()
