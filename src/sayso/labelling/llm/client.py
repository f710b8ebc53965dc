"""One OpenAI-compatible server, through the official client."""

import ipaddress
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from sayso.errors import SaysoError
from sayso.labelling.llm.prompt import Prompt, RefusedReply
from sayso.text.wording import quoted

KEY_VARIABLE = "OPENAI_API_KEY"
_SECONDS_TO_WAIT = 300  # a model on a processor can take minutes over one long text
_RETRIES = 4


class LanguageModel:
    """Nothing is sent until `reply` is called."""

    def __init__(self, url: str, name: str) -> None:
        self.url, self.name, self.host = url, name, _host_of(url)
        try:
            import openai
        except ImportError as error:
            template = "A language model needs the `llm` extra: run pip install '.[llm]' in sayso's folder."
            raise SaysoError("extra-missing", template) from error

        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SaysoError(
                "llm-key", "{variable} holds letters that no key has. Set it again.", variable=KEY_VARIABLE
            )
        # A redirect or a proxy would take the texts to a place that the user was not told of.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not self.is_local)
        # The client insists on a key, but a local server needs none.
        self._client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", timeout=_SECONDS_TO_WAIT, max_retries=_RETRIES, http_client=http
        )
        self._takes_options = True

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def reply(self, prompt: Prompt, text: str) -> str:
        """Raises RefusedReply if the fault lies with this one text, and SaysoError if it lies with the server."""
        if self._takes_options:
            form = {
                "type": "json_schema",
                "json_schema": {"name": "labels", "strict": True, "schema": prompt.reply_format},
            }
            with suppress(RefusedReply):
                return self._ask(prompt, text, temperature=0, response_format=form)
        # Some servers know no schemas, and some models take no temperature. Their replies are checked all the same.
        reply = self._ask(prompt, text)
        self._takes_options = False
        return reply

    def _ask(self, prompt: Prompt, text: str, **options: Any) -> str:
        import openai

        try:
            completion = self._client.chat.completions.create(
                model=self.name, messages=prompt.messages(text), **options
            )
            return str(completion.choices[0].message.content or "")
        except openai.APIStatusError as error:
            if error.status_code in (400, 413, 422):
                raise RefusedReply(f"the server answered {self._said(error)}") from None
            raise self._failure(error) from None
        except openai.APIConnectionError as error:
            template = "No answer from {url} ({reason}). Check {@llm}, and that the server is running."
            raise SaysoError("llm-unreachable", template, url=self.url, reason=error.message.rstrip(".")) from None
        except (AttributeError, LookupError, TypeError, ValueError):  # the client does not check what it is given
            template = "{url} does not answer as an OpenAI-compatible server does. Its address usually ends in /v1."
            raise SaysoError("llm-failed", template, url=self.url) from None

    def _failure(self, error: Any) -> SaysoError:
        facts = {"url": self.url, "said": self._said(error)}
        if error.status_code in (401, 403):
            template = "{url} answered {said}. Put your key for it in the environment variable {variable}."
            return SaysoError("llm-key", template, variable=KEY_VARIABLE, **facts)
        if error.status_code == 429 or error.status_code >= 500:
            return SaysoError("llm-failed", "{url} answered {said}, several times. Try again later.", **facts)
        template = "{url} answered {said}. Check {@llm}, which usually ends in /v1, and {@llm_model}."
        return SaysoError("llm-failed", template, **facts)

    def _said(self, error: Any) -> str:
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
        said = said.replace(self._key, "…") if self._key else said
        return f"{error.status_code} {quoted(said, 200)}" if said else str(error.status_code)


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isprintable() and not (parts.username or parts.password or parts.query)
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    # The address is not repeated, since it may hold a password.
    template = "{@llm} must be an address such as http://localhost:8080/v1, and a key must be in {variable}."
    raise SaysoError("bad-option", template, variable=KEY_VARIABLE)
