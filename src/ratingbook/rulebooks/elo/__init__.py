"""Plain Elo. No body owns it, so every parameter is a setting."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ratingbook.rulebooks.elo.house_rules import HOUSE_RULES, SPEEDS, k_rules, speed_of
from ratingbook.rulebooks.elo.pool import EloPool
from ratingbook.rulebooks.elo.steps import (
    EloPlayer,
    add_game,
    apply_house_rules,
    rating_after_game,
    rating_after_period,
)
from ratingbook.rulebooks.interface import (
    ByGame,
    ByPeriod,
    Misused,
    Pool,
    RosterColumn,
    Rulebook,
    RuleTable,
    Season,
    Setting,
    number,
    settings,
)


class Elo(Rulebook):
    name = "elo"
    title = "Elo"
    summary = "The textbook formula that most clubs use. A newcomer starts at 1500 by default."
    official = False
    default_start = 1500
    compile_from = 250_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {"k": RosterColumn(0, 1000, label="K factor")}
    adjustment_kinds = ("rating", "delta", "floor", "ceiling", "title")
    known_settings = (
        Setting("k", "K factor", "32", "The most points that one game can move, unless a player has a K of their own",
                settings.number(0, 1000)),
        settings.period("game", "game", "event", "day", "week", "month"),
        Setting("scale", "Rating scale", "400", "The difference at which the odds are ten to one",
                settings.number(1, 10_000)),
        Setting("advantage", "White's advantage", "0",
                "Points added to White's rating when the expected score is found", settings.number(-1000, 1000)),
        Setting("cap", "Largest difference", "none", "The largest rating difference that counts",
                settings.number(0, 10_000, optional=True)),
        Setting("floor", "Rating floor", "none", "The lowest rating that anyone can fall to",
                settings.number(0, 4000, optional=True)),
        settings.choice("rounding", "Rounding", "display", "Whether to round only for display, or each change too",
                        {"display": "Keep fractions", "change": "Round each change"}),
        *HOUSE_RULES,
    )  # fmt: skip

    def __init__(self, start: float | None, chosen: Mapping[str, object]) -> None:
        super().__init__(start, chosen)
        if self.settings["lists"] == "speed":
            self.lists = SPEEDS
        self._check_house_rules()
        has_rules = self.settings["provisional_games"] or len(k_rules(self.settings)) > 1
        before = apply_house_rules if has_rules else None
        if (period := self.settings["period"]) == "game":
            self.steps = ByGame(rating_after_game, before, EloPlayer)
        else:
            self.steps = ByPeriod(period, add_game, rating_after_period, before, EloPlayer)

    def _check_house_rules(self) -> None:
        """Refuse settings that would silently do nothing."""
        for name in ("provisional_k", "provisional_weight"):
            if name in self.changed and not self.settings["provisional_games"]:
                needed = self.setting("provisional_games").in_message
                raise Misused(f"the setting {self.setting(name).in_message} needs a {needed} too", code="bad-setting")
        if self.settings["blitz_up_to"] >= self.settings["standard_from"]:
            blitz, standard = (self.setting(name).in_message for name in ("blitz_up_to", "standard_from"))
            raise Misused(f"the setting {blitz} must be less than {standard}", code="bad-setting")

    def pool(self, season: Season) -> Pool:
        return EloPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        speed = speed_of(control, self.settings) if self.lists == SPEEDS else None
        return [speed or self.lists[0]]

    def tables(self) -> list[RuleTable]:
        tables = []
        if len(rules := k_rules(self.settings)) > 1:
            rows = [(each.reason.capitalize(), number(each.k)) for each in rules]
            tables.append(RuleTable("K: the first that fits, unless the roster gives one", ("Applies", "K"), rows))
        if self.lists == SPEEDS:
            standard, blitz = number(self.settings["standard_from"]), number(self.settings["blitz_up_to"])
            spans = f"{standard} or more, or no time control", f"over {blitz} and under {standard}", f"up to {blitz}"
            tables.append(RuleTable("Lists", ("List", "Minutes for 60 moves"), list(zip(SPEEDS, spans, strict=True))))
        return tables
