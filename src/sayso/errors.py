"""Errors and messages. Each keeps its parameters, so that every interface can name an option in its own way."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

_PLACEHOLDER = re.compile(
    r"\{(?:@(?P<option>\w+)(?:=(?P<value>[\w.-]+))?|(?P<name>\w+)(?::(?P<format>,?(\.\d)?[fg%]?))?)}"
)


@dataclass(frozen=True)
class Option:
    """Something that the user can set, by its Python keyword, and the value to give it."""

    name: str
    value: str | None = None


# How an interface writes an option: as a keyword, a flag, a page's field or a request's parameter.
Naming = Callable[[Option], str]


def as_keyword(option: Option) -> str:
    return f"{option.name}={'' if option.value is None else repr(option.value)}"


class Message(str):
    """A sentence that reads as it would in Python, and that `render` can word for another interface.

    In the template, `{count:,}` is a parameter, and `{@sheet}` or `{@blank_rows=skip}` an option. A parameter is a
    string, a number, an Option or a Message. Users' text belongs in a parameter, where braces mean nothing.
    """

    template: str
    parameters: Mapping[str, Any]

    def __new__(cls, template: str, /, **parameters: Any) -> Self:
        message = super().__new__(cls, _filled(template, parameters, as_keyword))
        message.template = template
        message.parameters = {
            name: value if isinstance(value, str | int | float | Option) else str(value)
            for name, value in parameters.items()
        }
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), dict(self.parameters)

    @classmethod
    def joining(cls, separator: str, parts: Iterable[str | Option]) -> Self:
        numbered = {f"part{number}": part for number, part in enumerate(parts)}
        return cls(separator.join(f"{{{name}}}" for name in numbered), **numbered)


@dataclass(frozen=True)
class Rewording:
    """The Naming of an interface that also has advice of its own, such as a button in place of a command."""

    naming: Naming
    reword: Callable[[Message], Message]

    def __call__(self, option: Option) -> str:
        return self.naming(option)


def render(message: str, naming: Naming) -> str:
    if not isinstance(message, Message):
        return message
    worded = naming.reword(message) if isinstance(naming, Rewording) else message
    return _filled(worded.template, worded.parameters, naming)


def first_line(message: str) -> str:
    """A message without the list of details that may follow it."""
    if not isinstance(message, Message):
        return message.partition("\n")[0].removesuffix(":")
    parameters = {name: first_line(one) if isinstance(one, str) else one for name, one in message.parameters.items()}
    return Message(first_line(message.template), **parameters)


def message_to_json(value: Any) -> Any:
    """For a message that is stored now and shown later, perhaps by another interface."""
    if isinstance(value, Message):
        parameters = {name: message_to_json(one) for name, one in value.parameters.items()}
        return {"template": value.template, "parameters": parameters}
    return {"option": value.name, "value": value.value} if isinstance(value, Option) else value


def message_from_json(stored: Any) -> Any:
    if not isinstance(stored, Mapping):
        return stored
    if "option" in stored:
        return Option(stored["option"], stored["value"])
    return Message(stored["template"], **{name: message_from_json(one) for name, one in stored["parameters"].items()})


def _filled(template: str, parameters: Mapping[str, Any], naming: Naming) -> str:
    # Not str.format: a template can come from an imported model, and must not reach attributes.
    def fill(found: re.Match[str]) -> str:
        value = Option(found["option"], found["value"]) if found["option"] else parameters[found["name"]]
        if isinstance(value, Option):
            return naming(value)
        return render(value, naming) if isinstance(value, str) else format(value, found["format"] or "")

    return _PLACEHOLDER.sub(fill, template)


class SaysoError(Exception):
    """A mistake the user can mend. The message says what was found, where, and what to do. `code` names its kind."""

    def __init__(self, code: str, template: str, /, **parameters: Any) -> None:
        """Takes a code, and a Message or its template and parameters."""
        self.code = code
        self.message = template if isinstance(template, Message) else Message(template, **parameters)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message), vars(self)
