"""Lays a chart out, and fills templates/chart.svg with it.

Shapes stretch to the width of a page. Text is placed in percentages, so it keeps its size on a phone.
Looks come from CSS classes alone, so a page needs no inline styles.
"""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from typing import Any, Literal, NamedTuple

from ratingbook.views.chart_axes import Axis, category_axis, date_axis, number_axis
from ratingbook.views.templating import TEMPLATES, template

WIDTH, HEIGHT = 552, 230  # of the plot, without its labels
_LETTER = 7  # room for a character
_COLOURS = 11  # that the style sheet has
STYLE = (TEMPLATES / "chart.css").read_text(encoding="utf-8")

Xs = Sequence[float] | Sequence[date] | Sequence[str]
"""Numbers, dates, or the names of categories. All the series of a chart use the same kind."""


class Series(NamedTuple):
    kind: Literal["line", "guide", "points", "bars", "band", "level", "marker"]
    """A guide is a faint line to compare with. A level and a marker have one value, and show their label beside it."""
    label: str
    """Series with one label share a colour and an entry in the legend."""
    x: Xs
    y: Sequence[float]
    """For a band, its lower edge."""
    top: Sequence[float] = ()
    """A band's upper edge."""


class _Label(NamedTuple):
    text: str
    x: float  # in percent of the plot, as is y
    y: float
    kind: str = ""
    row: int = 0


class _Shape(NamedTuple):
    kind: str
    label: str
    colour: int | None
    path: str
    points: dict[str, Sequence[object]] | None
    """Where each point lies and what it stands for, for the script that shows values."""


def drawn(series: Sequence[Series], **words: str) -> str:
    """Return the SVG element. `words` are the texts that the template names."""
    return template("chart.svg", autoescape=False).render(
        words, width=WIDTH, height=HEIGHT, **_layout([each for each in series if len(each.x)])
    )


def _layout(series: list[Series]) -> dict[str, Any]:
    if not series:
        return {}
    across, xs = _across(series)
    values = [y for each in series for y in (*each.y, *each.top)]
    up = number_axis([*values, 0] if any(each.kind == "bars" for each in series) else values)
    legend = list(dict.fromkeys(each.label for each in series if each.kind not in ("guide", "level", "marker")))
    heights = up.places((value for value, _ in up.ticks), 100, 0)
    return {
        "y_ticks": [_Label(text, 0, y) for (_, text), y in zip(up.ticks, heights, strict=True)],
        "x_ticks": list(_x_ticks(across)),
        "shapes": list(_shapes(series, xs, across, up, legend)),
        "notes": [
            _Label(each.label, across.places(x, 0, 100)[0], up.places(each.y, 100, 0)[0], each.kind)
            for each, x in zip(series, xs, strict=True)
            if each.kind in ("level", "marker")
        ],
        "legend": [(label, n % _COLOURS) for n, label in enumerate(legend)] if len(legend) > 1 else [],
    }


def _across(series: list[Series]) -> tuple[Axis, list[list[float]]]:
    """Return the horizontal axis, and each series' values on it."""
    given: list[Sequence[Any]] = [each.x for each in series]
    if isinstance(given[0][0], str):
        names = {name: n for n, name in enumerate(dict.fromkeys(chain(*given)))}
        return category_axis(list(names), WIDTH / _LETTER), [[names[x] for x in each] for each in given]
    if isinstance(given[0][0], date):
        xs: list[list[float]] = [list(map(date.toordinal, each)) for each in given]
        return date_axis(list(chain(*xs))), xs
    return number_axis(list(chain(*given))), list(map(list, given))


def _x_ticks(across: Axis) -> Iterator[_Label]:
    row_ends = [-math.inf, -math.inf]
    for (_, text), x in zip(across.ticks, across.places((value for value, _ in across.ticks), 0, 100), strict=True):
        half = 100 / WIDTH * _LETTER * (len(text) + 1) / 2
        row = int(x - half < row_ends[0])  # a label that would touch its neighbour goes a row lower
        row_ends[row] = x + half
        yield _Label(text, x, 100, "end" if x + half > 103 else "middle", row)


def _shapes(series: list[Series], xs: list[list[float]], across: Axis, up: Axis, legend: list[str]) -> Iterator[_Shape]:
    bars, with_points = [each for each in series if each.kind == "bars"], set()
    for each, values in zip(series, xs, strict=True):
        if each.kind in ("level", "marker"):
            continue
        kind, x, y = each.kind, across.places(values, 0, WIDTH), up.places(each.y, HEIGHT, 0)
        if kind == "bars":
            width = min(0.8 * WIDTH / max(across.high - across.low, len(x)), 60) / len(bars)
            shift, (zero,) = (bars.index(each) - (len(bars) - 1) / 2) * width, up.places([0], HEIGHT, 0)
            x = [round(middle + shift, 1) for middle in x]
            path = "".join(f"M{a - width / 2:.1f} {zero}V{b}h{width:.1f}V{zero}z" for a, b in zip(x, y, strict=True))
        elif kind == "band":
            top = up.places(each.top, HEIGHT, 0)
            x, y, top = ([x[0] - 4, x[0] + 4], y * 2, top * 2) if len(x) == 1 else (x, y, top)
            path = _through([*x, *x[::-1]], [*y, *top[::-1]]) + "z"
        elif kind == "points" or len(x) == 1:
            # A stroke of no length with round ends stays a circle when the plot is stretched.
            kind, path = "points", f"M{'h0M'.join(_pairs(x, y))}h0"
        else:
            path = _through(x, y)
        points: dict[str, Sequence[object]] | None = None
        if each.kind not in ("guide", "band") and each.label not in with_points:
            with_points.add(each.label)
            points = {"left": x, "top": y, "x": list(map(str, each.x)), "y": list(each.y)}
        colour = None if each.kind == "guide" else legend.index(each.label) % _COLOURS
        yield _Shape(kind, each.label, colour, path, points)


def _through(x: Sequence[float], y: Sequence[float]) -> str:
    return "M" + "L".join(_pairs(x, y))


def _pairs(x: Sequence[float], y: Sequence[float]) -> list[str]:
    return [f"{a:.1f} {b:.1f}" for a, b in zip(x, y, strict=True)]
