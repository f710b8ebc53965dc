"""One quick pass over a workbook's XML before openpyxl sees it, for what its streaming mode cannot do.

openpyxl does not know Strict Open XML, hides merged cells, cannot tell a formula with no saved value from an empty
cell, builds a whole row in memory however long it is, and pads each row to its last cell even if that is empty.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, BinaryIO

from sayso.errors import SaysoError

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
# Characters for private use, which mark what openpyxl would otherwise lose.
UNSAVED_FORMULA, UNDERSCORE = "\U0010fffc", "\U0010fffd"

_CHUNK = 1 << 20
_MOST_TAGS_IN_A_ROW = 400_000  # Excel's widest row has 16,384 cells
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_START_OF_ROW = re.compile(rb"<(?:\w{1,9}:)?(?:row|si)[ />]")
_CELL = re.compile(rb"<(?:\w{1,9}:)?c[ />]")
_EMPTY_CELL = re.compile(rb'<c r="[A-Z]{1,3}[0-9]+"[^<>]{0,60}?(?:/>|></c>)')
_FORMULA_CELL = re.compile(
    rb"(<(?:\w{1,9}:)?)c( [^<>]*)?>\s*<(?:\w{1,9}:)?f\b[^<>]*?(?:/>|>([^<]*)</[\w:]+>)\s*"
    rb"(<(?:\w{1,9}:)?v\b[^<>]*?(?:/>|>(0?)</[\w:]+>)\s*)?</(?:\w{1,9}:)?c>"
)
_TYPE = re.compile(rb' t="\w+"')
_MERGED = re.compile(rb'<(?:\w{1,9}:)?mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_ESCAPED_UNDERSCORE = re.compile(rb"_x005[Ff]_")


def prepare(file: BinaryIO, copy: IO[bytes], name: str) -> dict[str, list[str]]:
    """Writes a copy that openpyxl reads well. Returns each part's merged ranges, such as "B2:B5"."""
    merged: dict[str, list[str]] = {}
    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(copy, "w") as prepared:
        _check_archive(archive, name)
        parts = [part for part in dict.fromkeys(archive.namelist()) if part.endswith((".xml", ".rels"))]
        # A program that cannot calculate saves 0 for each formula, and asks the spreadsheet to do it on opening.
        is_uncalculated = "xl/workbook.xml" in parts and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        for part in parts:
            with archive.open(part) as source, prepared.open(part, "w", force_zip64=True) as target:
                for xml in _whole_rows(source, name):
                    merged.setdefault(part, []).extend(found.decode() for found in _MERGED.findall(xml))
                    target.write(_rewritten(xml, is_uncalculated))
    return merged


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    # zipfile unpacks no more than a member's stated size, so the sum can be trusted.
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        message = "{name} unpacks to {size:,} MB, and the limit for a workbook is {limit:,} MB. Save the sheet as CSV."
        raise SaysoError("too-large", message, name=name, size=size // 10**6, limit=MAX_UNPACKED_BYTES // 10**6)
    if not any(part.startswith("xl/") and part.endswith(".xml") for part in archive.namelist()):
        message = "{name} is a ZIP archive, an ODS or a Numbers file, not a workbook. Save it as XLSX or CSV."
        raise SaysoError("other-format", message, name=name)


def _whole_rows(source: IO[bytes], name: str) -> Iterator[bytes]:
    """Pieces of XML that end where a row does, so that no cell is cut in two."""
    waiting: list[bytes] = []
    tags = cells = 0
    is_sheet = False
    while chunk := source.read(_CHUNK):
        end = max((found.start() for found in _START_OF_ROW.finditer(chunk)), default=0)
        if end:
            yield b"".join([*waiting, chunk[:end]])
            waiting, tags = [], 0
        waiting.append(chunk[end:])
        is_sheet = is_sheet or b"sheetData" in chunk
        tags += chunk.count(b"<", end)
        cells += len(_CELL.findall(chunk))
        if is_sheet and (tags > _MOST_TAGS_IN_A_ROW or cells > MAX_CELLS):
            message = (
                "{name} has a row wider than a sheet, or over {limit:,} cells, empty ones included. "
                "Copy the data to a new workbook, or save it as CSV."
            )
            raise SaysoError("too-large", message, name=name, limit=MAX_CELLS)
    yield b"".join(waiting)


def _rewritten(xml: bytes, is_uncalculated: bool) -> bytes:
    def as_text(found: re.Match[bytes]) -> bytes:
        start, attributes, formula, value_tag, zero = found.groups()
        gives_empty_text = value_tag and not zero and b' t="str"' in (attributes or b"")
        if gives_empty_text or (zero and not is_uncalculated):
            return found[0]
        end, text = b"</" + start[1:], UNSAVED_FORMULA.encode() + (formula or b"")
        return b'%sc%s t="str">%sv>%s%sv>%sc>' % (start, _TYPE.sub(b"", attributes or b""), start, text, end, end)

    for strict, usual in _STRICT.items():
        xml = xml.replace(strict, usual)
    xml = _ESCAPED_UNDERSCORE.sub(UNDERSCORE.encode(), _EMPTY_CELL.sub(b"", xml))
    return _FORMULA_CELL.sub(as_text, xml) if b"<f" in xml or b":f" in xml else xml
