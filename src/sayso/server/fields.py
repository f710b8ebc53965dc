import json
from typing import TYPE_CHECKING, Any

from django.db import models

from sayso.errors import Message, message_from_json, message_to_json


class JsonText(models.TextField):
    """JSON kept as text. PostgreSQL's own type would sort the keys, and with them columns and categories."""

    if TYPE_CHECKING:

        def __get__(self, row: Any, owner: Any) -> Any: ...

        def __set__(self, row: Any, value: Any) -> None: ...

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value)

    def to_python(self, value: Any) -> Any:
        return value


class MessageText(models.TextField):
    """A Message, for each interface to word in its own way, or a plain sentence."""

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        return message_from_json(json.loads(value)) if value and value.startswith('{"template":') else value

    def get_prep_value(self, value: str) -> str:
        return json.dumps(message_to_json(value)) if isinstance(value, Message) else value
