"""The dates in the lines above a table."""

import re

from ratingbook.formats.crosstables.columns import key
from ratingbook.model.dates import read_date

# How each month begins in English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTHS = (
    "jan jän ene gen", "feb fév fev", "mar mär maa", "apr avr abr", "may mai mag mei", "jun juin giu", "jul juil lug",
    "aug aoû aou ago", "sep set", "oct okt ott out", "nov", "dec dez déc dic",
)  # fmt: skip
_YEAR_FIRST = r"([0-9]{4})[-/.]([0-9]{2})[-/.]([0-9]{2})"
_YEAR_LAST = r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4}|[0-9]{2})"
_DAY_THEN_MONTH = r"([0-9]{1,2})(?:\.|st|nd|rd|th|er)? ?(?:de |of )?([^\W\d]{3,10})\.?,? (?:de )?([0-9]{4})"
_MONTH_THEN_DAY = r"([^\W\d]{3,9})\.? ([0-9]{1,2})(?:st|nd|rd|th)?,? ([0-9]{4})"
_DATE = re.compile(rf"(?<![\w./])(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_DAY_THEN_MONTH}|{_MONTH_THEN_DAY})(?![0-9])")
_WORDS_AROUND = re.compile(
    r"(?i)\b(?:from|to|thru|on|at|vom|bis|am|um|den|uhr|du|au|le|del|al|el|\w+day|\w+tag|mittwoch|"
    r"(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b|[0-9]{1,2}[:h][0-9]{2}|\W"
)


def dates_in(line: str, day_first: bool = False) -> list[str]:
    """Return the line's dates in ISO form. One such as 04/03/2025 is left as it is, unless `day_first` is known."""
    return [date for found in _DATE.finditer(line) if (date := _written(found, day_first))]


def is_only_dates(line: str) -> bool:
    return bool(dates_in(line)) and not _WORDS_AROUND.sub("", _DATE.sub("", line))


def without_dates(line: str) -> str:
    return _DATE.sub(lambda found: "" if _written(found, False) else found[0], line)


def is_date(text: str) -> bool:
    return any(read_date(text[:80], day_first) for day_first in (True, False))


def _written(found: re.Match[str], day_first: bool) -> str:
    if found[1]:
        return "-".join(found.group(1, 2, 3))
    if found[4]:
        if not is_date(found[0]):
            return ""
        is_settled = day_first and len(found[6]) == 4 and int(found[5]) <= 12
        return f"{found[6]}-{found[5]:0>2}-{found[4]:0>2}" if is_settled else found[0]
    day, word, year = found.group(7, 8, 9) if found[7] else found.group(11, 10, 12)
    month = next((at for at, starts in enumerate(_MONTHS, 1) if key(word).startswith(tuple(starts.split()))), 0)
    return f"{year}-{month:02}-{day:0>2}" if month else ""
