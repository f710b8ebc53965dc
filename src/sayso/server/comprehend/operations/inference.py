import io
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.server.comprehend import lookup
from sayso.server.comprehend.files.documents import read_whole
from sayso.server.comprehend.results import ranked_labels
from sayso.server.comprehend.wire import arns
from sayso.server.comprehend.wire.errors import ServiceError, invalid, invalid_document, unavailable
from sayso.server.workspace.models import Version
from sayso.server.workspace.versions import predicting

MAX_TEXT_BYTES = 10_240


def classify_document(request: dict[str, Any]) -> dict[str, Any]:
    if ("Text" in request) == ("Bytes" in request):
        raise invalid("Give either Text or Bytes.")
    text = _checked_text(request["Text"]) if "Text" in request else _text_of(request["Bytes"])
    version = _endpoint_version(request["EndpointArn"])
    try:
        [prediction] = predicting.predict(version, [text], scores=True)
    except SaysoError as error:
        raise unavailable(f"The endpoint's model cannot answer. {error}") from error
    reply = ranked_labels(Task(version.task), prediction)
    return reply if "Text" in request else _as_one_page(reply, text)


def _checked_text(text: str) -> str:
    if (size := len(text.encode())) > MAX_TEXT_BYTES:
        raise ServiceError(
            "TextSizeLimitExceededException",
            f"Input text size exceeds limit. Max length of request text allowed is {MAX_TEXT_BYTES} bytes "
            f"while in this request the text size is {size} bytes",
        )
    return text


def _text_of(document: bytes) -> str:
    try:
        text = read_whole(io.BytesIO(document), "Bytes")
    except SaysoError as error:
        raise invalid_document("UNSUPPORTED_DOC_TYPE", error.message) from None
    if len(document) > MAX_TEXT_BYTES:
        message = f"The document has {len(document):,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Use a job for it."
        raise invalid_document("DOCUMENT_SIZE_EXCEEDED", message)
    return text


def _endpoint_version(arn: str) -> Version:
    endpoints = lookup.endpoints_at(arn).select_related("version__project")
    endpoint = endpoints.defer("version__metrics", "version__info", "version__stored_schema").first()
    if endpoint is None:
        raise unavailable(f"There is no endpoint {arn}.{arns.hint(arn)}")
    return endpoint.version


def _as_one_page(reply: dict[str, Any], text: str) -> dict[str, Any]:
    return {
        **{member: [{**entry, "Page": 1} for entry in entries] for member, entries in reply.items()},
        "DocumentMetadata": {"Pages": 1, "ExtractedCharacters": [{"Page": 1, "Count": len(text)}]},
        "DocumentType": [{"Page": 1, "Type": "PLAIN_TEXT"}],
    }
