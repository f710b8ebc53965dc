"""One OpenAI-compatible server, through the official client."""

import ipaddress
import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from sayso.errors import SaysoError
from sayso.extras import install_command
from sayso.labelling.llm.prompt import RefusedReply, as_json
from sayso.text.masking import masked
from sayso.text.wording import quoted

KEY_VARIABLE, OPENAI_KEY_VARIABLE = "SAYSO_LLM_KEY", "OPENAI_API_KEY"
REFUSALS_IN_A_ROW = 5  # a model that cannot do the job should not be paid to fail on every text
_SECONDS_TO_WAIT = 300  # a model on a processor can take minutes over one long text
_RETRIES = 4
# The client's own retries last seven seconds unless the server names a time, and most rate limits are by the minute.
_PAUSES = (20, 40, 60)
# Each of these can mean a text that is too long or flagged, an unknown option, a bad key or spent credit.
_AMBIGUOUS = (400, 403, 413, 422)
_HARMLESS_TEXT = "Thank you."
# Some models take no temperature, and some servers know no schemas. Their replies are checked all the same.
_OPTIONS = (("response_format", "temperature"), ("response_format",), ("temperature",), ())
_UNFINISHED = {
    "length": "the reply was cut off at the model's limit",
    "content_filter": "the server's filter stopped it",
}


class _Rejected(RefusedReply):
    """An error whose cause may be the text, an option or the account."""


