"""The two output.tar.gz files. Clients depend on their exact members."""

import io
import json
import tarfile
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sayso.schema import Prediction, Task
from sayso.server.comprehend.files.job_input import PAGE, PAGE_KIND, PAGES
from sayso.server.comprehend.results import ranked_labels
from sayso.tables.documents import PageKind

_PAGE_KINDS = {
    PageKind.PDF: "NativePDF",
    PageKind.SCANNED_PDF: "ScannedPDF",
    PageKind.WORD: "MSWord",
    PageKind.IMAGE: "Image",
}


def write_training_archive(path: Path, confusion: Mapping[str, Any]) -> None:
    folder = _member("output", 0)
    folder.type, folder.mode = tarfile.DIRTYPE, 0o755
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(folder)
        _add_json(archive, "output/confusion_matrix.json", confusion)


def write_job_archive(path: Path, task: Task, predictions: Iterable[Prediction]) -> None:
    """predictions.jsonl has a line for each text or whole document. A document's pages go into its own NAME.out."""
    with tarfile.open(path, "w:gz", compresslevel=6) as archive, tempfile.TemporaryFile(dir=path.parent) as lines:
        pages = []
        for prediction in predictions:
            columns, labels = prediction.columns, ranked_labels(task, prediction, decimals=4)
            if PAGE not in columns:
                lines.write(json.dumps({**columns, **labels}).encode() + b"\n")
                continue
            metadata = {"PageNumber": int(columns[PAGE]), "Pages": int(columns[PAGES])}
            kind = _PAGE_KINDS[PageKind(columns[PAGE_KIND])]
            pages.append({**labels, "DocumentMetadata": metadata, "DocumentType": kind, "File": columns["File"]})
            if columns[PAGE] == columns[PAGES]:
                _add_json(archive, f"{columns['File'].lstrip('/')}.out", pages)
                pages = []
        member = _member("predictions.jsonl", lines.tell())
        lines.seek(0)
        archive.addfile(member, lines)


def _add_json(archive: tarfile.TarFile, name: str, value: Any) -> None:
    content = json.dumps(value).encode()
    archive.addfile(_member(name, len(content)), io.BytesIO(content))


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size, member.mtime = size, int(time.time())
    return member
