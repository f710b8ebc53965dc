"""Plain-text documents, whole or one to a line."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH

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
