"""Results go to standard output; progress and notices go to standard error."""

import json
import re
import shlex
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn

from sayso.errors import Option, render
from sayso.schema import Finding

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


def show_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        notice(finding.with_level)


def fail(message: str) -> NoReturn:
    notice(message, "Error: ")
    sys.exit(2)
