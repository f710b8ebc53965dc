"""Charts as SVG. Their colours are attributes, so they pass a strict content security policy, and suit a slide."""

import math
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from sayso.report.rendering import number, render
from sayso.text.masking import masked

_LETTER_WIDTH = 6.8
_LINE_HEIGHT = 20
# A colour and a dash for each line, since colour never carries a meaning alone.
_LOOKS = (
    ("#24609f", "none"),
    ("#c9671a", "7 3"),
    ("#1b7354", "2 3"),
    ("#8250a8", "10 3 2 3"),
    ("#b23c6b", "14 4"),
    ("#566272", "4 6"),
)
_REFERENCE = ("#b6bfcb", "4 4")


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    tip: str = ""  # shown on hover, and read aloud
    interval: Sequence[float] | None = None
    link: str | None = None
    is_tentative: bool = False  # drawn hollow, and not joined to the line


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    reference: bool = False  # a grey guide line without dots


@dataclass(frozen=True)
class Bar:
    name: str
    parts: Sequence[tuple[float, str]]  # length and colour
    figure: str


@dataclass(frozen=True)
class _Axis:
    """Turns values into pixels."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        along = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + along * (self.end - self.start), 1)


def line_chart(
    series: Sequence[Series],
    *,
    title: str,
    x_title: str = "",
    y_title: str = "",
    x_ticks: Mapping[float, str] | None = None,
    y_range: tuple[float, float] | None = None,
    width: int = 480,
    height: int = 300,
    y_format: Callable[[float], str] = lambda share: f"{round(100 * share, 1):g}%",
    y_steps: int = 5,
    is_picture: bool = False,
) -> Markup:
    """Lines, with optional intervals and links. Colliding ticks are thinned out. A picture shows its title."""
    points = [point for each in series for point in each.points]
    if not points:
        return Markup()
    xs = [point.x for point in points]
    ys = y_range or [value for point in points for value in (point.y, *(point.interval or ()))]
    x_ticks = x_ticks or {tick: number(tick) for tick in _round_ticks(min(xs), max(xs), smallest_step=1)}
    y_ticks = {tick: y_format(tick) for tick in _round_ticks(min(ys), max(ys), 0.01, y_steps)}

    roof = 34 if is_picture else 0
    legend = _legend(series, width, roof + 10) if len(series) > 1 else []
    top = legend[-1][1] + _LINE_HEIGHT if legend else roof + 12
    left = max(map(_width, y_ticks.values())) + (34 if y_title else 14)
    margin = max(map(_width, x_ticks.values())) / 2 + 4
    x = _Axis(min(*xs, *x_ticks), max(*xs, *x_ticks), left + 8, width - margin)
    y = _Axis(min(y_ticks), max(y_ticks), height - (46 if x_title else 26), top)
    return render(
        "charts/line.svg",
        series=series,
        legend=legend,
        looks=[_REFERENCE if each.reference else _LOOKS[at % len(_LOOKS)] for at, each in enumerate(series)],
        is_picture=is_picture,
        title=_shortened(title, 1.6 * width),
        x_title=x_title,
        y_title=y_title,
        x=x,
        y=y,
        x_ticks=_thinned(x_ticks, x),
        y_ticks=y_ticks,
        width=width,
        height=height,
    )


def bar_picture(title: str, bars: Sequence[Bar], legend: Mapping[str, str]) -> Markup:
    longest = max((math.fsum(length for length, _ in bar.parts) for bar in bars), default=0)
    return render("charts/bars.svg", title=title, rows=bars, longest=longest or 1, legend=legend, cut=_shortened)


def sparkline(values: Sequence[float | None], *, last_is_tentative: bool) -> Markup:
    """A column for each value, with no axis. None leaves a gap."""
    top = max(filter(None, values[:-1] if last_is_tentative else values), default=0) or max(
        filter(None, values), default=1
    )
    heights = [None if value is None else min(value / top, 1) for value in values]
    return render("charts/sparkline.svg", heights=heights, fades=last_is_tentative)


def _round_ticks(low: float, high: float, smallest_step: float, steps: int = 5) -> list[float]:
    """Round values that span the range in about so many steps."""
    rough = max((high - low) / steps, smallest_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough - 1e-12)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(index * step, 10) for index in range(first, last + 1)]


def _thinned(ticks: Mapping[float, str], axis: _Axis) -> dict[float, str]:
    room = max(map(_width, ticks.values())) + 12
    kept: dict[float, str] = {}
    last = -math.inf
    for value in sorted(ticks):
        if axis(value) - last >= room:
            kept[value], last = ticks[value], axis(value)
    return kept


def _legend(series: Sequence[Series], width: int, top: float) -> list[tuple[float, float, str]]:
    """The place and text of each series' key, wrapped into lines."""
    keys = []
    x, y = 0.0, top
    for each in series:
        name = _shortened(each.name, width / 2)
        room = _width(name) + 44
        if x and x + room > width:
            x, y = 0.0, y + _LINE_HEIGHT
        keys.append((x, y, name))
        x += room
    return keys


def _width(text: str) -> int:
    """A guess in pixels, since the font is the reader's. Chinese, Japanese and Korean letters are twice as wide."""
    return round(_LETTER_WIDTH * sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text))


def _shortened(text: str, room: float) -> str:
    """Masked, and without the control characters that XML forbids."""
    text = "".join(filter(str.isprintable, " ".join(masked(text).split())))
    kept = text[: int(room / _LETTER_WIDTH)]
    while _width(kept) > room:
        kept = kept[:-1]
    return text if kept == text else kept[:-1] + "…"
