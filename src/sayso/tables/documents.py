"""The text of PDF and Word documents, and of scans and photographs. A file's kind is told from its content."""

import io
import re
import threading
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH
from sayso.tables import ocr

SUFFIXES = (".pdf", ".docx", ".png", ".jpg", ".jpeg", ".tif", ".tiff")
MAX_BYTES = 50 * 2**20
MAX_PAGES = 500
MAX_PIXELS = 64_000_000

# PDFium lets 1,024 bytes come first. A text that mentions the signature has no line end after it.
_PDF = re.compile(rb"%PDF-|.{1,1024}?%PDF-[12]\.[0-9] ?[\r\n]", re.DOTALL)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_STYLES = "word/styles.xml"
_MAX_XML_BYTES = 30 * 2**20  # parsed, it takes ten times as much
# A scanner may stamp its name or a page number on a scan, as real text.
_STAMP_LENGTH = 60
# PDFium marks a hyphen that only breaks a word at the end of a line.
_SOFT_HYPHEN = re.compile("[\x02\xad\ufffe]\n?")
_WRAPPED_LINE = re.compile(r" ?\n(?=\w)")
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents


class PageKind(StrEnum):
    PDF = "pdf"
    SCANNED_PDF = "scanned-pdf"
    WORD = "word"
    IMAGE = "image"
    PLAIN_TEXT = "plain-text"
    TEXTRACT_TEXT = "textract-text"
    TEXTRACT_ANALYSIS = "textract-analysis"


@dataclass(frozen=True, slots=True)
class DocumentPage:
    text: str
    kind: PageKind


