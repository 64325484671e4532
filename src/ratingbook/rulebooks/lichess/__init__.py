"""Glicko-2 as Lichess runs it. docs/rulebooks/lichess.md states the rules as applied."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

from ratingbook.rulebooks.interface import (
    Pool,
    RosterColumn,
    Rulebook,
    RuleTable,
    Season,
    Setting,
    day,
    number,
    read_time_control,
    settings,
    written,
)
from ratingbook.rulebooks.lichess.pool import ADVANTAGE_FROM, LichessPool
from ratingbook.rulebooks.lichess.steps import (
    FIRST_VOLATILITY,
    HIGHEST_RD,
    HIGHEST_VOLATILITY,
    LARGEST_CHANGE,
    LOWEST_RATING,
    LOWEST_RD,
    PERIODS_PER_DAY,
    PROVISIONAL_RD,
    STEPS,
    TAU,
)


class Speed(NamedTuple):
    name: str
    shortest: int  # in seconds: the base time, plus 40 times the increment
    multiplier: str  # of a gain


# Correspondence takes the games with no clock. It is first, so that it also takes a roster row that names no list.
SPEEDS = (
    Speed("correspondence", 21_600, "1"),
    Speed("classical", 1500, "1.015"),
    Speed("rapid", 480, "1.015"),
    Speed("blitz", 180, "1.005"),
    Speed("bullet", 30, "1.015"),
    Speed("ultrabullet", 0, "1.013"),
)
MOVES_IN_A_GAME = 40


class Lichess(Rulebook):
    name = "lichess"
    title = "Lichess"
    summary = "Glicko-2 as Lichess runs it: game by game, with a list for each speed. A newcomer starts at 1500."
    steps = STEPS
    lists = tuple(speed.name for speed in SPEEDS)
    default_start = 1500
    rounds_down = True
    compile_from = 60_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        "rd": RosterColumn(0, 1000, label="Rating deviation (RD)"),
        "volatility": RosterColumn(0.0001, HIGHEST_VOLATILITY),
    }
    known_settings = (
        settings.edition(day("2021-01-01")),
        Setting("advantage", "White's advantage", "11.782457",
                f"Points added to White's lead when the expected score is found, from {written(ADVANTAGE_FROM)}",
                settings.number(-1000, 1000)),
        *(
            Setting(f"{speed.name}_gain", f"Gain multiplier, {speed.name}", speed.multiplier,
                    f"What a gain on the {speed.name} list is multiplied by", settings.number(0.5, 2))
            for speed in SPEEDS
        ),
    )  # fmt: skip

    def pool(self, season: Season) -> Pool:
        return LichessPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        """Lichess has neither delays nor second periods, so a delay counts as an increment and periods are added."""
        clock, seconds = read_time_control(control), math.inf
        if clock is not None:
            seconds = sum(each.seconds for each in clock.periods) + MOVES_IN_A_GAME * (clock.increment + clock.delay)
        return [next(speed.name for speed in SPEEDS if seconds >= speed.shortest)]

    def tables(self) -> list[RuleTable]:
        spans = [
            f"{SPEEDS[0].shortest} and up, or no clock",
            *(f"{speed.shortest}–{slower.shortest - 1}" for slower, speed in pairwise(SPEEDS)),
        ]
        limits = [
            ("A newcomer's RD", number(HIGHEST_RD)),
            ("A newcomer's volatility", number(FIRST_VOLATILITY)),
            ("Rating periods in a day", str(PERIODS_PER_DAY)),
            ("Tau", number(TAU)),
            ("RD", f"{number(LOWEST_RD)}–{number(HIGHEST_RD)}"),
            ("Provisional", f"RD {number(PROVISIONAL_RD)} and up"),
            ("Highest volatility", number(HIGHEST_VOLATILITY)),
            ("Lowest rating", number(LOWEST_RATING)),
            ("Largest change in one game", number(LARGEST_CHANGE)),
        ]
        return [
            RuleTable(
                "Lists",
                ("List", f"Base time + {MOVES_IN_A_GAME} × increment, in seconds"),
                list(zip(self.lists, spans, strict=True)),
            ),
            RuleTable("Constants", ("Constant", "Value"), limits),
        ]
