"""The two output.tar.gz files. Clients depend on their exact addresses and members."""

import io
import json
import tarfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal


def archive_uri(output_uri: str, account_id: str, kind: Literal["CLR", "CLN"], run_id: str) -> str:
    """CLR is a training's, CLN a job's."""
    return f"{output_uri.removesuffix('/')}/{account_id}-{kind}-{run_id}/output/output.tar.gz"


def write_training_archive(path: Path, confusion: Mapping[str, Any]) -> None:
    content = json.dumps(confusion).encode()
    folder = _member("output", 0)
    folder.type, folder.mode = tarfile.DIRTYPE, 0o755
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(folder)
        archive.addfile(_member("output/confusion_matrix.json", len(content)), io.BytesIO(content))


def write_job_archive(path: Path, predictions: Path) -> None:
    with tarfile.open(path, "w:gz", compresslevel=6) as archive, predictions.open("rb") as content:
        archive.addfile(_member("predictions.jsonl", predictions.stat().st_size), content)


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size, member.mtime = size, int(time.time())
    return member
