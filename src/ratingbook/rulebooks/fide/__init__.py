"""FIDE's rating regulations since July 2014. docs/rulebooks/fide.md states them as applied."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import ClassVar

import numpy as np

from ratingbook.model.months import first_day, month_of
from ratingbook.rulebooks.fide.editions import EDITIONS, LISTS, pace, schedule
from ratingbook.rulebooks.fide.pool import FidePool
from ratingbook.rulebooks.fide.steps import STEPS
from ratingbook.rulebooks.fide.tables import DIFFERENCES, THRESHOLDS, Tables, performance
from ratingbook.rulebooks.interface import (
    Floats,
    Games,
    HeldOn,
    Ints,
    Order,
    Pool,
    Record,
    RosterColumn,
    Rulebook,
    RuleTable,
    Season,
    Setting,
    date_of,
    settings,
)


def _event_names(text: str) -> list[str]:
    return [name for part in text.lower().split(";") if (name := part.strip()) not in ("", "none")]


class Fide(Rulebook):
    name = "fide"
    title = "FIDE"
    summary = (
        "Monthly lists, by the rules in force when an event began, from July 2014 on. "
        "A club can begin by setting a starting rating for those who have none."
    )
    steps = STEPS
    lists = LISTS
    body, id_pattern = "fide", "[0-9]{6,10}"
    in_force = (date_of(EDITIONS.first_day), date.max)
    whole_numbers = True
    junior_ages = (18,)
    compile_from = 100_000
    known_settings = (
        settings.edition(EDITIONS.first_day),
        Setting(
            "floor",
            "Lowest listed rating",
            "none",
            "The rating under which a player leaves the list, in place of FIDE's 1400",
            settings.number(0, 4000, optional=True),
        ),
        Setting(
            "permit",
            "Events with a permit",
            "none",
            "Events that FIDE permits to count as standard from 45+30, with ; between",
            _event_names,
        ),
    )
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        "k": RosterColumn(0, 100, label="K factor"),
        "last_played": RosterColumn(is_date=True),
    }

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        due, basis = schedule(games, record.events)
        return Order(due, [due, basis, games.event])

    def pool(self, season: Season) -> Pool:
        return FidePool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        """Return the list for the time control. A standard game may still prove too short for its players' ratings."""
        number = pace(control).list_number
        return [] if number < 0 else [LISTS[number]]

    def performance(self, opponents: Ints, half_points: Ints, games: Ints) -> Ints:
        """Return the opponents' mean plus dp (title regulation 1.4.8)."""
        found: Ints = performance(opponents, half_points, games, Tables.laid_out())  # type: ignore[arg-type, assignment]
        return found

    def ratings_played_at(
        self, games: Games, record: Record, players: Ints, list_name: str, held_on: HeldOn
    ) -> Floats | None:
        """Return the ratings in force when the event began. A standard rating stands in for a rapid or blitz one."""
        basis = schedule(games, record.events)[1]
        # A list holds from the morning of the first of a month, and any other change from the morning after.
        days = basis - (basis != first_day(month_of(basis)))
        ratings = held_on(list_name, players, days)
        if list_name != LISTS[0]:
            ratings = np.where(np.isnan(ratings), held_on(LISTS[0], players, days), ratings)
        return ratings if self.start is None else np.nan_to_num(ratings, nan=self.start)

    def departures(self) -> list[str]:
        return [each for each in super().departures() if not each.startswith("permit=")]

    def tables(self) -> list[RuleTable]:
        spans = [*(f"{low}–{above - 1}" for low, above in pairwise(THRESHOLDS)), f"{THRESHOLDS[-1]} and up"]
        k = [
            ("Has ever been rated 2400 or more", "10"),
            ("Fewer than 30 rated games", "40"),
            ("Until the end of the year of the 18th birthday, if never rated 2300", "40"),
            ("Anyone else", "20"),
        ]
        return [
            RuleTable("K: the first that fits", ("Player", "K"), k),
            RuleTable(
                "Expected score",
                ("Difference", "Higher-rated", "Lower-rated"),
                [(span, f"{0.5 + at / 100:.2f}", f"{0.5 - at / 100:.2f}") for at, span in enumerate(spans)],
            ),
            RuleTable(
                "Score to rating difference",
                ("Score", "Difference"),
                [(f"{0.5 + at / 100:.2f}", str(difference)) for at, difference in enumerate(DIFFERENCES)],
            ),
            EDITIONS.table(),
        ]
