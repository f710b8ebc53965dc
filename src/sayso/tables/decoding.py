"""Bytes to lines of text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH
from sayso.tables.cells import too_long

_SAMPLE_BYTES = 200_000
_LONGEST_LINE = 20 * MAX_TEXT_LENGTH
# With more code pages to choose from, chardet takes a stray "ñ" or "£" in English text for Polish.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp932", "cp949", "big5", "gb18030")


class TextFile:
    """A file's text, which can be read from the start any number of times."""

    def __init__(self, file: BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = encoding or _detect_encoding(file, name)
        try:
            self._text = io.TextIOWrapper(file, self.encoding, newline="")
        except (LookupError, ValueError):
            raise SaysoError(f"There is no encoding called {encoding}. Try utf-8, cp1252, cp949 or gbk.") from None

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
                # Files that were joined end to end have a byte-order mark at the start of each part.
                yield line.removeprefix("\ufeff")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise SaysoError(
                f"{self.name}, line {self._first_undecodable_line()}: this is not {self.encoding} text. "
                'Name the encoding with --encoding, or save the file again as "CSV UTF-8".'
            ) from None

    def _first_undecodable_line(self) -> int:
        self._text.seek(0)
        try:
            self._text.reconfigure(errors="replace")
            return next((number for number, line in enumerate(self._text, 1) if "\ufffd" in line), 1)
        except UnicodeError:
            return 1


def _detect_encoding(file: BinaryIO, name: str) -> str:
    import chardet

    # Plain ASCII says nothing about the encoding, and the first "é" may come a million rows later.
    sample = bytearray()
    while len(sample) < _SAMPLE_BYTES and (line := file.readline(_SAMPLE_BYTES)):
        if not line.isascii() or b"\0" in line:
            sample += line
    found = chardet.detect(
        sample, max_bytes=2 * _SAMPLE_BYTES, prefer_superset=True, compat_names=False, include_encodings=_ENCODINGS
    )
    if not found["encoding"]:
        raise SaysoError(
            f"{name} does not look like text. Save it as CSV or XLSX or, if it is text, name its --encoding."
        )
    return codecs.lookup(found["encoding"]).name
