"""The texts of a classification job."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

from sayso.batch.batches import Batch, in_batches
from sayso.server.comprehend.files.plain_text import read_lines, read_textract, read_whole
from sayso.server.comprehend.files.storage import Location
from sayso.tables import documents

# Among a text's columns, these mark one page of a document. Texts without them go into predictions.jsonl.
PAGE, PAGES, PAGE_KIND = "page", "pages", "page kind"


@dataclass(frozen=True, slots=True)
class _TextFile:
    path: Path
    where: str  # what messages call it
    columns: Mapping[str, str]


@dataclass(frozen=True)
class JobInput:
    files: Sequence[_TextFile]
    one_per_line: bool

    @classmethod
    def prepare(cls, config: Mapping[str, Any], copies: Sequence[tuple[Location, Path]]) -> Self:
        """Turn each PDF, Word or image file into text files. OCR is slow, so it is done once, here."""
        prefix, one_per_line = Location.parse(config["S3Uri"]).key, config["InputFormat"] == "ONE_DOC_PER_LINE"
        files = []
        for location, path in copies:
            # The prefix may be a folder without its final slash.
            folder = f"{prefix}/" if location.key.startswith(f"{prefix}/") else prefix
            file = _TextFile(path, str(location), {"File": location.key[folder.rfind("/") + 1 :]})
            files += [file] if one_per_line else _extracted(file, always_ocr(config))
        return cls(files, one_per_line)

    def __iter__(self) -> Iterator[tuple[str, Mapping[str, str]]]:
        for file in self.files:
            if self.one_per_line:
                for number, line in enumerate(read_lines(file.path, file.where)):
                    yield line, {**file.columns, "Line": str(number)}
            else:
                yield read_whole(file.path.open("rb"), file.where), file.columns

    def batches(self, skip: int = 0) -> Iterator[Batch]:
        return in_batches(islice(self, skip, None), skip)


def always_ocr(config: Mapping[str, Any]) -> bool:
    return config.get("DocumentReaderConfig", {}).get("DocumentReadMode") == "FORCE_DOCUMENT_READ_ACTION"


def _extracted(file: _TextFile, force_ocr: bool) -> list[_TextFile]:
    """A plain file as it is. For a document, its whole text and then each of its pages."""
    with file.path.open("rb") as opened:
        content = opened.read(documents.MAX_BYTES + 1)
    if not documents.is_document(content):
        if textract := read_textract(content, file.where):
            file.path.write_text(textract.text, encoding="utf-8")
        return [file]
    document = documents.read_document(content, file.where, always_ocr=force_ocr)
    file.path.write_text(document.text, encoding="utf-8")
    files = [file]
    for number, page in enumerate(document.pages, 1):
        columns = {**file.columns, PAGE: str(number), PAGES: str(len(document.pages)), PAGE_KIND: page.kind.value}
        files.append(_TextFile(file.path.with_suffix(f".{number}"), file.where, columns))
        files[-1].path.write_text(page.text, encoding="utf-8")
    return files
