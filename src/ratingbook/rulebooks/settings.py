"""A rulebook's settings, and how the value of each is read from text."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ratingbook.model.dates import option_day, written
from ratingbook.model.problems import Misused


class Setting(NamedTuple):
    name: str
    default: str
    meaning: str
    read: Callable[[str], Any]
    """Raises ValueError with what was expected."""


def number(low: float, high: float, optional: bool = False) -> Callable[[str], float | None]:
    def read(text: str) -> float | None:
        if optional and text.lower() in ("", "none", "off"):
            return None
        try:
            if low <= float(text) <= high:
                return float(text)
        except ValueError:
            pass
        raise ValueError(f"a number from {low:g} to {high:g}{', or none' if optional else ''}")

    return read


def choice(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text.lower()

    return read


def edition(first_day: int) -> Setting:
    """Return the setting that picks one day's rules for all games. Its value is None, or a day from `first_day`."""

    def read(text: str) -> int | None:
        if text.lower() in ("", "none", "off"):
            return None
        with suppress(Misused):
            if (day := option_day(text, "edition")) >= first_day:
                return day
        raise ValueError(f"a date from {written(first_day)} on, written YYYY-MM-DD, or none")

    return Setting("edition", "none", "A date whose rules apply to all games, in place of each event's own", read)
