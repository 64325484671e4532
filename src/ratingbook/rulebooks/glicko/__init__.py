"""Glickman's Glicko and Glicko-2. docs/rulebooks/glicko.md states them as applied."""

from collections.abc import Mapping
from typing import ClassVar

from ratingbook.model.dates import period_ends
from ratingbook.rulebooks.glicko.pool import GlickoPool
from ratingbook.rulebooks.glicko.steps import (
    GlickoPlayer,
    add_game,
    before_game,
    before_period,
    rating_after_game,
    rating_after_period,
)
from ratingbook.rulebooks.interface import (
    ByGame,
    ByPeriod,
    Games,
    Order,
    Pool,
    Record,
    RosterColumn,
    Rulebook,
    Season,
    Setting,
    settings,
)

_RD, _RD_OR_NONE = settings.number(0, 1000), settings.number(0, 1000, optional=True)
_SHARED = (
    settings.period("month", "game", "day", "week", "month"),
    Setting("rd", "Starting deviation (RD)", "350", "The RD of a newcomer, and of a roster rating that has none", _RD),
    Setting("min_rd", "Lowest deviation", "none", "The lowest that an RD can fall to", _RD_OR_NONE),
    Setting("provisional_rd", "Provisional deviation", "110", "A rating is provisional from this RD up", _RD),
)


class Glicko(Rulebook):
    name = "glicko"
    title = "Glicko"
    summary = "A rating and its deviation (RD), period by period. A newcomer starts at 1500 by default."
    official = False
    default_start = 1500
    compile_from = 220_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {"rd": RosterColumn(0, 1000, label="Rating deviation (RD)")}
    known_settings: ClassVar[tuple[Setting, ...]] = (
        *_SHARED,
        Setting("max_rd", "Highest deviation", "350", "The highest that an RD can grow to", _RD_OR_NONE),
        Setting(
            "c",
            "Growth of the deviation (c)",
            "63.2",
            "How fast an RD grows: its square gains c squared in each period",
            _RD,
        ),
    )

    def __init__(self, start: float | None, chosen: Mapping[str, object]) -> None:
        super().__init__(start, chosen)
        if (period := self.settings["period"]) == "game":
            self.steps = ByGame(rating_after_game, before_game, GlickoPlayer)
        else:
            self.steps = ByPeriod(period, add_game, rating_after_period, before_period, GlickoPlayer)

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        if self.settings["period"] == "game":
            return super().order(games, record, as_of)
        due = period_ends(games.day, self.settings["period"])
        return Order(due, [due])

    def pool(self, season: Season) -> Pool:
        return GlickoPool(self, season)


class Glicko2(Glicko):
    name = "glicko2"
    title = "Glicko-2"
    summary = "Glicko with a volatility for each player. A newcomer starts at 1500 by default."
    compile_from = 180_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        **Glicko.roster_columns,
        "volatility": RosterColumn(0.0001, 10),
    }
    known_settings = (
        *_SHARED,
        Setting("max_rd", "Highest deviation", "none", "The highest that an RD can grow to", _RD_OR_NONE),
        Setting(
            "volatility", "Starting volatility", "0.06", "The volatility of a newcomer", settings.number(0.0001, 10)
        ),
        Setting(
            "tau",
            "Freedom of the volatility (tau)",
            "0.5",
            "How freely a volatility can change; usually 0.3 to 1.2",
            settings.number(0.01, 5),
        ),
    )
