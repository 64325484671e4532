"""The Chess Federation of Canada's rules since July 2012. docs/rulebooks/cfc.md states them as applied."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import ClassVar

from ratingbook.rulebooks.cfc.pool import FIRST_DAY, CfcPool
from ratingbook.rulebooks.cfc.steps import STEPS
from ratingbook.rulebooks.cfc.tables import PACES, THRESHOLDS, pace_of
from ratingbook.rulebooks.interface import Pool, RosterColumn, Rulebook, RuleTable, Season, Setting, date_of, settings


class Cfc(Rulebook):
    name = "cfc"
    title = "CFC (Canada)"
    summary = (
        "Event by event, from July 2012 on, with provisional ratings, bonuses and floors. "
        "An event in which most players are unrated needs a starting rating."
    )
    steps = STEPS
    lists = ("regular", "quick")
    body, id_pattern = "cfc", "[1-9][0-9]{5}"
    in_force = (date_of(FIRST_DAY), date.max)
    whole_numbers = True
    rates_events_apart = True
    compile_from = 70_000
    known_settings = (
        settings.edition(FIRST_DAY),
        Setting(
            "high_bonus",
            "Bonus for a lifetime high",
            "20",
            "The points for passing one's highest rating",
            settings.number(0, 200),
        ),
        Setting(
            "jump_factor",
            "Bonus for a jump",
            "1.75",
            "The bonus for each point gained beyond the threshold",
            settings.number(0, 10),
        ),
        Setting(
            "jump_threshold",
            "Threshold for a jump",
            "13",
            "A gain earns a bonus beyond this times the square root of the number of games",
            settings.number(0, 1000),
        ),
    )
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {"last_played": RosterColumn(is_date=True)}

    def pool(self, season: Season) -> Pool:
        return CfcPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        return pace_of(control).lists

    def tables(self) -> list[RuleTable]:
        spans = [*(f"{low}–{above - 1}" for low, above in pairwise(THRESHOLDS)), f"{THRESHOLDS[-1]} and up"]
        return [
            RuleTable(
                "Lists and K: the first that fits",
                ("Minutes for 60 moves", "List", "K under 2200", "K from 2200"),
                [(f"{minutes} or more", lists[0], str(k), str(k // 2)) for minutes, lists, k in PACES if lists],
            ),
            RuleTable(
                "Expected score",
                ("Difference", "Higher-rated", "Lower-rated"),
                [(span, f"{0.5 + at / 100:.2f}", f"{0.5 - at / 100:.2f}") for at, span in enumerate(spans)],
            ),
        ]
