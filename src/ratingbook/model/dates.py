"""Dates as people write them, and as day numbers (days since 1970, as in Polars and NumPy)."""

import re
from datetime import date, timedelta
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints, look_up
from ratingbook.model.months import first_day, month_of
from ratingbook.model.problems import Blank, Choice, Misused
from ratingbook.model.vocabulary import word_key, words
from ratingbook.model.wording import quoted

FIRST_YEAR, LAST_YEAR = 1400, 2199
NO_DAY = 100_000  # after every real day, so undated rows sort last
LONG_AGO = -300_000
_EPOCH = date(1970, 1, 1).toordinal()


class Precision(IntEnum):
    """How well a game's day is known."""

    DAY = 0
    MONTH = 1
    YEAR = 2
    EVENT = 3  # only the event's dates were given
    ASSUMED = 4  # supplied by the officer for the whole report, or absent


class Dated(NamedTuple):
    day: int
    precision: Precision = Precision.DAY


UNDATED = Dated(NO_DAY, Precision.ASSUMED)

_NO_DATE = re.compile(r"|[?./\- ]+|0+[-./]0+[-./]0+|\?{4}\..*|tb[acd]|n/?a|nat|nan|none|null|unknown|pending|postponed")
_PLAIN = re.compile(
    r"(?:19|20)[0-9]{2}[-./](?:0[1-9]|1[0-2])[-./](?:0[1-9]|1[0-9]|2[0-8])"
)  # most dates, and always valid
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_SPREADSHEET_DAY = re.compile(r"([1-7]\d{4})(?:\.\d+)?")
_DAY_AND_MONTH = re.compile(
    r"(?:[^\W\d]{3,9},? )?(?:\d\d?(?:/\d\d?|[-.]\d\d?\.?|\w{0,2}\.?[ -][^\W\d]{3,9}\.?)"
    r"|[^\W\d]{3,9}\.?[ -]\d\d?\w{0,2})"
)
TIME_OF_DAY = r"(?i)(?:t|,?\s+)\d{1,2}:\d\d.*$"


def day_number(when: date) -> int:
    return when.toordinal() - _EPOCH


def date_of(day: int) -> date:
    return date.fromordinal(int(day) + _EPOCH)


def month_end(year: int, month: int) -> int:
    return day_number(date(year + month // 12, month % 12 + 1, 1)) - 1


def years_later(day: int, years: int) -> int:
    """The anniversary; 29 February's falls on 1 March in a common year."""
    when = date_of(day)
    return day_number(date(when.year + years, when.month, 1) + timedelta(when.day - 1))


def period_ends(days: Ints, period: str) -> Ints:
    """The last day of each day's `day`, `week` (Monday to Sunday) or `month`."""
    if period == "week":
        return days + (3 - days) % 7
    if period == "month" and len(days):
        low = int(days.min())
        ends = first_day(month_of(np.arange(low, int(days.max()) + 1)) + 1) - 1
        return look_up(ends, days - low)
    return days


def written(day: int, precision: int = Precision.DAY) -> str:
    """ISO form, with ?? for the parts that are not known."""
    if day == NO_DAY:
        return ""
    text = date_of(day).isoformat()
    if precision == Precision.YEAR:
        return text[:4] + "-??-??"
    return text[:7] + "-??" if precision == Precision.MONTH else text


def read_date(text: str, day_first: bool, future_years: int = 1) -> Dated | None:
    """None if the text is no date. `day_first` matters only for forms such as 05/06/2025."""
    if _PLAIN.fullmatch(text):
        return Dated(day_number(date(int(text[:4]), int(text[5:7]), int(text[8:]))))
    text = re.sub(TIME_OF_DAY, "", text.strip().lower())
    if _NO_DATE.fullmatch(text):
        return UNDATED
    if serial := _SPREADSHEET_DAY.fullmatch(text):
        return Dated(day_number(date(1899, 12, 30)) + int(serial[1]))
    if re.fullmatch(r"\d{8}(\.0)?", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:8]}"
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)er\b|\b(?:of|de)\b", "", _WEEKDAY.sub("", text))
    if re.search(r"[^\w\s?.,/'‐-―-]", text):
        return None
    parts = _year_month_day(re.findall(r"\d+|\?+|[^\W\d]+", text), day_first)
    if parts is None or not all(re.fullmatch(r"[0-9]{1,4}|\?+", part) for part in parts):
        return None
    year, month, day = (0 if "?" in part else int(part) for part in parts)
    if "?" in parts[0]:
        return UNDATED
    if len(parts[0]) == 2:
        year += 2000 if 2000 + year <= date.today().year + future_years else 1900
    if not FIRST_YEAR <= year <= LAST_YEAR or month > 12:
        return None
    if month == 0:
        return Dated(month_end(year, 12), Precision.YEAR)
    if day == 0:
        return Dated(month_end(year, month), Precision.MONTH)
    number = day_number(date(year, month, 1)) + day - 1
    return Dated(number) if number <= month_end(year, month) else None


