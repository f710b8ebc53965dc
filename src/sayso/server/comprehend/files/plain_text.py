"""Plain-text documents, whole or one to a line, and the text that Amazon Textract found."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH
from sayso.tables.documents import Document, DocumentPage, PageKind, unwrapped

# What decoding with surrogateescape leaves of bytes that are not UTF-8, and the NULs of UTF-16 and binary files.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_whole(file: BinaryIO, name: str) -> str:
    with io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="") as decoded:
        return plain_text(decoded.read(MAX_TEXT_LENGTH + 1), name)


def read_lines(path: Path, name: str) -> Iterator[str]:
    """Every line, blank ones too. Only LF, CR and CRLF end one."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        lines = iter(lambda: file.readline(MAX_TEXT_LENGTH + 1), "")
        for number, line in enumerate(lines, 1):
            # Files that were joined end to end have a byte-order mark at the start of each part.
            yield plain_text(line.removesuffix("\n"), f"{name}, line {number}").removeprefix("\ufeff")


def read_textract(content: bytes, name: str) -> Document | None:
    """None unless this is the JSON of DetectDocumentText or AnalyzeDocument, or a list of such replies."""
    pages: dict[int, list[str]] = {}
    try:
        parsed = json.loads(content)
        replies = parsed if isinstance(parsed, list) else [parsed]
        for block in (block for reply in replies for block in reply["Blocks"]):
            # Words, cells and keys repeat what the lines say.
            pages.setdefault(block.get("Page") or 1, []).extend([block["Text"]] if block["BlockType"] == "LINE" else [])
        texts = ["\n".join(pages[number]) for number in sorted(pages)]
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        return None
    is_analysis = any("AnalyzeDocumentModelVersion" in reply for reply in replies)
    kind = PageKind.TEXTRACT_ANALYSIS if is_analysis else PageKind.TEXTRACT_TEXT
    plain_text("".join(texts), name)
    return Document(tuple(DocumentPage(unwrapped(text), kind) for text in texts)) if texts else None


def plain_text(text: str, where: str) -> str:
    # A PDF can be all ASCII.
    if _NOT_TEXT.search(text) or text.startswith("%PDF-"):
        template = (
            "{where} is not plain text in UTF-8. Save it as UTF-8. "
            "PDF, Word and image files can be classified as Bytes, or in a job with ONE_DOC_PER_FILE."
        )
        raise SaysoError("not-plain-text", template, where=where)
    if len(text) > MAX_TEXT_LENGTH:
        template = "{where} is longer than {limit:,} characters. Split or shorten it."
        raise SaysoError("text-too-long", template, where=where, limit=MAX_TEXT_LENGTH)
    return text
