"""Moving a job's files between the server's storage and a scratch folder."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from sayso.errors import SaysoError
from sayso.server.comprehend.files.storage import Buckets, Folder, Location, Storage


def open_storage() -> Storage:
    return Folder(settings.S3_FOLDER) if settings.S3_FOLDER else Buckets(settings.S3_BUCKETS)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        yield Path(folder)


def downloads(storage: Storage, uris: Sequence[str], most_bytes: int) -> Iterator[tuple[int, Location, Path]]:
    """Each object under the URIs, with the index of its URI and a copy that lasts until the next is asked for."""
    found = [(index, each) for index, uri in enumerate(uris) for each in storage.find(Location.parse(uri))]
    if (size := sum(each.size for _, each in found)) > most_bytes:
        raise SaysoError(
            f"Found {size:,} bytes under {', '.join(uris)}, and the limit is {most_bytes // 2**20:,} MB. Use less."
        )
    with scratch_folder() as folder:
        for index, each in found:
            storage.download(each.location, folder / "object")
            yield index, each.location, folder / "object"
