"""Invented seasons to try a rulebook on. Each follows from its seed."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

import polars as pl

from ratingbook.intake.roster import MOST_GAMES
from ratingbook.model.record import HIGHEST_RATING, LOWEST_RATING
from ratingbook.rulebooks.rulebook import Rulebook

_NAMES = [f"Player {number}" for number in range(10)]
_COLUMNS = ["date", "event", "round", "white", "black", "result", "time_control"]
_CONTROLS = ["G/120", "G/120", "G/45", "G/15", "G/5"]
_START = 1500
_RESULTS = ["1-0", "0-1", "1/2-1/2"]


class TrialSeason(NamedTuple):
    label: str
    games: pl.DataFrame
    roster: pl.DataFrame
    start: float
    settings: Mapping[str, object]


def first_day(rulebook: type[Rulebook]) -> date:
    """Return a day that leaves room for a season while the rules are in force."""
    first, last = rulebook.in_force
    return max(first, min(date(2025, 1, 1), last - timedelta(200)))


def ordinary(rulebook: type[Rulebook], seed: int) -> TrialSeason:
    """Each round has its own day and nobody plays twice in it, so the dates alone fix the order."""
    random, rows = Random(seed), []
    for event in range(8):
        control = _CONTROLS[event % len(_CONTROLS)]
        for number in range(1, random.randint(3, 7)):
            day, seats = first_day(rulebook) + timedelta(20 * event + number), random.sample(_NAMES, 8)
            for white, black in zip(seats[::2], seats[1::2], strict=True):
                result = random.choice([*_RESULTS * 3, "+/-", "*"])
                rows.append((day, f"Open {event}", number, white, black, result, control))
    known = [(name, random.randint(1400, 2600), random.choice([3, 12, 19, 30, 80])) for name in _NAMES[:7]]
    roster = pl.DataFrame(known, ["player", "rating", "games"], orient="row")
    return TrialSeason("an ordinary season", pl.DataFrame(rows, _COLUMNS, orient="row"), roster, _START, {})


def extreme(rulebook: type[Rulebook], seed: int, settings: Mapping[str, Sequence[object]]) -> list[TrialSeason]:
    """Return a season at the limits, and then milder ones, as rules may refuse an old date, a start or a roster."""
    far_apart = [date(year, 1, 1) for year in (1400, 1969, 2024, 2198)]
    return [
        season._replace(start=start, roster=roster)
        for season in (_at_limits(rulebook, seed, settings, days) for days in (far_apart, [first_day(rulebook)]))
        for roster in (season.roster, season.roster.drop(rulebook.roster_columns, strict=False))
        for start in (season.start, _START)
    ]


def _at_limits(
    rulebook: type[Rulebook], seed: int, settings: Mapping[str, Sequence[object]], days: Sequence[date]
) -> TrialSeason:
    """Each event is soon after one of the days. In half of them, the same player wins each time that two meet."""
    random, rows = Random(seed), []
    for event in range(12):
        day = random.choice(days) + timedelta(random.randrange(180))
        control, field = random.choice(["", "G/1", *_CONTROLS[1:]]), random.sample(_NAMES, random.randint(2, 8))
        for number in range(1, random.choice([2, 6, 40])):
            white, black = random.sample(field, 2)
            result = random.choice(_RESULTS) if event % 2 else _RESULTS[white > black]
            rows.append((day, f"Open {event}", number, white, black, result, control))
    values: dict[str, Sequence[object]] = {
        "rating": [None, LOWEST_RATING, 1, 2099, 2400, HIGHEST_RATING],
        "games": [None, 0, 1, 19, MOST_GAMES],
        "born": [None, date(1400, 1, 1), date(2022, 1, 1)],
    }
    values |= {name: [None, each.low, each.high] for name, each in rulebook.roster_columns.items() if not each.is_date}
    columns = {name: [random.choice(each) for _ in _NAMES] for name, each in values.items()}
    # Over successive seeds, each value gets its turn.
    chosen = {name: Random(name).sample(each, len(each))[seed % len(each)] for name, each in settings.items() if each}
    label = "a season at the limits" + "".join(f", {name}={value}" for name, value in chosen.items())
    games = pl.DataFrame(rows, _COLUMNS, orient="row")
    roster = pl.DataFrame({"player": _NAMES, **columns}, strict=False)
    return TrialSeason(label, games, roster, [LOWEST_RATING, HIGHEST_RATING][seed % 2], chosen)
