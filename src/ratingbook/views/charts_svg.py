"""Draws series in SVG. Looks come from CSS classes alone, so a page needs no inline styles and no scripts."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple

from ratingbook.model.wording import number

WIDTH, PLOT_HEIGHT, LEFT, RIGHT, TOP = 640, 250, 64, 616, 12
BOTTOM = TOP + PLOT_HEIGHT
_LETTER, _ROW = 7, 20  # room for a character and for a line of text
_COLOURS = (
    "#2b7bba",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#b58900",
    "#7b5cc4",
    "#56b4e9",
    "#8c6d4f",
    "#c0392b",
    "#7f8c1d",
    "#777777",
)

STYLE = """\
.chart { width: 100%; max-width: 46rem; height: auto; font: 13px system-ui, sans-serif }
.chart text { fill: currentColor }
.chart-middle { text-anchor: middle }
.chart-end { text-anchor: end }
.chart-grid { stroke: currentColor; opacity: .15 }
.chart-line, .chart-guide { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
.chart-guide { stroke-width: 1; stroke-dasharray: 4 4; opacity: .6 }
.chart-points, .chart-bars, .chart-band, .chart-key { fill: currentColor }
.chart-band { opacity: .2 }
""" + "".join(f".chart-series-{n} {{ color: {colour} }}\n" for n, colour in enumerate(_COLOURS))


Xs = Sequence[float] | Sequence[date] | Sequence[str]
"""Numbers, dates, or the names of categories. All the series of a chart use the same kind."""


class Series(NamedTuple):
    kind: Literal["line", "guide", "points", "bars", "band"]
    """A guide is a faint line to compare with."""
    label: str
    """Series with one label share a colour and an entry in the legend."""
    x: Xs
    y: Sequence[float]
    """For a band, its lower edge."""
    top: Sequence[float] = ()
    """A band's upper edge."""


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def place(self, value: float, first: float, last: float) -> float:
        return round(first + (value - self.low) / (self.high - self.low) * (last - first), 1)


def drawn(series: Sequence[Series], x_label: str, y_label: str) -> tuple[str, int]:
    """The elements of the picture, and its height."""
    series = [each for each in series if len(each.x)]
    labels = list(dict.fromkeys(each.label for each in series if each.kind != "guide"))
    keys, height = _legend(labels if len(labels) > 1 else [], BOTTOM + _ROW * 3)
    if not series:
        return _text(WIDTH / 2, BOTTOM / 2, "Nothing to show yet"), height
    return "".join([*_plot(series, labels, x_label, y_label), *keys]), height


def _plot(series: list[Series], labels: list[str], x_label: str, y_label: str) -> Iterator[str]:
    across, xs = _across(series)
    bars = [each for each in series if each.kind == "bars"]
    up = _numbers([*(y for each in series for y in (*each.y, *each.top)), *([0] if bars else [])])
    for value, text in up.ticks:
        y = up.place(value, BOTTOM, TOP)
        yield f'<path class="chart-grid" d="M{LEFT} {y}H{RIGHT}"/>' + _text(LEFT - 6, y + 4, text, "end")
    row_ends = [-math.inf, -math.inf]
    for value, text in across.ticks:
        x_middle, half = across.place(value, LEFT, RIGHT), _LETTER * (len(text) + 1) / 2
        row = int(x_middle - half < row_ends[0])  # a label that would touch its neighbour goes a row lower
        row_ends[row] = x_middle + half
        yield _text(x_middle, BOTTOM + _ROW - 2 + 14 * row, text)
    if x_label:
        yield _text((LEFT + RIGHT) / 2, BOTTOM + 2 * _ROW - 2, x_label)
    if y_label:
        yield f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 12, y_label)}</g>'
    for each, values in zip(series, xs, strict=True):
        x = [across.place(value, LEFT, RIGHT) for value in values]
        low, top = ([up.place(value, BOTTOM, TOP) for value in edge] for edge in (each.y, each.top))
        colour = "" if each.kind == "guide" else f" chart-series-{labels.index(each.label) % len(_COLOURS)}"
        if each.kind == "bars":
            width = min(0.8 * (RIGHT - LEFT) / max(across.high - across.low, len(x)), 60) / len(bars)
            shift, zero = (bars.index(each) - len(bars) / 2) * width, up.place(0, BOTTOM, TOP)
            path = "".join(f"M{a + shift:.1f} {zero}V{b}h{width:.1f}V{zero}z" for a, b in zip(x, low, strict=True))
        elif each.kind == "band":
            x, low, top = ([x[0] - 4, x[0] + 4], low * 2, top * 2) if len(x) == 1 else (x, low, top)
            path = _through([*x, *x[::-1]], [*low, *top[::-1]]) + "z"
        elif each.kind == "points" or len(x) == 1:
            path = "".join(f"M{a} {b}m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0" for a, b in zip(x, low, strict=True))
        else:
            path = _through(x, low)
        yield f'<path class="chart-{each.kind}{colour}" d="{path}"><title>{escape(each.label)}</title></path>'


