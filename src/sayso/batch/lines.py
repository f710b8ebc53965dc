"""One text a line, from a pipe that may still be filling."""

import codecs
import io
import os
from collections.abc import Iterator

from sayso.batch.batches import Batch, in_batches
from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH
from sayso.tables.cells import too_long
from sayso.tables.decoding import checked_encoding

_READ_SIZE = 65_536


def line_batches(descriptor: int, encoding: str | None) -> Iterator[Batch]:
    """A batch holds the lines that have arrived, so a program that waits for each answer gets it."""
    row, unended = 0, ""
    try:
        for chunk in _decoded(descriptor, encoding or "utf-8"):
            lines = (unended + chunk).split("\n")
            if len(lines[0]) > MAX_TEXT_LENGTH:
                raise too_long("The input", row + 1)
            unended = lines.pop()
            yield from in_batches(((line, {}) for line in lines), row)
            row += len(lines)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            row += error.object.count(b"\n", 0, error.start)
        message = "Line {line} of the input is not {encoding}. Name its {@encoding}."
        raise SaysoError("wrong-encoding", message, line=row + 1, encoding=encoding or "UTF-8") from None
    if unended := unended.removesuffix("\x1a"):  # Windows' `copy` ends a file with Ctrl-Z
        yield from in_batches([(unended, {})], row)


def _decoded(descriptor: int, encoding: str) -> Iterator[str]:
    name = checked_encoding(encoding)
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    while chunk := os.read(descriptor, _READ_SIZE):
        yield newlines.decode(chunk)
    yield newlines.decode(b"", final=True)
