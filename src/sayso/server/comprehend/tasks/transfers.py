"""Moving a job's files between the server's storage and a scratch folder."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from sayso.errors import SaysoError
from sayso.server.comprehend.files.s3 import S3Storage
from sayso.server.comprehend.files.storage import FolderStorage, Location, Storage


def open_storage(kms_key: str | None = None) -> Storage:
    """S3 encrypts what is written under `kms_key`."""
    return FolderStorage(settings.S3_FOLDER) if settings.S3_FOLDER else S3Storage(settings.S3_BUCKETS, kms_key)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        yield Path(folder)


def download_all(
    storage: Storage, uris: Sequence[str], max_bytes: int, folder: Path
) -> list[list[tuple[Location, Path]]]:
    """For each URI, its objects and their copies in `folder`."""
    found = [storage.find(Location.parse(uri)) for uri in uris]
    if (size := sum(sum(objects.values()) for objects in found)) > max_bytes:
        template = "Found {size:,} bytes under {uris}, and the limit is {limit:,} MB. Use less."
        raise SaysoError("input-too-large", template, size=size, uris=", ".join(uris), limit=max_bytes // 2**20)
    return [[(each, storage.download(each, folder)) for each in objects] for objects in found]
