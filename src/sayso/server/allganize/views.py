import json
import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from sayso.schema import Answer, Task
from sayso.server.accounts import keys
from sayso.server.errors import BrokenModel, Conflict, TooLarge
from sayso.server.limits import MAX_JSON_BYTES
from sayso.server.workspace.models import Project
from sayso.server.workspace.versions import predicting

log = logging.getLogger("sayso.allganize")

FAILURE, BAD_KEY, BAD_JSON, BAD_PARAMETER = 7000, 7001, 7002, 7003
_STATUSES = {FAILURE: 500, BAD_KEY: 403, BAD_JSON: 403, BAD_PARAMETER: 400}


class AllganizeError(Exception):
    """Its arguments are Allganize's code and a message."""


@csrf_exempt  # it takes a key and ignores cookies
def inference(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse(_infer(_project(request), _text(request)))
    except AllganizeError as error:
        return _error(*error.args)
    except (Conflict, TooLarge) as error:
        return _error(FAILURE if isinstance(error, BrokenModel) else BAD_PARAMETER, error.message)
    except Exception:
        log.exception("an inference failed")
        return _error(FAILURE, "The server failed. Its log says why.")


def _project(request: HttpRequest) -> Project:
    key = keys.authenticate(request.headers.get("API-KEY", ""))
    if key is None:
        raise AllganizeError(BAD_KEY, "The header API-KEY is missing, or its key is unknown or revoked.")
    if key.project is None:
        raise AllganizeError(BAD_KEY, "This key names no project. Make one with `sayso key create --project NAME`.")
    return key.project


def _text(request: HttpRequest) -> str:
    if request.method != "POST":
        raise AllganizeError(BAD_PARAMETER, 'Send a POST with the body {"text": "..."}.')
    try:
        body = json.loads(request.body)
    except RequestDataTooBig:
        raise AllganizeError(BAD_PARAMETER, f"The body is larger than {MAX_JSON_BYTES // 2**20} MB.") from None
    except (ValueError, RecursionError):
        raise AllganizeError(BAD_JSON, 'The body is not JSON. Send {"text": "..."}.') from None
    text = body.get("text") if isinstance(body, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise AllganizeError(BAD_PARAMETER, 'The body needs a "text" that is a string, and not blank.')
    return text


def _infer(project: Project, text: str) -> dict[str, Any]:
    version = predicting.deployed_version(project)
    if version.task == Task.MULTI_LABEL:
        raise AllganizeError(BAD_PARAMETER, f"The model is multi-label. Use /api/v1/projects/{project.name}/predict.")
    [prediction] = predicting.predict(version, [text])
    reply = {"inputText": text} if prediction.calibrated else {"inputText": text, "calibrated": False}
    if version.task == Task.REVIEW:
        return {**reply, "reviewSentiments": list(map(_sentiment, prediction.labels))}
    [answer] = prediction.labels
    intent = {"id": answer.label, "displayText": answer.label, "confidence": answer.confidence}
    return {**reply, "intent": intent}


def _sentiment(answer: Answer) -> dict[str, Any]:
    return {
        "category": answer.category,
        "sentiment": answer.label,
        "keywords": [{"text": span.text, "index": span.start} for span in answer.evidence],
        "confidence": answer.confidence,
    }


def _error(code: int, message: str) -> JsonResponse:
    return JsonResponse({"type": "APIError", "code": code, "message": message}, status=_STATUSES[code])
