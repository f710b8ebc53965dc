"""An output in the making. It lives in the folder OUT.partial, and OUT appears only when it is whole.

The folder holds the rows so far and a checkpoint, which is written after they are safely on disk. Whatever
follows the checkpoint may be torn, so resuming cuts it off and labels those rows again.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sayso.errors import SaysoError
from sayso.tables.export import whole_file, write_failure

_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_ROWS, _CHECKPOINT, _LOCK = "rows", "checkpoint.json", "lock"


class PartialOutput:
    """`run` is all that decides the output's bytes, by the names a user knows. Without it, nothing can resume."""

    def __init__(self, folder: Path, file: BinaryIO, run: Mapping[str, str] | None) -> None:
        self.path = folder / _ROWS
        self.rows = 0
        self._checkpoint_path, self._file, self._run = folder / _CHECKPOINT, file, run
        self._size = 0
        self._next_checkpoint = 0.0

    def start(self, *, force: bool, resume: bool) -> None:
        rows, size, run = self._last_checkpoint()
        if rows and resume and self._run:
            if changed := [what for what, value in self._run.items() if run.get(what) != value]:
                message = (
                    "Cannot resume: the run in {folder} had a different {what}. Repeat it exactly, or use {@force}."
                )
                raise SaysoError("cannot-resume", message, folder=self.path.parent, what=" and ".join(changed))
            self.rows, self._size = rows, size
        elif rows and not force:
            message = (
                "{folder} holds {rows:,} rows of an unfinished run. Go on with {@resume}, or start again with {@force}."
            )
            raise SaysoError("unfinished-run", message, folder=self.path.parent, rows=rows)
        else:
            self._checkpoint_path.unlink(missing_ok=True)
        self._file.truncate(self._size)

    def append(self, content: bytes, rows: int) -> None:
        self._file.write(content)
        self._file.flush()
        self._size += len(content)
        self.rows += rows
        if rows and time.monotonic() >= self._next_checkpoint:
            self._checkpoint()

    def finish(self) -> None:
        self._checkpoint()
        self._file.close()

    def _checkpoint(self) -> None:
        os.fsync(self._file.fileno())
        if self._run:
            with whole_file(self._checkpoint_path) as draft:
                draft.write_text(json.dumps({"rows": self.rows, "size": self._size, "run": self._run}))
        self._next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS

    def _last_checkpoint(self) -> tuple[int, int, Mapping[str, str]]:
        """A checkpoint that is missing, damaged or ahead of the rows leaves nothing to resume."""
        with suppress(FileNotFoundError, ValueError):
            match json.loads(self._checkpoint_path.read_bytes()):
                case {"rows": int(rows), "size": int(size), "run": dict(run)}:
                    if rows >= 0 and 0 <= size <= self.path.stat().st_size:
                        return rows, size, run
        return 0, 0, {}


@contextmanager
def partial_output(out: Path, run: Mapping[str, str] | None, *, force: bool, resume: bool) -> Iterator[PartialOutput]:
    """Hold OUT.partial against other runs. It is removed when the block succeeds, or leaves nothing to resume."""
    from filelock import FileLock, Timeout  # slow to import, and `predict --text` does without

    folder = partial_folder(out)
    try:
        _claim_folder(folder)
        with FileLock(folder / _LOCK, blocking=False):
            try:
                with (folder / _ROWS).open("ab") as file:
                    partial = PartialOutput(folder, file, run)
                    partial.start(force=force, resume=resume)
                    yield partial
                (folder / _CHECKPOINT).unlink(missing_ok=True)
            finally:
                if not can_resume(out):
                    shutil.rmtree(folder, ignore_errors=True)
    except Timeout:
        raise SaysoError("out-busy", "Another run is writing {out}. Wait, or choose another {@out}.", out=out) from None
    except OSError as error:
        raise write_failure(out, error) from error
    finally:
        # Windows deletes the lock's file only as the lock is let go, so there the folder is left until now.
        with suppress(OSError):
            folder.rmdir()


def partial_folder(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial")


def can_resume(out: Path) -> bool:
    paths = (partial_folder(out) / name for name in (_CHECKPOINT, _ROWS))
    return all(map(os.path.exists, paths))  # Path.exists can raise


def _claim_folder(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and _is_ours(folder)):
        message = "{folder} is in the way, and sayso did not make it. Move it, or choose another {@out}."
        raise SaysoError("bad-out", message, folder=folder)
    folder.mkdir(exist_ok=True)


def _is_ours(folder: Path) -> bool:
    return all(path.name in (_ROWS, _CHECKPOINT, _LOCK) or path.name.startswith(".") for path in folder.iterdir())
