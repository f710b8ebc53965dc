"""The Jinja environment and the stylesheet of every report and fragment."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sayso.text.wording import counted

# The workspace serves this folder; a stand-alone report carries the stylesheet within it.
STATIC_FOLDER = Path(__file__).parent / "static"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def points(difference: float) -> str:
    """A difference between two shares, in percentage points with its sign."""
    rounded = round(100 * difference, 1)
    return f"{rounded:+.1f}".replace("-", "−") if rounded else "0.0"


def number(count: float) -> str:
    return f"{count:,.0f}"


def sentence(words: str) -> str:
    """With a capital first letter; `capitalize` would turn F1 into f1."""
    return words[:1].upper() + words[1:]


@cache
def stylesheet() -> Markup:
    return Markup((STATIC_FOLDER / "sayso.css").read_text(encoding="utf-8"))


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("sayso.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(percent=percent, points=points, number=number, counted=counted, sentence=sentence)
    jinja.globals.update(stylesheet=stylesheet)
    return jinja


def render(template: str, /, **values: Any) -> Markup:
    return Markup(environment().get_template(template).render(values))
