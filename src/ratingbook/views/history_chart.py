"""What the chart on a player's page shows: the rating, its peak and floor, and the band of estimated strength."""

from collections.abc import Sequence
from typing import NamedTuple

from ratingbook.model.dates import date_of
from ratingbook.views.charts import Chart
from ratingbook.views.charts_svg import Series

_DOTS_UP_TO, _MOST_POINTS = 40, 2000
_FLOOR_WITHIN = 300  # points; a floor further below would flatten the line, and is given among the figures anyway


class HistoryChart(NamedTuple):
    series: list[Series]
    has_band: bool

    def svg(self, title: str) -> str:
        return Chart(title, self.series).svg()


def history_chart(
    points: Sequence[tuple[int, float]], peak: int | None, floor: int | None, band: Sequence[tuple[int, float, float]]
) -> HistoryChart | None:
    """Return a player's chart, or None if there is no line to draw.

    `points` are days with ratings, in order. `band` has days with a low and a high strength.
    """
    if len(points) < 2:
        return None
    first, last = points[0][0], points[-1][0]
    if first == last:
        first -= 1
        points = [(first, points[0][1]), *points[1:]]
    shown = [*points[: -1 : len(points) // _MOST_POINTS + 1], points[-1]]
    dates, ratings = [date_of(day) for day, _ in shown], [rating for _, rating in shown]
    days, lows, highs = zip(*band, strict=True) if band else ((), (), ())
    series = [
        Series("band", "Rating", [date_of(min(max(day, first), last)) for day in days], lows, highs),
        Series("line", "Rating", dates, ratings),
    ]
    if len(shown) <= _DOTS_UP_TO:
        series.append(Series("points", "Rating", dates, ratings))
    if floor is not None and min(*ratings, *lows) - floor <= _FLOOR_WITHIN:
        series.append(Series("level", f"Floor {floor}", dates[:1], [floor]))
    if peak is not None:
        day, best = max(points, key=lambda point: point[1])
        # A peak from before the book began stands at the left edge.
        series.append(Series("marker", f"Peak {peak}", [date_of(day if best >= peak - 0.5 else first)], [peak]))
    return HistoryChart(series, bool(band))
