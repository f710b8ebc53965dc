"""The documents of a classification job. Ray's workers import this, so it leaves Django out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sayso.batch.batches import Batch, in_batches
from sayso.server.comprehend.files.documents import read_lines, read_whole
from sayso.server.comprehend.files.storage import Location


@dataclass(frozen=True)
class JobInput:
    prefix: str  # the key that the job was given
    copies: Sequence[tuple[Location, Path]]
    whole_files: bool

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each text, with the members that name it in predictions.jsonl."""
        for location, path in self.copies:
            # The prefix may be a folder without its final slash.
            folder = f"{self.prefix}/" if location.key.startswith(f"{self.prefix}/") else self.prefix
            name = location.key[folder.rfind("/") + 1 :]
            if self.whole_files:
                yield read_whole(path.open("rb"), str(location)), {"File": name}
            else:
                for number, line in enumerate(read_lines(path, str(location))):
                    yield line, {"File": name, "Line": str(number)}

    def batches(self, skip: int = 0) -> Iterator[Batch]:
        return in_batches(islice(self, skip, None), skip)
