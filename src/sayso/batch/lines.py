"""One text a line, from a pipe that may still be filling."""

import codecs
import io
import os
from collections.abc import Iterator

from sayso.batch.batches import Batch, in_batches
from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH

_READ_SIZE = 65_536


def line_batches(descriptor: int, encoding: str | None) -> Iterator[Batch]:
    """A batch holds the lines that have arrived, so a program that waits for each answer gets it."""
    row, unended = 0, ""
    try:
        for chunk in _decoded(descriptor, encoding or "utf-8"):
            lines = (unended + chunk).split("\n")
            _check_length(lines[0], row)
            unended = lines.pop()
            yield from in_batches(((line, {}) for line in lines), row)
            row += len(lines)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            row += error.object.count(b"\n", 0, error.start)
        raise SaysoError(
            f"Line {row + 1} of the input is not {encoding or 'UTF-8'}. Name its encoding with --encoding."
        ) from None
    if unended:
        yield from in_batches([(unended, {})], row)


def _decoded(descriptor: int, encoding: str) -> Iterator[str]:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses the codecs that are not for text, such as base64
    except LookupError:
        raise SaysoError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or cp949.") from None
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    while chunk := os.read(descriptor, _READ_SIZE):
        yield newlines.decode(chunk)
    yield newlines.decode(b"", final=True)


def _check_length(line: str, row: int) -> None:
    if len(line) > MAX_TEXT_LENGTH:
        raise SaysoError(
            f"Line {row + 1} of the input is over {MAX_TEXT_LENGTH:,} characters, the limit for a text. "
            "Put each text on a line of its own."
        )