def _through(x: Sequence[float], y: Sequence[float]) -> str:
    return "M" + "L".join(f"{a:g} {b:g}" for a, b in zip(x, y, strict=True))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text class="chart-{anchor}" x="{x:g}" y="{y:g}">{escape(text)}</text>'


def _legend(labels: list[str], y: int) -> tuple[list[str], int]:
    """The keys, and the height of the whole picture."""
    keys, x = [], LEFT
    for n, label in enumerate(labels):
        width = 30 + _LETTER * len(label)
        if x > LEFT and x + width > WIDTH:
            x, y = LEFT, y + _ROW
        keys.append(f'<path class="chart-key chart-series-{n % len(_COLOURS)}" d="M{x} {y}h10v-10h-10z"/>')
        keys.append(_text(x + 15, y, label, "start"))
        x += width
    return keys, y + (8 if labels else -12)


def _across(series: list[Series]) -> tuple[Axis, list[list[float]]]:
    """The horizontal axis, and each series' positions on it."""
    names = {x: n for n, x in enumerate(dict.fromkeys(x for each in series for x in each.x if isinstance(x, str)))}
    xs = [
        [float(names[x] if isinstance(x, str) else x.toordinal() if isinstance(x, date) else x) for x in each.x]
        for each in series
    ]
    if names:
        widest = max(map(sum, pairwise([0, *map(len, names)]))) / 2 + 1  # the room that two neighbours need
        every = math.ceil(widest * _LETTER * len(names) / (RIGHT - LEFT) / 2)
        return Axis(-0.5, len(names) - 0.5, [(n, name) for name, n in names.items()][::every]), xs
    values = [x for each in xs for x in each]
    return (_dates(values) if isinstance(series[0].x[0], date) else _numbers(values)), xs


def _numbers(values: Sequence[float]) -> Axis:
    """Round ticks that take in every value."""
    low, high = min(values), max(values)
    if high - low < 1e-6:
        low, high = low - (low != 0) * 5, high + 5
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power * 6 >= high - low)
    steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return Axis(steps[0] * step, steps[-1] * step, [(n * step, number(n * step, 6)) for n in steps])


def _dates(days: Sequence[float]) -> Axis:
    margin = max((max(days) - min(days)) * 0.02, 2)
    first, last = date.fromordinal(int(min(days) - margin)), date.fromordinal(int(max(days) + margin))
    low, high = first.toordinal(), last.toordinal()
    if high - low < 75:
        ticks = [
            (day, f"{date.fromordinal(day):%d %b %Y}".lstrip("0"))
            for day in range(low + 1, high, (high - low) // 5 + 1)
        ]
        return Axis(low, high, ticks)
    months = range(first.year * 12 + first.month, last.year * 12 + last.month)
    step = next(size for size in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 2400) if size * 7 >= len(months))
    starts = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    return Axis(low, high, [(each.toordinal(), f"{each:%b %Y}" if step < 12 else str(each.year)) for each in starts])