class LanguageModel:
    """Nothing is sent until `reply` is called."""

    def __init__(self, url: str, name: str) -> None:
        self.url, self.name, self.host = url, name, _host_of(url)
        try:
            import openai
        except ImportError as error:
            template = "A language model needs the `llm` extra. Run: {command}"
            raise SaysoError("extra-missing", template, command=install_command("llm")) from error

        is_openai = urlsplit(url).scheme == "https" and f".{self.host}".endswith(".api.openai.com")
        self.key_variable = OPENAI_KEY_VARIABLE if is_openai else KEY_VARIABLE
        self._key = os.environ.get(self.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            template = "{variable} holds letters that no key has. Set it again."
            raise SaysoError("llm-key", template, variable=self.key_variable)
        key = self._key or "none"  # the client insists on a key, but a local server needs none
        # The client fills these headers from OpenAI's other variables, whatever the server.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        withheld = [] if is_openai else ["OpenAI-Organization", "OpenAI-Project", *custom]
        headers: dict[str, Any] = {name: openai.omit for name in withheld if name.lower() != "authorization"}
        try:
            # A redirect or a proxy would take the texts to a place that the user was not told of.
            http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not self.is_local)
        except ValueError:
            template = "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must start with http://, https:// or socks5://."
            raise SaysoError("llm-unreachable", template) from None
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=_SECONDS_TO_WAIT,
            max_retries=_RETRIES,
            http_client=http,
        )
        self._options: tuple[str, ...] = _OPTIONS[0]

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def destination(self, what: str) -> str:
        """What the user is told before anything is sent."""
        sending = f"Sending {what} to {self.url}."
        if self.is_local:
            return f"{sending} That server is on this machine, but the texts leave the machine if it passes them on."
        is_encrypted = self.url.lower().startswith("https")
        return f"{sending} The texts leave this machine{'' if is_encrypted else ', unencrypted'}."

    def reply(self, instructions: str, text: str, reply_format: Mapping[str, Any]) -> str:
        """The text is sent masked, as {"text": ...}, and the instructions as they are. The format is a JSON Schema.

        Raises RefusedReply if the fault lies with this one text, and SaysoError if it lies with the server.
        """
        try:
            return self._ask(instructions, text, reply_format, self._options)
        except _Rejected:
            before, self._options = self._options, self._working_options(instructions, reply_format)
            if self._options == before:
                raise
        return self._ask(instructions, text, reply_format, self._options)

    def _working_options(self, instructions: str, reply_format: Mapping[str, Any]) -> tuple[str, ...]:
        """Providers share no error codes, so a harmless text shows whether the server takes any text at all."""
        for options in _OPTIONS[_OPTIONS.index(self._options) :]:
            try:
                self._ask(instructions, _HARMLESS_TEXT, reply_format, options)
            except _Rejected as rejection:
                reason = str(rejection)
                continue
            except RefusedReply:
                pass
            return options
        template = (
            "{url} takes no text now: {reason}. Check your account there, {@llm_model}, and the key in {variable}."
        )
        raise SaysoError("llm-failed", template, url=self.url, reason=reason, variable=self.key_variable)

    def _ask(self, instructions: str, text: str, reply_format: Mapping[str, Any], options: tuple[str, ...]) -> str:
        form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": reply_format}}
        request = {name: {"response_format": form, "temperature": 0}[name] for name in options}
        data = as_json({"text": masked(text)})
        request["messages"] = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        for pause in (*_PAUSES, None):
            response = self._post(request)
            status, body = _unwrapped(response)
            names_a_time = any(name.startswith("retry-after") for name in response.headers)
            if status != 429 or pause is None or names_a_time or "insufficient_quota" in response.text:
                break
            time.sleep(pause)
        match status, body:
            case 200, {"message": {"refusal": str(refusal)}} if refusal:
                raise RefusedReply(f"the model refused: {quoted(refusal, 200)}")
            case 200, {"finish_reason": str(reason)} if reason in _UNFINISHED:
                raise RefusedReply(_UNFINISHED[reason])
            case 200, {"message": dict(message)}:
                return str(message.get("content") or "")
        raise self._failure(status, body)

    def _post(self, request: dict[str, Any]) -> Any:
        import openai

        try:
            return self._client.chat.completions.with_raw_response.create(model=self.name, **request).http_response
        except openai.APIStatusError as error:
            return error.response
        except openai.APIConnectionError as error:
            reason = (str(error.__cause__ or "") or error.message).rstrip(".")
            template = "No answer from {url} ({reason}). Check {@llm}, and that the server is running."
            raise SaysoError("llm-unreachable", template, url=self.url, reason=reason) from None

    def _failure(self, status: int, body: Any) -> Exception:
        said = str(body.get("message", body) if isinstance(body, dict) and body else body or "")
        said = said.replace(self._key, "…") if self._key else said
        said = f"{status} {quoted(said, 300)}" if said else str(status)
        facts = {"url": self.url, "said": said}
        if status in _AMBIGUOUS:
            return _Rejected(f"the server answered {said}")
        if status == 401:
            template = "{url} answered {said}. Put your key for it in the environment variable {variable}."
            return SaysoError("llm-key", template, variable=self.key_variable, **facts)
        if status in (402, 408, 429) or status >= 500:
            return SaysoError("llm-failed", "{url} answered {said}. Check your account there, or try later.", **facts)
        template = "{url} answered {said}. Check {@llm}, which usually ends in /v1, and {@llm_model}."
        return SaysoError("llm-failed", template, **facts)


def _unwrapped(response: Any) -> tuple[int, Any]:
    """The status, and the first choice or the error. OpenRouter puts late errors, and their status, inside a 200."""
    try:
        body = json.loads(response.text)
    except (ValueError, RecursionError):
        body = response.text
    match body:
        case {"choices": [dict(choice), *_]} if not choice.get("error"):
            return response.status_code, choice
        case {"choices": [{"error": error}, *_]} | {"error": error} | [{"error": error}]:
            code = error.get("code") if isinstance(error, dict) else None
            inner = code if isinstance(code, int) and 400 <= code < 600 else 400
            return inner if response.is_success else response.status_code, error
    return response.status_code, body


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isprintable() and not (parts.username or parts.password or parts.query)
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    # The address is not repeated, since it may hold a password.
    template = "{@llm} must be an address such as http://localhost:8080/v1, and a key must be in {variable}."
    raise SaysoError("bad-option", template, variable=KEY_VARIABLE)
