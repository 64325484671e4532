"""Germany's Deutsche Wertungszahl, by the rules of 8 June 2026. docs/rulebooks/dwz.md states them as applied."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import ClassVar

from ratingbook.rulebooks.dwz.performances import performances
from ratingbook.rulebooks.dwz.pool import REFORM, DwzPool
from ratingbook.rulebooks.dwz.steps import STEPS
from ratingbook.rulebooks.dwz.tables import K0, K0_ROWS, LAST_INDEX, expected_score, laid_out
from ratingbook.rulebooks.interface import (
    Floats,
    Ints,
    Pool,
    RosterColumn,
    Rulebook,
    RuleTable,
    Season,
    Setting,
    date_of,
    read_time_control,
    settings,
)


class Dwz(Rulebook):
    name = "dwz"
    title = "DWZ (Germany)"
    summary = (
        "Event by event, by the rules of 8 June 2026, with a K that follows age and the index. "
        "A club can begin by setting a starting rating for those who have none."
    )
    steps = STEPS
    body, id_pattern = "dsb", "NU[0-9]{7}"
    in_force = (date_of(REFORM), date.max)
    whole_numbers = True
    rates_events_apart = True
    performance_counts_first_ratings = True
    junior_ages = (20, 25)
    compile_from = 70_000
    known_settings = (
        settings.edition(REFORM),
        Setting(
            "minutes",
            "Shortest time control",
            "90",
            "The fewest minutes that each player must have for 60 moves",
            settings.number(0, 1000),
        ),
        Setting(
            "junior_divisor",
            "Juniors' divisor",
            "30",
            "A junior who meets expectation adds the gap to 2000, divided by this, to K",
            settings.number(1, 1000),
        ),
        Setting(
            "adult_bonus",
            "Adults' addition to K",
            "4",
            "What an adult under 1600 who meets expectation adds to K",
            settings.number(0, 100),
        ),
        Setting(
            "brake",
            "Brake",
            "800",
            "Under 1600, a score below expectation scales K by (rating + this) / (1600 + this)",
            settings.number(0, 100_000),
        ),
        Setting("highest_k", "Highest K", "80", "The limit on K", settings.number(1, 200)),
        Setting(
            "first_lift",
            "Lift of a first rating",
            "0.08",
            "The share of the gap to 2000 that is added to a first rating",
            settings.number(0, 1),
        ),
    )
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        "index": RosterColumn(0, 100_000, label="DWZ index"),
        "fide_rating": RosterColumn(label="FIDE rating"),
    }

    def pool(self, season: Season) -> Pool:
        return DwzPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        read = read_time_control(control) if control else None
        too_fast = read is not None and read.minutes + read.increment + read.delay < self.settings["minutes"]
        return () if too_fast else self.lists

    def performance_by_games(self, players: Ints, opponents: Floats, half_points: Ints, count: int) -> Floats:
        return performances(players, opponents, half_points, count)

    def tables(self) -> list[RuleTable]:
        indexes = ["1–2", *map(str, range(3, LAST_INDEX)), f"{LAST_INDEX} and up"]
        k0 = [(index, *(str(row[at]) for row in K0)) for at, index in enumerate(indexes, 1)]
        chart = [
            (str(gap), *(f"{expected_score(side, laid_out()):.3f}" for side in (gap, -gap)))
            for gap in range(0, 801, 25)
        ]
        return [
            RuleTable("K0", ("Index before the event", *K0_ROWS), k0),
            RuleTable("Expected score", ("Difference", "Higher-rated", "Lower-rated"), chart),
        ]
