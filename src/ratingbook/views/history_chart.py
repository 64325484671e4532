"""The geometry of the chart on a player's page, in percentages of the plot, so that it fits any screen."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ratingbook.model.dates import date_of, day_number

_DOTS_UP_TO, _MOST_POINTS = 40, 2000


class Label(NamedTuple):
    text: str
    x: float = 0
    y: float = 0


class HistoryChart(NamedTuple):
    line: str
    dots: str
    band: str
    ratings: list[Label]
    dates: list[Label]
    peak: Label | None
    floor: Label | None


def history_chart(
    points: Sequence[tuple[int, float]], peak: int | None, floor: int | None, band: Sequence[tuple[int, float, float]]
) -> HistoryChart | None:
    """Lay out a player's chart, or return None if there is no line to draw.

    `points` are days with ratings, in order. `band` has days with a low and a high strength.
    """
    if len(points) < 2:
        return None
    first, last = points[0][0], points[-1][0]
    if first == last:
        first -= 1
        points = [(first, points[0][1]), *points[1:]]
    band = [(min(max(day, first), last), low, high) for day, low, high in band]
    values = [rating for _, rating in points]
    best = max(points, key=lambda point: point[1])
    values += [edge for _, *edges in band for edge in edges] + ([] if peak is None else [peak])
    # A floor far below would flatten the line, and is given among the figures anyway.
    if floor is not None and min(values) - floor > 300:
        floor = None
    values += [] if floor is None else [floor]
    step = next((each for each in (10, 20, 50, 100, 200, 500) if (max(values) - min(values)) / each <= 5), 1000)
    low, high = math.ceil(min(values) / step - 1) * step, math.floor(max(values) / step + 1) * step
    across, down = 100 / (last - first), 100 / (high - low)

    def path(marks: Sequence[tuple[int, float]]) -> list[str]:
        return [f"{(day - first) * across:.1f} {(high - rating) * down:.1f}" for day, rating in marks]

    def mark(label: object, day: int, rating: float) -> Label:
        return Label(str(label), round((day - first) * across, 1), round((high - rating) * down, 1))

    line = path([*points[: -1 : len(points) // _MOST_POINTS + 1], points[-1]])
    outline = path([(day, top) for day, _, top in band] + [(day, bottom) for day, bottom, _ in band[::-1]])
    # A peak from before the book began stands at the left edge.
    peak_day = best[0] if peak is not None and best[1] >= peak - 0.5 else first
    return HistoryChart(
        line="M" + "L".join(line),
        dots="".join(f"M{point}h0" for point in line) if len(line) <= _DOTS_UP_TO else "",
        band=f"M{'L'.join(outline)}Z" if outline else "",
        ratings=[mark(rating, first, rating) for rating in range(low, high + 1, step)],
        dates=[mark(label, day, low) for label, day in _date_ticks(first, last)],
        peak=None if peak is None else mark(peak, peak_day, peak),
        floor=None if floor is None else mark(floor, first, floor),
    )


def _date_ticks(first: int, last: int) -> list[tuple[str, int]]:
    began, ended = date_of(first), date_of(last)
    if last - first < 75:
        return [(f"{when.day} {when:%b}", day_number(when)) for when in (began, ended)]
    start, stop = began.year * 12 + began.month - (began.day == 1), ended.year * 12 + ended.month
    every = next((each for each in (1, 2, 3, 6, 12, 24, 60, 120, 240) if stop - start <= 4 * each), 1200)
    months = [date(month // 12, month % 12 + 1, 1) for month in range(start + -start % every, stop, every)]
    return [(f"{month:%Y}" if every >= 12 else f"{month:%b %Y}", day_number(month)) for month in months]