@dataclass(frozen=True)
class Document:
    """A Word file stores no page breaks that can be relied on, so it is one page."""

    pages: tuple[DocumentPage, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(page.text for page in self.pages if page.text)


def is_document(data: bytes) -> bool:
    """Whether a file is for `read_document`."""
    return data.startswith((_ZIP, _OLD_OFFICE, *_IMAGES)) or bool(_PDF.match(data))


def read_document(data: bytes, name: str, *, max_pages: int = MAX_PAGES, always_ocr: bool = False) -> Document:
    """`always_ocr` reads a PDF's pages as pictures, even those that hold text."""
    if len(data) > MAX_BYTES:
        raise _too_large(name, f"{MAX_BYTES // 2**20} MB")
    if data.startswith(_ZIP):
        pages = _word_pages(data, name)
    elif data.startswith(_IMAGES):
        pages = _image_pages(data, name, max_pages)
    elif data.startswith(_OLD_OFFICE):
        template = "{name} is an old Office file, or has a password. Save it as .docx or PDF, without a password."
        raise SaysoError("unsupported-document", template, name=name)
    elif _PDF.match(data):
        pages = _pdf_pages(data, name, max_pages, always_ocr)
    else:
        raise SaysoError("unsupported-document", "{name} is not a PDF, .docx, PNG, JPEG or TIFF file.", name=name)
    found, length = [], 0
    for page in pages:
        found.append(page)
        if (length := length + len(page.text) + 2) > MAX_TEXT_LENGTH:
            raise _too_large(name, f"{MAX_TEXT_LENGTH:,} characters")
    return Document(tuple(found))


def _pdf_pages(data: bytes, name: str, max_pages: int, always_ocr: bool) -> Iterator[DocumentPage]:
    import pypdfium2

    try:
        with _pdfium_lock:
            pdf = pypdfium2.PdfDocument(data)
        try:
            with _pdfium_lock:
                pdf.init_forms()
                count = len(pdf)
            check_page_count(count, max_pages, name)
            for index in range(count):
                with _pdfium_lock:
                    content = _pdf_page(pdf, index, f"Page {index + 1} of {name}", always_ocr)
                if isinstance(content, str):
                    yield DocumentPage(unwrapped(content), PageKind.PDF)
                else:
                    yield DocumentPage(unwrapped(ocr.recognise(content)), PageKind.SCANNED_PDF)
        finally:
            with _pdfium_lock:
                pdf.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise SaysoError("locked-document", "{name} has a password. Save it without one.", name=name) from None
        raise _damaged(name, "PDF") from None


def _pdf_page(pdf: Any, index: int, name: str, always_ocr: bool) -> Any:
    """The page's text or, if it is a scan, its picture."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if pdf.formenv:
        with closing(pdf[index]) as page:
            page.flatten()  # makes the answers in a form part of the page's text
    with closing(pdf[index]) as page:
        text = page.get_textpage().get_text_bounded().strip()
        pictures = (picture.get_px_size() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
        is_scan = len(text) <= _STAMP_LENGTH and any(not text or min(size) >= 500 for size in pictures)
        if not is_scan and not always_ocr:
            return text
        ocr.require(name)
        with closing(page.render(scale=ocr.LONGEST_SIDE / max(page.get_size()))) as bitmap:
            return bitmap.to_pil().copy()


def _word_pages(data: bytes, name: str) -> Iterator[DocumentPage]:
    """Tags are matched by their own names, so the namespaces of Strict Open XML make no difference."""
    from defusedxml.ElementTree import fromstring

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(one.file_size for one in members if one.filename.endswith((".xml", ".rels"))) > _MAX_XML_BYTES:
                raise _too_large(name, f"{_MAX_XML_BYTES // 2**20} MB of text, unpacked")

            def part(path: str) -> Any:
                with archive.open(path.lstrip("/")) as file:
                    return fromstring(file.read(_MAX_XML_BYTES))

            targets = {link.get("Type").rpartition("/")[2]: link.get("Target") for link in part("_rels/.rels")}
            body = part(targets["officeDocument"]).find("{*}body")
            styles = part(_STYLES) if _STYLES in archive.namelist() else ()
        hiding = {_attribute(style, "styleId") for style in styles if _vanishes(style)}
        text = "".join(_word_text(body, hiding)).strip()
    except SaysoError:
        raise
    except Exception as error:  # zipfile and the XML parser each have several of their own
        raise _damaged(name, "Word document (.docx)") from error
    yield DocumentPage(text, PageKind.WORD)


def _word_text(element: Any, hiding: set[str], is_hidden: bool = False) -> Iterator[str]:
    """With tables, text boxes, form fields and tracked insertions. `hiding` names the styles that hide their text."""

    def has_hiding_style(child: Any, path: str) -> bool:
        return any(_attribute(style, "val") in hiding for style in child.iterfind(path))

    for child in element:
        match child.tag.rpartition("}")[2]:
            case "t":
                yield child.text or ""
            case "tab" | "ptab":
                yield " "
            case "br" | "cr":
                yield "\n"
            case "noBreakHyphen":
                yield "-"
            case "p":
                yield from _word_text(child, hiding, has_hiding_style(child, "{*}pPr/{*}pStyle"))
                yield "\n"
            case "r" if _vanishes(child, is_hidden or has_hiding_style(child, "{*}rPr/{*}rStyle")):
                pass
            # A text box's copy for old programs, text that was moved or deleted, paragraph settings, and furigana.
            case "Fallback" | "moveFrom" | "del" | "pPr" | "rt":
                pass
            case _:
                yield from _word_text(child, hiding, is_hidden)


def _vanishes(run_or_style: Any, by_default: bool = False) -> bool:
    setting = run_or_style.find("{*}rPr/{*}vanish")
    return by_default if setting is None else _attribute(setting, "val") not in ("0", "false", "off")


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _image_pages(data: bytes, name: str, max_pages: int) -> Iterator[DocumentPage]:
    ocr.require(name)
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"]) as image:
            # The further frames of a photograph are previews, and not pages.
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            check_page_count(count, max_pages, name)
            for index in range(count):
                image.seek(index)
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                yield DocumentPage(unwrapped(ocr.recognise(ImageOps.exif_transpose(image))), PageKind.IMAGE)
    except Image.DecompressionBombError:
        raise _too_large(name, f"{MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError) as error:
        raise _damaged(name, "image") from error


def unwrapped(text: str) -> str:
    """Join a line to the one before if it starts in lower case, so that a sentence stays one phrase."""
    text = _SOFT_HYPHEN.sub("", text.replace("\r\n", "\n").replace("\0", ""))
    return _WRAPPED_LINE.sub(lambda found: " " if text[found.end()].islower() else found[0], text)


def check_page_count(count: int, limit: int, name: str) -> None:
    if count > limit:
        template = "{name} has {count:,} pages, and the limit is {limit:,}. Split it."
        raise SaysoError("too-many-pages", template, name=name, count=count, limit=limit)


def _too_large(name: str, limit: str) -> SaysoError:
    return SaysoError("document-too-large", "{name} is over the limit of {limit}. Split it.", name=name, limit=limit)


def _damaged(name: str, kind: str) -> SaysoError:
    return SaysoError("damaged-document", "{name} is damaged, or is no {kind}. Save it again.", name=name, kind=kind)
