"""Time controls: `G/60;d5`, `90+30`, `40/120, SD/60`, and PGN's `40/7200:3600`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ratingbook.model.wording import number


class Period(NamedTuple):
    moves: int  # 0 for all remaining moves
    seconds: int


class TimeControl(NamedTuple):
    periods: tuple[Period, ...]
    increment: int = 0
    delay: int = 0

    @property
    def minutes(self) -> float:
        """The base time of all periods."""
        return sum(period.seconds for period in self.periods) / 60

    def __str__(self) -> str:
        """A book stores this text, so it names the unit where the bare numbers would be read as hours or seconds."""
        bare = self._written("")
        return bare if read_time_control(bare) == self else self._written(" min")

    def _written(self, unit: str) -> str:
        last = "G" if len(self.periods) == 1 else "SD"
        text = ", ".join(f"{period.moves or last}/{number(period.seconds / 60, 3)}{unit}" for period in self.periods)
        return text + (f"+{self.increment}" if self.increment else "") + (f";d{self.delay}" if self.delay else "")


_NUMBER = r"[0-9]{1,7}(?:\.[0-9]{1,3})?"
_SECONDS = r"(?:seconds?|secs?\.?|sek\.?|s\b|''|\"|″)"
_MINUTES = r"(?:minutes?|mins?\.?|mn|m\b|m(?=\+)|'|′)"
_HOURS = r"(?:hours?|hrs?|h\b)"
_FILLER = (
    r"\((?:regular|quick|blitz|dual|standard|rapid)\)"
    r"|(?:per |a |/|each |every )move\b|(?:starting )?from move (?:one|1)\b"
)
_DELAY = (
    rf"(?<![a-z])(?:t?d|delay)\s*/?\s*([0-9]{{1,3}})\s*{_SECONDS}?"
    rf"|([0-9]{{1,3}})\s*{_SECONDS}?\s*(?:delay|d\b)(?!\s*/?\s*\d)"
)
_INCREMENT = (
    rf"(?:\+\s*)?([0-9]{{1,3}})\s*{_SECONDS}?\s*inc(?:r|rement)?\b(?!\s*(?:/|of)?\s*\d)"
    rf"|(?:\+|\||(?<![a-z])(?:inc(?:rement)?(?: of)?|i)\s*/?)\s*"
    rf"([0-9]{{1,3}})(?![0-9]|\s*{_MINUTES}(?!'))\s*{_SECONDS}?"
    rf"|([0-9]{{1,3}})\s*{_SECONDS}"
)
_PERIOD = (
    rf"(?:(?P<rest>g|sd|game|ga)\s*(?:/|in|-)?\s*|(?P<moves>[0-9]{{1,3}})\s*(?:/|moves? in)\s*)?"
    rf"(?P<time>{_NUMBER})\s*(?:(?P<hours>{_HOURS})|(?P<minutes>{_MINUTES}))?"
    rf"(?:\s*(?:/|for(?: the)?(?: first)?)\s*(?P<moves_after>[0-9]{{1,3}})(?: moves)?)?"
)
_BETWEEN = r"[\s,;:+&().]|\b(?:and|then|with|an|a|plus|followed by|for|the|rest|of|game|each|all|moves|to finish)\b"


def is_blank(text: str) -> bool:
    return text.strip().lower() in ("", "?", "-", "n/a", "unknown", "none")


@lru_cache(maxsize=4096)
def read_time_control(text: str, in_seconds: bool = False) -> TimeControl | None:
    """None if it cannot be read. A bare number is minutes, or seconds where `in_seconds` says so, as in PGN."""
    if len(text) > 200:
        return None
    text = re.sub(_FILLER, " ", text.lower())
    delay, text = _take(_DELAY, text)
    increment, text = _take(_INCREMENT, text)
    periods = [_period(found, in_seconds) for found in re.finditer(_PERIOD, text)]
    known = tuple(period for period in periods if period)
    if not known or len(known) < len(periods) or re.sub(_BETWEEN, "", re.sub(_PERIOD, " ", text)):
        return None
    # Only the last period can be for all remaining moves.
    return None if any(period.moves == 0 for period in known[:-1]) else TimeControl(known, increment, delay)


def _take(pattern: str, text: str) -> tuple[int, str]:
    seconds = [int(next(filter(None, found.groups()))) for found in re.finditer(pattern, text)]
    return max(seconds, default=0), re.sub(pattern, " ", text)


def _period(found: re.Match[str], in_seconds: bool) -> Period | None:
    time, moves = float(found["time"]), int(found["moves"] or found["moves_after"] or 0)
    bare = not (found["rest"] or found["minutes"])
    if found["hours"] or (time <= 3 and not found["minutes"] and (moves >= 15 or found["rest"] == "sd")):
        return Period(moves, round(time * 3600))  # 40/2, SD/1 is the old way to write hours
    is_days_in_minutes = moves == 1 and time % 1440 == 0 and time < 86_400  # 1/4320 is three days for each move
    if bare and (in_seconds or (time >= 1200 and not is_days_in_minutes)):
        return Period(moves, round(time))
    if bare and time >= 300 and not moves:
        return None  # 600+5: ten minutes from a server's export, or ten hours?
    return Period(moves, round(time * 60))