def lacks_its_year(text: str) -> bool:
    """Whether a text is a day and a month, such as 15/11 or Nov 15."""
    return bool(_DAY_AND_MONTH.fullmatch(text)) and any(read_date(f"{text} 2000", first) for first in (True, False))


def is_date(text: str) -> bool:
    """Whether a text is a date in either order of day and month, with or without its year."""
    is_whole = len(text) > 5 and any(read_date(text[:80], first) not in (None, UNDATED) for first in (True, False))
    return is_whole or lacks_its_year(text)


def read_times(texts: pl.Series) -> Ints:
    """Return the time of day in each text, in seconds after midnight, or 0 where there is none.

    Midnight itself counts as none, as that is how a spreadsheet writes a date with no time.
    """
    clock = texts.str.extract_groups(
        r"(?i)(?:^|[t\s])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?[.\d]*\s*(?:([ap])\.?m)?"
    )
    hour, minute, second = (clock.struct[at].cast(pl.Int32, strict=False).fill_null(0) for at in range(3))
    half = clock.struct[3].str.to_lowercase()
    hour = hour.zip_with(half.is_null(), hour % 12 + 12 * (half == "p").cast(pl.Int32))
    fraction = texts.str.extract(r"^\s*(?:[1-7]\d{4}|0)(\.\d+)\s*$").cast(pl.Float64, strict=False).fill_null(0)
    return (3600 * hour + 60 * minute + second + (fraction * 86_400).round()).cast(pl.Int32).to_numpy()


def written_time(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" if seconds else ""


def today() -> int:
    return day_number(date.today())


def _month_named(text: str) -> int:
    """Return the month whose name begins so, or 0 if there is none, or more than one."""
    key = word_key(text) if text.isalpha() else ""
    months = {at % 12 + 1 for at, month in enumerate(words("months")) if month.startswith(key)} if len(key) > 2 else ()
    return min(months) if len(months) == 1 else 0


def _year_month_day(parts: list[str], day_first: bool) -> tuple[str, str, str] | None:
    if not 1 <= len(parts) <= 3:
        return None
    year_first = len(parts[0]) == 4
    if named := list(filter(None, map(_month_named, parts))):
        rest = [part for part in parts if not part.isalpha()]
        if len(rest) != len(parts) - 1 or not rest:
            return None
        if len(rest) == 1:
            return (rest[0], str(named[0]), "0") if len(rest[0]) == 4 else None
        year, day = rest if year_first else rest[::-1]
        return year, str(named[0]), day
    if year_first:
        year, month, day = [*parts, "0", "0"][:3]
        return year, month, day
    if len(parts) == 3:
        return (parts[2], parts[1], parts[0]) if day_first else (parts[2], parts[0], parts[1])
    return (parts[1], parts[0], "0") if len(parts[-1]) == 4 else None


def option_day(value: str | date, keyword: str) -> int:
    """Return the day that was given for a keyword such as `as_of`."""
    readings = {read_date(str(value), day_first) for day_first in (True, False)} - {None, UNDATED}
    if len(readings) != 1 or (dated := readings.pop()) is None:
        raise Misused(
            f"{quoted(str(value))} is not a clear date", Choice("Write it in full", {keyword: Blank("YYYY-MM-DD")})
        )
    return dated.day
