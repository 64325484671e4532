"""A rulebook's settings, and how the value of each is read from text."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ratingbook.model.dates import option_day, written
from ratingbook.model.problems import Misused


class Setting(NamedTuple):
    name: str
    label: str
    """What a page calls it, in plain words."""
    default: str
    meaning: str
    read: Callable[[str], Any]
    """Raises ValueError with what was expected."""
    choices: Mapping[str, str] | None = None
    """Each value with its words, for a setting that is chosen from a menu."""

    @property
    def in_message(self) -> str:
        """Its label, as a page shows it, and its name, as the command line takes it."""
        return f"“{self.label}” ({self.name})"

    def in_words(self, value: str) -> str:
        return (self.choices or {}).get(value.lower(), value)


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


def choice(name: str, label: str, default: str, meaning: str, choices: Mapping[str, str]) -> Setting:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text.lower()

    return Setting(name, label, default, meaning, read, choices)


def period(default: str, *periods: str) -> Setting:
    """Return the setting that says which games are rated together."""
    meaning = f"Games are rated together, from the ratings before them, by {', '.join(periods[:-1])} or {periods[-1]}"
    return choice("period", "Rating period", default, meaning, {each: f"Each {each}" for each in periods})


def edition(first_day: int) -> Setting:
    """Return the setting that picks one day's rules for all games. Its value is None, or a day from `first_day`."""

    def read(text: str) -> int | None:
        if text.lower() in ("", "none", "off"):
            return None
        with suppress(Misused):
            if (day := option_day(text, "edition")) >= first_day:
                return day
        raise ValueError(f"a date from {written(first_day)} on, written YYYY-MM-DD, or none")

    meaning = "A date whose rules apply to all games, in place of each event's own"
    return Setting("edition", "Edition of the rules", "none", meaning, read)
