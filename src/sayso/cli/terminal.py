"""Results go to standard output; progress and notices go to standard error."""

import json
import logging
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from sayso.errors import Option, render

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def console(*, stderr: bool = False) -> "Console":
    """A console that shows brackets and colons in users' text as they are."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(result: Any) -> None:
    print(json.dumps(result, ensure_ascii=False, indent=2))


def as_flag(option: Option) -> str:
    """An option in a form that can be pasted into a shell."""
    flag = "--" + {"label_columns": "label_column"}.get(option.name, option.name).replace("_", "-")
    if option.value is None:
        return flag
    return flag + ("=" if option.value.startswith("-") else " ") + shlex.quote(option.value)


def notice(message: str, prefix: str = "") -> None:
    print(prefix + plain(render(message, as_flag)), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(cast(str, record.msg))


@contextmanager
def notices_shown() -> Iterator[None]:
    """All that the verbs log, with options named as flags. A server that starts afterwards has a log of its own."""
    log = logging.getLogger("sayso")
    before = log.handlers, log.propagate, log.level
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.handlers, log.propagate, level = before
        log.setLevel(level)
