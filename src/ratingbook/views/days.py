"""The days between two dates, by which games are chosen."""

from datetime import date
from typing import NamedTuple

import polars as pl

from ratingbook.model.dates import LONG_AGO, NO_DAY, Precision, date_of, day_number, option_day, read_date, written
from ratingbook.model.problems import Misused


class Days(NamedTuple):
    """The first and the last are both included. By default they take in every game that has a date."""

    first: int = LONG_AGO
    last: int = NO_DAY - 1

    @classmethod
    def between(cls, from_date: str | date | None, to_date: str | date | None) -> "Days":
        """Raises Misused for a date that is not clear, or for two in the wrong order."""
        first = cls().first if from_date is None else _first_day(from_date)
        last = cls().last if to_date is None else option_day(to_date, "to_date")
        if first > last:
            raise Misused(
                f"the last day, {written(last)}, is before the first, {written(first)}", code="dates-reversed"
            )
        return cls(first, last)

    def holds(self, day: pl.Expr) -> pl.Expr:
        return day.is_between(self.first, self.last)

    def __str__(self) -> str:
        ends = zip(("from", "to"), self, Days(), strict=True)
        return " ".join(f"{word} {written(day)}" for word, day, open_end in ends if day != open_end)


def _first_day(from_date: str | date) -> int:
    """Elsewhere a month or a year stands for its last day, but days from one begin on its first."""
    day, dated = date_of(option_day(from_date, "from_date")), read_date(str(from_date), day_first=True)
    if dated and dated.precision in (Precision.MONTH, Precision.YEAR):
        day = day.replace(day=1, month=1 if dated.precision == Precision.YEAR else day.month)
    return day_number(day)
