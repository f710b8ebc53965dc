"""Bytes to lines of text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH
from sayso.tables.cells import too_long

_SAMPLE_BYTES = 4_000_000
_LONGEST_LINE = 20 * MAX_TEXT_LENGTH


class TextFile:
    """A file's text, which can be read from the start any number of times."""

    def __init__(self, file: BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = checked_encoding(encoding) if encoding else _detect_encoding(file, name)
        self._text = io.TextIOWrapper(file, self.encoding, newline="")

    def start(self) -> str:
        self._text.seek(0)
        with self._decoding():
            return self._text.read(200).removeprefix("\ufeff")

    def lines(self, limit: int = _LONGEST_LINE) -> Iterator[str]:
        """The lines with their ends. A line over `limit` is refused; -1 allows any."""
        self._text.seek(0)
        number = 0
        with self._decoding():
            while line := self._text.readline(limit):
                number += 1
                if len(line) == limit:
                    raise too_long(self.name, number)
                # Files that were joined end to end have a byte-order mark at the start of each part, and
                # Windows' `copy` ends them with Ctrl-Z.
                if line := line.strip("\x1a"):
                    yield line.removeprefix("\ufeff")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            message = (
                '{name}, line {line}: this is not {encoding} text. Name its {@encoding}, or save it as "CSV UTF-8".'
            )
            line = self._first_undecodable_line()
            raise SaysoError("wrong-encoding", message, name=self.name, line=line, encoding=self.encoding) from None

    def _first_undecodable_line(self) -> int:
        self._text.seek(0)
        try:
            self._text.reconfigure(errors="replace")
            return next((number for number, line in enumerate(self._text, 1) if "\ufffd" in line), 1)
        except UnicodeError:
            return 1


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)  # also refuses the codecs that are not for text, such as base64
    except (LookupError, ValueError):
        message = "There is no encoding called {encoding}. Try utf-8, cp1252, cp949 or gbk."
        raise SaysoError("unknown-encoding", message, encoding=encoding) from None
    return codecs.lookup(encoding).name


def _detect_encoding(file: BinaryIO, name: str) -> str:
    import chardet

    # Plain ASCII says nothing about the encoding, and the first "é" may come a million rows later.
    blocks = iter(lambda: file.read(_SAMPLE_BYTES), b"")
    sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, prefer_superset=True, compat_names=False)
    if not found["encoding"]:
        message = "{name} does not look like text. Save it as CSV or XLSX or, if it is text, name its {@encoding}."
        raise SaysoError("not-text", message, name=name)
    return codecs.lookup(found["encoding"]).name
