"""Charts as SVG. They are styled by class alone, so they pass a strict content security policy."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from sayso.report.rendering import number, render

_LETTER_WIDTH = 6.8
_LINE_HEIGHT = 20


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    tip: str = ""  # shown on hover, and read aloud
    interval: Sequence[float] | None = None
    link: str | None = None


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    reference: bool = False  # a grey guide line without dots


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
) -> Markup:
    """Shares as lines, with optional intervals and links. Ticks that would collide are thinned out."""
    points = [point for each in series for point in each.points]
    if not points:
        return Markup()
    xs = [point.x for point in points]
    ys = y_range or [value for point in points for value in (point.y, *(point.interval or ()))]
    x_ticks = x_ticks or {tick: number(tick) for tick in _round_ticks(min(xs), max(xs), smallest_step=1)}
    y_ticks = {tick: f"{round(100 * tick, 1):g}%" for tick in _round_ticks(min(ys), max(ys), smallest_step=0.01)}

    legend = _legend(series, width) if len(series) > 1 else []
    top = legend[-1][1] + _LINE_HEIGHT if legend else 12
    left = max(map(_width, y_ticks.values())) + (34 if y_title else 14)
    margin = max(map(_width, x_ticks.values())) / 2 + 4
    x = _Axis(min(*xs, *x_ticks), max(*xs, *x_ticks), left + 8, width - margin)
    y = _Axis(min(y_ticks), max(y_ticks), height - (46 if x_title else 26), top)
    return render(
        "charts/line.svg",
        series=series,
        legend=legend,
        title=title,
        x_title=x_title,
        y_title=y_title,
        x=x,
        y=y,
        x_ticks=_thinned(x_ticks, x),
        y_ticks=y_ticks,
        width=width,
        height=height,
    )


def _round_ticks(low: float, high: float, smallest_step: float) -> list[float]:
    """About five round values that span the range."""
    rough = max((high - low) / 5, smallest_step)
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


def _legend(series: Sequence[Series], width: int) -> list[tuple[float, float, str]]:
    """The place and text of each series' key, wrapped into lines."""
    keys = []
    x, y = 0.0, 10.0
    for each in series:
        name = _shortened(each.name, width / 2)
        room = _width(name) + 48
        if x and x + room > width:
            x, y = 0.0, y + _LINE_HEIGHT
        keys.append((x, y, name))
        x += room
    return keys


def _width(text: str) -> int:
    """A guess in pixels, since the font is the reader's. Chinese, Japanese and Korean letters are twice as wide."""
    return round(_LETTER_WIDTH * sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text))


def _shortened(text: str, room: float) -> str:
    kept = text[: int(room / _LETTER_WIDTH)]
    while _width(kept) > room:
        kept = kept[:-1]
    return text if kept == text else kept[:-1] + "…"
