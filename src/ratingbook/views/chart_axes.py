"""The range and the labelled ticks of a chart's axis."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ratingbook.model.wording import number

_MOST_DATES = 4  # as many as fit side by side on a phone


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def places(self, values: Iterable[float], first: float, last: float) -> list[float]:
        """Return where the values lie, if the axis runs from `first` to `last`."""
        low, scale = self.low, 10 * (last - first) / (self.high - self.low)
        return [((value - low) * scale + 10 * first + 0.5) // 1 / 10 for value in values]


def number_axis(values: Sequence[float]) -> Axis:
    """Return an axis with round ticks that take in every value."""
    low, high = min(values), max(values)
    if high - low < 1e-6:
        low, high = low - (low != 0) * 5, high + 5
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power * 6 >= high - low)
    return _in_steps(step, range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1))


@lru_cache(1024)  # many players' charts have the same axis
def _in_steps(step: float, steps: range) -> Axis:
    return Axis(steps[0] * step, steps[-1] * step, [(n * step, number(n * step, 6)) for n in steps])


def date_axis(ordinals: Sequence[float]) -> Axis:
    """Return an axis with ticks on the first of some months, or at both ends if it is too short for that."""
    first, last = int(min(ordinals)), int(max(ordinals))
    began, ended = date.fromordinal(first), date.fromordinal(last)
    margin = (last - first) * 0.02 or 1
    if last - first < 75:
        ticks = [(each, f"{each.day} {each:%b %Y}") for each in sorted({began, ended})]
    else:
        start, stop = began.year * 12 + began.month - (began.day == 1), ended.year * 12 + ended.month
        sizes = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600)
        every = next((each for each in sizes if stop - start <= _MOST_DATES * each), 2400)
        months = [date(month // 12, month % 12 + 1, 1) for month in range(start + -start % every, stop, every)]
        ticks = [(each, str(each.year) if every >= 12 else f"{each:%b %Y}") for each in months]
    return Axis(first - margin, last + margin, [(each.toordinal(), text) for each, text in ticks])


def category_axis(names: Sequence[str], room: float) -> Axis:
    """Return an axis with a place for each name, labelled as far as two rows of `room` characters allow."""
    widest = max(map(sum, pairwise([0, *map(len, names)]))) / 2 + 1  # the room that two neighbours need
    return Axis(-0.5, len(names) - 0.5, list(enumerate(names))[:: math.ceil(widest * len(names) / room / 2)])
