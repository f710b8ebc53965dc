import io
from collections.abc import Sequence
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.server.comprehend import lookup
from sayso.server.comprehend.files.job_input import always_ocr
from sayso.server.comprehend.files.plain_text import read_textract, read_whole
from sayso.server.comprehend.models import Endpoint
from sayso.server.comprehend.results import ranked_labels
from sayso.server.comprehend.wire.errors import ServiceError, invalid, unavailable
from sayso.server.workspace.models import Version
from sayso.server.workspace.versions import predicting
from sayso.tables.documents import DocumentPage, PageKind, check_page_count, is_document, read_document

MAX_TEXT_BYTES = 10_240
MAX_PAGES = 10  # the client waits while each one goes through OCR

_PAGE_TYPES = {
    PageKind.PDF: "NATIVE_PDF",
    PageKind.SCANNED_PDF: "SCANNED_PDF",
    PageKind.WORD: "MS_WORD",
    PageKind.IMAGE: "IMAGE",
    PageKind.PLAIN_TEXT: "PLAIN_TEXT",
    PageKind.TEXTRACT_TEXT: "TEXTRACT_DETECT_DOCUMENT_TEXT_JSON",
    PageKind.TEXTRACT_ANALYSIS: "TEXTRACT_ANALYZE_DOCUMENT_JSON",
}
_REASONS = {"too-many-pages": "PAGE_LIMIT_EXCEEDED", "document-too-large": "DOCUMENT_SIZE_EXCEEDED"}


def classify_document(request: dict[str, Any]) -> dict[str, Any]:
    if ("Text" in request) == ("Bytes" in request):
        raise invalid("Give either Text or Bytes.")
    version = _endpoint_version(request["EndpointArn"])
    if "Text" in request:
        return _classify(version, [_checked_text(request["Text"])])[0]
    pages = _pages(request["Bytes"], always_ocr(request))
    reply: dict[str, Any] = {"DocumentMetadata": {"Pages": len(pages), "ExtractedCharacters": []}, "DocumentType": []}
    for number, (page, labels) in enumerate(zip(pages, _classify(version, [p.text for p in pages]), strict=True), 1):
        reply["DocumentMetadata"]["ExtractedCharacters"].append({"Page": number, "Count": len(page.text)})
        reply["DocumentType"].append({"Page": number, "Type": _PAGE_TYPES[page.kind]})
        for member, entries in labels.items():
            reply.setdefault(member, []).extend({**entry, "Page": number} for entry in entries)
    return reply


def _classify(version: Version, texts: list[str]) -> list[dict[str, Any]]:
    try:
        return [ranked_labels(Task(version.task), each) for each in predicting.predict(version, texts, scores=True)]
    except SaysoError as error:
        raise unavailable(f"The endpoint's model cannot answer. {error}") from error


def _checked_text(text: str) -> str:
    if (size := len(text.encode())) > MAX_TEXT_BYTES:
        raise ServiceError(
            "TextSizeLimitExceededException",
            f"Input text size exceeds limit. Max length of request text allowed is {MAX_TEXT_BYTES} bytes "
            f"while in this request the text size is {size} bytes",
        )
    return text


def _pages(content: bytes, force_ocr: bool) -> Sequence[DocumentPage]:
    try:
        if is_document(content):
            return read_document(content, "The document", max_pages=MAX_PAGES, always_ocr=force_ocr).pages
        if textract := read_textract(content, "The document"):
            check_page_count(len(textract.pages), MAX_PAGES, "The document")
            return textract.pages
        if len(content) > MAX_TEXT_BYTES:
            template = "The document has {size:,} bytes, and the limit for plain text is {limit:,}. Use a job for it."
            raise SaysoError("document-too-large", template, size=len(content), limit=MAX_TEXT_BYTES)
        return [DocumentPage(read_whole(io.BytesIO(content), "The document"), PageKind.PLAIN_TEXT)]
    except SaysoError as error:
        detail = {"Reason": _REASONS.get(error.code, "UNSUPPORTED_DOC_TYPE")}
        raise invalid(error.message, Reason="INVALID_DOCUMENT", Detail=detail) from None


def _endpoint_version(arn: str) -> Version:
    endpoints = lookup.rows_at(Endpoint, arn).select_related("version__project")
    endpoint = endpoints.defer("version__metrics", "version__info", "version__stored_schema").first()
    if endpoint is None:
        raise unavailable(f"There is no endpoint {arn}.{lookup.hint(arn)}")
    return endpoint.version
