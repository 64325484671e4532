"""School grades and school years."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Misused
from ratingbook.model.wording import quoted

LAST_GRADE = 12


def read_grade(text: str | None) -> int | None:
    """Return a school grade as a number, with kindergarten as 0. None for anything else."""
    found = re.fullmatch(
        r"(?:grade|gr|year|yr|y)?\W*(p(?:re)?\W?k|kg?|[0-9]{1,2})(?:st|nd|rd|th|\.0)?", (text or "").strip().lower()
    )
    return None if not found else -1 if found[1][0] == "p" else 0 if found[1][0] == "k" else int(found[1])


def read_grades(texts: pl.Series) -> pl.Series:
    """Apply `read_grade` to a column."""
    numbers = {text: read_grade(text) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(numbers or {"": None}, default=None, return_dtype=pl.Int32)


def written_grades(numbers: pl.Series) -> pl.Series:
    return numbers.cast(pl.String).replace({"-1": "PK", "0": "K"})


def grades_meant(text: str) -> range | None:
    """Return the grades that a text such as `3` or `K-3` stands for, or None if it is neither a grade nor a range."""
    if (grade := read_grade(text)) is not None:
        return range(grade, grade + 1)
    for dash in re.finditer(r"[-–—]|\bto\b", text[:40]):
        low, high = read_grade(text[: dash.start()]), read_grade(text[dash.end() :])
        if low is not None and high is not None:
            return range(min(low, high), max(low, high) + 1)
    return None


class SchoolYear(NamedTuple):
    """The day on which every grade moves up."""

    month: int
    day: int

    @classmethod
    def read(cls, text: str) -> "SchoolYear":
        try:
            month, day = map(int, text.split("-"))
            date(2001, month, day)  # a common year, as 29 February would not come every year
        except (ValueError, OverflowError):
            raise Misused(
                f"{quoted(text)} is not the first day of a school year; write the month and then the day, as in 08-15",
                code="bad-school-year",
            ) from None
        return cls(month, day)

    def __str__(self) -> str:
        return f"{self.month:02}-{self.day:02}"

    def of(self, days: Ints) -> Ints:
        """Return the calendar year in which each day's school year began."""
        years = days.astype("datetime64[D]").astype("datetime64[Y]").astype(np.int32) + 1970
        return years - (days < self.first_days(years))

    def first_days(self, years: Ints) -> Ints:
        months = ((years - 1970) * 12 + self.month - 1).astype("datetime64[M]")
        return months.astype("datetime64[D]").astype(np.int32) + self.day - 1
